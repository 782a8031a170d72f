import { countPackings, packingPresets, readPacking } from "excover";

import { button, downloaded, drop, expect, press, test } from "./site.ts";

const menu = (page) => page.getByLabel("Puzzle", { exact: true });
const tile = (page, index, surface = "#board") => page.locator(`${surface} [data-cell="${index}"]`);
const pieces = (page) => page.locator("#board .piece");

async function choose(page, entry) {
  await menu(page).selectOption(entry);
  await page.waitForFunction((entry) => history.state === entry, entry);
}

async function expectCount(page, count) {
  await press(page, "Count");
  await expect(page.locator("#verdict")).toHaveText(new RegExp(`^${count.toLocaleString("en")} `));
}

test.beforeEach(async ({ page }) => {
  await page.clock.setFixedTime(new Date(2026, 9, 6, 12));
  await page.goto("packing.html");
  await expect(page.locator("#board .open")).toHaveText(["Oct", "6"]);
});

test("today's calendar is solved, paged through, counted and saved as SVG", async ({ page }) => {
  await press(page, "Solve");
  const seen = new Set();
  for (let index = 1; index <= 7; index++) {
    await expect(page.locator("#page")).toHaveText(`Solution ${index}`);
    seen.add(
      String((await page.locator("#board .piece").evaluateAll((all) => all.map((one) => one.dataset.piece))).sort()),
    );
    await press(page, "Next solution");
  }
  await expect(page.locator("#page")).toHaveText("Solution 7 of 7");
  expect(seen.size).toBe(7);
  await expectCount(page, 7);
  expect((await downloaded(page, "SVG")).match(/<text/g)).toHaveLength(8);
});

test("hints add a piece at a time until the puzzle is solved", async ({ page }) => {
  for (let count = 1; count <= 8; count++) {
    await press(page, "Hint");
    await expect(pieces(page)).toHaveCount(count);
  }
  await expect(page.locator("#verdict")).toHaveText("Solved!");
});

test("every preset, with a piece fixed, is saved as TOML that means the same", async ({ page }) => {
  for (const { name, toml } of await packingPresets("10-06")) {
    await choose(page, `preset ${name}`);
    await press(page, "Hint");
    await expect(pieces(page)).toHaveCount(1);
    const [before, after] = [await readPacking(toml), await readPacking(await downloaded(page, "TOML"))];
    const shapes = ({ pieces }) => pieces.toSorted((a, b) => a.name.localeCompare(b.name));
    expect([after.cells, shapes(after), after.fixed.length]).toEqual([before.cells, shapes(before), 1]);
  }
});

test("a piece is turned, placed and lifted with the keyboard", async ({ page }) => {
  await button(page, "O").press("Enter");
  await expect(button(page, "Turn")).toBeEnabled();
  await page.keyboard.press("r");
  await page.getByRole("application").press("Enter");
  await expect(pieces(page)).toHaveAttribute("data-piece", /\[1,3,2\]/);
  const [{ toml }] = await packingPresets("10-06");
  await expectCount(page, await countPackings(`fixed = "OO/OO/OO"\n${toml}`));
  await page.getByRole("application").press("Enter");
  await expect(pieces(page)).toHaveCount(0);
  await press(page, "Undo");
  await expect(pieces(page)).toHaveCount(1);
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 360, height: 740 } });

  test("taps pick, turn and place a piece, with no scrolling", async ({ page }) => {
    await expect(button(page, "O")).toBeInViewport();
    await button(page, "O").tap();
    await expect(button(page, "Turn")).toBeEnabled();
    await button(page, "O").tap();
    await tile(page, 0).tap();
    await expect(pieces(page)).toHaveAttribute("data-piece", /\[1,3,2\]/);
  });
});

test("a drawn board and piece are counted, and survive a reload and a second tab", async ({ page, context }) => {
  await choose(page, "blank square");
  await tile(page, 9).hover();
  await page.mouse.down();
  for (const index of [10, 11, 12, 20, 19, 18, 17]) await tile(page, index).hover();
  await page.mouse.up();
  await press(page, "Add");
  for (const index of [8, 9]) await tile(page, index, "#piece-cells").click();
  await page.getByLabel("Copies").fill("4");
  await press(page, "Keep", "Place pieces");
  await expectCount(page, 5);

  await page.reload();
  await expect(page.locator("#tray button")).toHaveText(["A ×4"]);
  const other = await context.newPage();
  // Its solver is slow to answer, so the press comes before the drawing is there.
  await other.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...message) {
      setTimeout(() => post.apply(this, message), 400);
    };
  });
  await other.goto("packing.html");
  await press(other, "Hint");
  await expect(pieces(page)).toHaveCount(1);
  await press(page, "Clear", "Draw board");
  await tile(page, 9).click();
  await press(page, "Solve");
  await expect(page.locator("#verdict")).toHaveText(/No solution.*7/);
});

for (const [grid, cells] of [
  ["hexagonal", [10, 11]],
  ["triangular", [19, 20]],
]) {
  test(`a ${grid} board drawn away from the corner is solved in its place`, async ({ page }) => {
    await choose(page, `blank ${grid}`);
    for (const index of cells) await tile(page, index).click();
    await press(page, "Add");
    for (const index of [1, 2]) await tile(page, index, "#piece-cells").click();
    await press(page, "Keep", "Hint");
    await expect(page.locator("#verdict")).toHaveText("Solved!");
    expect(await downloaded(page, "SVG")).toContain(">A</text>");
  });
}

test("a long count shows progress and can be cancelled", async ({ page }) => {
  await drop(page, "big.toml", `box = [10, 12]\nset = { name = "pentominoes", count = 2 }`);
  await expect(page.locator("#tray button")).toHaveCount(12);
  await press(page, "Count");
  await expect(page.locator(".activity")).toContainText(/%, [\d,]+ nodes/);
  await press(page, "Cancel");
  await expect(page.locator("#notices")).toHaveText("Counting was cancelled.");
  await expect(page.locator(".activity")).toHaveCount(0);
  await expect(button(page, "Count")).toBeFocused();
  await choose(page, "preset calendar");
  await expectCount(page, 7);
});

test("names from a file stay text, and a bad file gives its line", async ({ page }) => {
  await drop(page, "<b>.toml", `box = [1, 2]\n[pieces]\n"<img src=x>" = "##"`);
  await expect(page.locator("#tray button")).toHaveText(["<img src=x>"]);
  await expect(menu(page)).toContainText("<b>.toml");
  await drop(page, "bad.toml", `box = [1, 2]\nset = "blobs"`);
  await expect(page.locator("#notices")).toContainText("Line 2");
  await expect(page.locator("#notices code").first()).toHaveText("blobs");
  await expectCount(page, 1);
});

test("pieces of one shape keep their own names", async ({ page }) => {
  await choose(page, "blank square");
  for (const index of [0, 1]) await tile(page, index).click();
  for (let piece = 0; piece < 2; piece++) {
    await press(page, "Add");
    await tile(page, 0, "#piece-cells").click();
    await press(page, "Keep");
  }
  await press(page, "B");
  await expect(button(page, "Turn")).toBeEnabled();
  await tile(page, 0).click();
  await press(page, "Hint");
  await expect(pieces(page)).toHaveText(["B", "A"]);
});
