import { generateSudoku, solveSudoku, sudokuLevel } from "excover";

import { cell, digits, EASY, inAddress, openPuzzle } from "./grid.js";
import { CHROMIUM_ONLY } from "./settings.ts";
import { allowClipboard, button, expect, press, test } from "./site.ts";

const POINTING = "1.....569492.561.8.561.924...964.8.1.64.1....218.356.4.4.5...169.5.614.2621.....5";

test("a fresh puzzle is unique and of the level chosen, which is remembered", async ({ page, context }) => {
  await page.goto("./");
  await expect(page.getByRole("heading")).toHaveText("Easy");
  await page.getByLabel("Level of a new game").selectOption("hard");
  await expect(page.getByRole("heading")).toHaveText("Hard");
  const puzzle = await digits(page);
  expect([(await solveSudoku(puzzle)).solutions, await sudokuLevel(puzzle), inAddress(page)]).toEqual([
    1,
    "hard",
    puzzle,
  ]);

  const other = await context.newPage();
  await other.goto("./");
  await expect(other.getByRole("heading")).toHaveText("Hard");
  expect(await digits(other)).not.toBe(puzzle);
});

test("the keyboard alone writes, pencils, undoes and wins", async ({ page }) => {
  await openPuzzle(page);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  while (!(await cell(page, 0).evaluate((element) => element === document.activeElement))) await type("Tab");
  await type("Shift+Digit4", "Space", "5", "Space");
  await expect(cell(page, 0)).toHaveAccessibleName("Row 1, column 1: empty, marks 4 5");
  await type("ArrowRight", "4");
  await expect(cell(page, 0)).toHaveText("5");
  await type("Control+z");
  await expect(cell(page, 0)).toHaveText("45");
  await type("Control+Shift+z", "3");
  await expect(cell(page, 1)).toHaveAccessibleName(/3, in conflict/);
  await type("ArrowRight", "Backspace", "7");
  await expect(cell(page, 2)).toHaveAccessibleName(/3, given, in conflict/);

  await type("ArrowLeft", "ArrowLeft");
  const { solution } = await solveSudoku(EASY);
  for (const [index, digit] of [...solution].entries()) {
    await type(...(EASY[index] === "." ? [digit] : []), "ArrowRight", ...(index % 9 === 8 ? ["ArrowDown"] : []));
  }
  await expect(page.locator(".advice")).toContainText("Solved!");
});

test.describe("on a phone", CHROMIUM_ONLY, () => {
  test.use({ hasTouch: true, viewport: { width: 360, height: 740 } });

  test("taps write, pencil and erase", async ({ page }) => {
    await openPuzzle(page);
    const key = (digit) => page.getByRole("button", { name: new RegExp(`^${digit},`) });
    await cell(page, 1).tap();
    await key(8).tap();
    await expect(cell(page, 1)).toHaveText("8");
    for (const control of [button(page, "Erase"), button(page, "Pencil"), key(4), key(7)]) await control.tap();
    await expect(cell(page, 1)).toHaveText("47");
    await button(page, "All marks").tap();
    await expect(cell(page, 1)).toHaveText("4578");
  });

  test("a hint's words come into view, with the grid", async ({ page }) => {
    await page.setViewportSize({ width: 360, height: 640 });
    await openPuzzle(page, POINTING);
    await button(page, "Hint").tap();
    await expect(page.locator(".advice")).toBeInViewport({ ratio: 1 });
    await expect(cell(page, 75)).toBeInViewport({ ratio: 1 });
  });

  test("the marks of a 16x16 are large enough to read, and the pad repeats them", async ({ page }) => {
    const { puzzle } = await generateSudoku({ size: 16, difficulty: "easy", seed: 1 });
    await openPuzzle(page, puzzle);
    await button(page, "All marks").tap();
    const marks = page.locator("[data-cell] i:not(:empty)");
    await marks.first().waitFor();
    const sizes = await marks.evaluateAll((all) => all.map((mark) => parseFloat(getComputedStyle(mark).fontSize)));
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(8);
    const own = await cell(page, puzzle.indexOf(".")).locator("i:not(:empty)").allTextContents();
    await expect(page.locator("#pad [data-marked] b")).toHaveText(own);
  });
});

test("hints explain and light up their step, and lead to the solution", async ({ page }) => {
  await openPuzzle(page, POINTING);
  await press(page, "Hint");
  await expect(page.locator(".advice")).toContainText(/Pointing.*so r9c4 can't be 9/);
  await expect(page.locator(".region")).toHaveCount(9);
  await expect(page.locator("i.pattern")).toHaveText(["9", "9"]);
  await expect(cell(page, 75).locator("i.out")).toHaveText("9");
  await press(page, "Update my marks");
  await expect(cell(page, 75)).toHaveText("3478");
  while ((await digits(page)).includes(".")) {
    await page.keyboard.press("?");
    await page.locator(".advice").waitFor();
    await page.keyboard.press("Enter");
  }
  expect(await digits(page)).toBe((await solveSudoku(POINTING)).solution);
});

test("a hint points out a wrong digit, and is not misled by a few marks", async ({ page }) => {
  await openPuzzle(page);
  await page.keyboard.press("5");
  await press(page, "Hint");
  await expect(page.locator(".advice")).toContainText("The 5 in r1c1 is not in the solution");
  await press(page, "Erase it");
  await page.keyboard.press("Shift+Digit5");
  await press(page, "Hint");
  await expect(page.locator(".advice")).toContainText("Hidden single");
});

test("a pasted puzzle is judged at once, in any form and size", async ({ page }) => {
  await openPuzzle(page);
  await press(page, "Paste");
  for (const [text, verdict] of [
    [`33${EASY.slice(2)}`, /givens clash.*r1c1/],
    [".".repeat(81), /several solutions/],
    [`5${EASY.slice(1)}`, /no solution/],
    [EASY.slice(1), /Line 1/],
  ]) {
    await page.getByRole("textbox").fill(text);
    await expect(page.locator("#paste-verdict")).toHaveText(verdict);
    await expect(button(page, "Play")).toBeDisabled();
  }
  await page.getByRole("textbox").fill("Small\r\n1,,,\r\n,,2,\r\n,3,,\r\n,,,4\r\n");
  await press(page, "Play");
  await expect(page.getByRole("gridcell")).toHaveCount(16);
  expect(await digits(page)).toBe("1.....2..3.....4");
});

test("a shared link holds the puzzle and no moves", async ({ page, context }) => {
  await allowClipboard(context);
  await openPuzzle(page);
  await page.keyboard.press("4");
  await press(page, "Share");
  await expect(page.locator("#notices")).toContainText("copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`#v1=${EASY.replaceAll(".", "0")}`);
});

test("a print holds only the grid", CHROMIUM_ONLY, async ({ page }) => {
  await openPuzzle(page);
  await page.goto("./#broken");
  await expect(page.locator("#notices")).toContainText("can't be opened");
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("#notices")).toBeHidden();
  await expect(page.getByRole("grid")).toBeVisible();
  await expect(page.getByRole("button")).toHaveCount(0);
});

test("after a click on a control, or a level is picked, the keys go to the grid", async ({ page }) => {
  const pencil = button(page, "Pencil");
  const selected = page.locator('[data-cell][aria-selected="true"]');
  await openPuzzle(page);
  await page.getByRole("button", { name: /^4,/ }).click();
  await page.keyboard.press("Space");
  await expect(pencil).toHaveAttribute("aria-pressed", "true");
  await expect(cell(page, 0)).toHaveText("4");
  await press(page, "Games", "Close");
  await expect(selected).toBeFocused();

  await press(page, "New");
  await expect.poll(() => inAddress(page)).not.toBe(EASY);
  await page.keyboard.type("4 ");
  await expect(selected).toHaveText("4");
  await expect(pencil).toHaveAttribute("aria-pressed", "true");

  const menu = page.getByLabel("Level of a new game");
  await menu.focus();
  await menu.selectOption("medium");
  await expect(page.getByRole("heading")).toHaveText("Medium");
  const before = Number(await selected.getAttribute("data-cell"));
  await page.keyboard.press("ArrowDown");
  await expect(cell(page, before + 9)).toBeFocused();
  await expect(menu).toHaveValue("medium");
});

test("a control that is worked by keyboard keeps the focus", async ({ page }) => {
  await openPuzzle(page);
  await page.keyboard.type("45");
  await button(page, "Undo").focus();
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  expect(await digits(page)).toBe(EASY);
  await page.getByLabel("Level of a new game").focus();
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await expect(page.getByRole("heading")).toHaveText("Hard");
});

test("starting again clears the moves and the time, and can be undone", async ({ page }) => {
  await page.clock.install();
  await openPuzzle(page);
  await page.keyboard.press("4");
  await page.clock.runFor(600_000);
  await press(page, "Start again");
  expect(await digits(page)).toBe(EASY);
  await page.reload();
  await expect.poll(() => digits(page)).toBe(EASY);
  await expect(page.getByRole("timer")).toHaveText(/^0:/);
  await press(page, "Undo");
  await expect(cell(page, 0)).toHaveText("4");
});

test("a game prints blank, and keeps its moves", CHROMIUM_ONLY, async ({ page }) => {
  await page.addInitScript(() => (window.print = () => dispatchEvent(new Event("beforeprint"))));
  await openPuzzle(page);
  for (const key of ["4", "ArrowRight", "Shift+Digit8"]) await page.keyboard.press(key);
  await press(page, "Print blank");
  await page.emulateMedia({ media: "print" });
  const printed = async () => (await page.locator("[data-cell] > :visible").allTextContents()).join("");
  expect(await printed()).toBe(EASY.replaceAll(".", ""));
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  expect(await printed()).toBe(`48${EASY.replaceAll(".", "")}`);
});

test("a pencil mark leaves a filled cell alone", async ({ page }) => {
  await openPuzzle(page);
  for (const key of ["4", "Shift+Digit5"]) await page.keyboard.press(key);
  await expect(cell(page, 0)).toHaveAccessibleName("Row 1, column 1: 4");
});

test("a full grid with a wrong digit says so", async ({ page }) => {
  await openPuzzle(page, ".243342143122134");
  await page.keyboard.press("2");
  await expect(page.locator(".advice")).toContainText("Not solved yet");
  await press(page, "Show me one");
  await expect(page.locator(".advice")).toContainText("The 2 in r1c1 is not in the solution");
});
