import { generateSudoku, solveSudoku } from "excover";

import { cell, digits, EASY, openPuzzle, paste, symbols } from "./grid.js";
import { expect, press, test } from "./site.ts";

const STANDARD = "123456789ABCDEFG";
const large = await generateSudoku({ size: 16, difficulty: "easy", seed: 1 });

for (const [name, own, between] of [
  ["0-F", [..."0123456789ABCDEF"], ""],
  ["A-P", [..."ABCDEFGHIJKLMNOP"], ""],
  ["numbers", Array.from(STANDARD, (_, index) => String(index + 1)), " "],
]) {
  test(`a 16x16 in ${name} keeps its symbols on the grid, the pad and the keys, in saves and in links`, async ({
    page,
    browser,
  }) => {
    const inOwn = (line) => Array.from(line, (symbol) => own[STANDARD.indexOf(symbol)] ?? ".");
    const givens = inOwn(large.puzzle);
    // The two figures of a number then come at the same moment, on a machine of any speed.
    await page.clock.setFixedTime(0);
    await openPuzzle(page);
    await paste(page, givens.join(between));
    await press(page, "Play");
    await expect.poll(() => symbols(page)).toEqual(givens);
    await expect(page.locator("#pad b")).toHaveText(own);

    const blank = givens.indexOf(".");
    for (const symbol of [own[0], own[11]]) {
      await cell(page, blank).click();
      await page.keyboard.type(symbol);
      await expect(cell(page, blank)).toHaveText(symbol);
    }
    await press(page, "Undo");
    await expect(cell(page, blank)).toHaveText(own[0]);
    await press(page, "Undo", "Hint");
    const ghost = page.locator(".ghost");
    const hinted = inOwn(large.solution)[await ghost.getAttribute("data-cell")];
    await expect(ghost).toHaveText(hinted);
    await expect(page.locator(".advice p")).toContainText(new RegExp(`\\b${hinted}\\b`));

    const stranger = await browser.newPage();
    await stranger.goto(page.url());
    await expect.poll(() => symbols(stranger)).toEqual(givens);
    await stranger.close();
    await page.goto("./");
    await expect.poll(() => symbols(page)).toEqual(givens);
  });
}

test("a 6x6 whose boxes are 3 tall plays, and comes back from its save and its link", async ({ page }) => {
  const { puzzle } = await generateSudoku({ size: 6, clues: 24, seed: 1 });
  const tall = Array.from(puzzle, (_, cell) => puzzle[(cell % 6) * 6 + Math.floor(cell / 6)]).join("");
  await openPuzzle(page);
  await paste(page, tall);
  const boxes = page.getByLabel("Boxes");
  await expect(boxes).toHaveValue("3x2");
  await boxes.selectOption("2x3");
  await expect(page.locator("#paste-verdict")).toContainText("clash");
  await boxes.selectOption("3x2");
  await press(page, "Play");
  await expect.poll(() => digits(page)).toBe(tall);
  for (const address of [page.url(), "./"]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(cell(page, 2)).toHaveAttribute("data-left");
    await expect(cell(page, 18)).toHaveAttribute("data-top");
  }
  while ((await digits(page)).includes(".")) await press(page, "Hint", "Write it in");
  expect(await digits(page)).toBe((await solveSudoku({ text: tall, box: [3, 2] })).solution);
});

test("a pasted puzzle is saved before its first move", async ({ page }) => {
  await page.goto("./");
  await paste(page, EASY);
  await press(page, "Play");
  await expect.poll(() => digits(page)).toBe(EASY);
  await page.getByRole("link", { name: "Problem" }).click();
  await page.getByRole("link", { name: "Sudoku" }).click();
  await expect.poll(() => digits(page)).toBe(EASY);
});

test("a puzzle that is still being made doesn't replace one pasted since", async ({ page }) => {
  // The worker is given its order to generate only when the test says so.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (order) {
      if (order.task === "generateSudoku") window.release = () => post.call(this, order);
      else post.call(this, order);
    };
  });
  await openPuzzle(page, "1.....2..3.....4");
  await press(page, "New");
  await expect(page.locator(".activity")).toBeVisible();
  await paste(page, EASY);
  await press(page, "Play");
  await expect.poll(() => digits(page)).toBe(EASY);
  await expect(page.locator(".activity")).toBeHidden();
  await page.evaluate(() => window.release());
  await press(page, "All marks");
  await expect(cell(page, 1)).toHaveText("4578");
  expect(await digits(page)).toBe(EASY);
});
