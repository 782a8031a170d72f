import AxeBuilder from "@axe-core/playwright";
import { generateSudoku, sudokuLink } from "excover";

import { cell, digits, EASY, openPuzzle, paste, stored } from "./grid.js";
import { expect, press, test } from "./site.ts";

/** Two 4x4 puzzles with no givens, and one solution each. */
const [RISING, FALLING] = [
  ["r1c1-r1c4", "r4c4-r4c1"],
  ["r1c4-r1c1", "r4c1-r4c4"],
].map((thermometers) => ({ size: 4, thermometers, cages: [{ sum: 5, cells: "r2c1 r3c1" }] }));

async function play(page, text) {
  const before = page.url();
  await paste(page, text);
  await expect(page.locator("#paste-verdict")).toContainText("One solution");
  await press(page, "Play");
  await expect(page).not.toHaveURL(before);
}

test("an f-puzzles link is drawn, checked and hinted, and the setter's words stay text", async ({ page }) => {
  const about = { title: "<i>Warm</i>", author: "<b>Ann</b>", text: "<img src=x> Digits rise." };
  await openPuzzle(page);
  await play(page, await sudokuLink({ rules: { ...RISING, ...about } }));
  await expect(page.locator("#title")).toHaveText(/^<i>Warm<\/i> \(\w+\)$/);
  await expect(page.locator("#about")).toContainText(/By <b>Ann<\/b>.*thermometer.*<img src=x> Digits rise/);
  await expect(page.locator("#rules text")).toHaveText(["5"]);

  await page.keyboard.press("4");
  await expect(cell(page, 0)).toHaveAccessibleName(/4, in conflict, the thermometer/);
  await expect(page.locator("#broken")).toHaveText("The thermometer from r1c1 to r1c4 can't be met.");
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  await press(page, "Undo", "Hint");
  await expect(page.locator(".clash")).toHaveCount(0);
  await expect(page.locator(".advice")).toContainText(/thermometer|cage/);
});

test("variants with the same givens have a save and a link each", async ({ page, browser }) => {
  await openPuzzle(page);
  await play(page, await sudokuLink({ rules: RISING }));
  const link = page.url();
  await page.keyboard.press("1");
  await play(page, await sudokuLink({ rules: FALLING }));
  expect(await digits(page)).toBe(".".repeat(16));
  // A release that knows only version 1 leaves these alone.
  await expect.poll(async () => (await stored(page, "games")).map(({ version }) => version)).toEqual([2, 2]);
  await page.goto(link);
  await expect(cell(page, 0)).toHaveText("1");

  await page.goto(link.slice(0, -3));
  await expect(page.locator("#notices")).toContainText("cut short");
  await expect(page).toHaveURL(link);

  const stranger = await browser.newPage();
  await stranger.goto(link);
  await expect(cell(stranger, 0)).toHaveAccessibleName(/empty, the thermometer from r1c1 to r1c4/);
  await stranger.close();
});

test("a link of version 2 opens in every release", async ({ page }) => {
  await page.goto(
    "./#v2=eJxdTLsKwzAM_JVwswkoURb9SslQhEgLNi1yvNj434vW3nAc9xr4tt6zQbD-AQneslXIgD6vEI8BtZwrBL4pLb4rIaG2AjnmmVDf3SCccL_My6fYbR47OEWddAvagzj-WXlxDoMjYiWcc_4Aje4rOw",
  );
  await expect(cell(page, 4)).toHaveAccessibleName(/the cage r2c1 r3c1 \(5\)/);
});

test("a killer and a jigsaw are dealt, and a classic puzzle keeps its link and its save of version 1", async ({
  page,
}) => {
  await openPuzzle(page);
  await page.keyboard.press("4");
  await expect(page).toHaveURL(new RegExp(`#v1=${EASY.replaceAll(".", "0")}$`));
  for (const kind of ["killer", "jigsaw"]) {
    await page.getByLabel("Kind of a new game").selectOption(kind);
    await expect(page.locator("#title")).toHaveText(`Easy ${kind}`);
    await expect(page).toHaveURL(/#v2=/);
  }
  expect(await stored(page, "games")).toMatchObject([{ version: 1, data: { puzzle: EASY } }]);
  await openPuzzle(page);
  await expect(page.locator("#rules > *, #about > *")).toHaveCount(0);
});

test("a samurai in TOML shows its notes and its given marks, skips its gaps, and can be won", async ({ page }) => {
  const { solution } = await generateSudoku({ rules: { samurai: true }, clues: 350, seed: 1 });
  const marks = [Number(solution[0]), (solution[0] % 9) + 1].sort();
  const toml = [
    "samurai = true",
    `givens = ".${solution.slice(1)}"`,
    'notes = ["a drawing was left out"]',
    `candidates = [{ cells = "r1c1", digits = [${marks}] }]`,
  ];
  await openPuzzle(page);
  await play(page, toml.join("\n"));
  await expect(page.locator("#about .notes")).toContainText("A drawing was left out.");
  await expect(cell(page, 0)).toHaveText(marks.join(""));
  await expect(page.locator("#pad b")).toHaveCount(9);
  await cell(page, 8).click();
  await page.keyboard.press("ArrowRight");
  await expect(cell(page, 12)).toBeFocused();
  await press(page, "Hint", "Write it in");
  await expect(page.locator(".advice")).toContainText("Solved!");
});

test("a variant is played while its level is still being worked out", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (order) {
      if (order.task === "sudokuLevel") window.release = () => post.call(this, order);
      else post.call(this, order);
    };
  });
  await openPuzzle(page);
  await play(page, await sudokuLink({ rules: RISING }));
  await press(page, "Hint");
  await expect(page.locator(".advice")).toBeVisible();
  await expect(page.locator("#title")).toHaveText("4×4 variant");
  await page.evaluate(() => window.release());
  await expect(page.locator("#title")).toHaveText(/^\w+ 4×4 variant$/);
});
