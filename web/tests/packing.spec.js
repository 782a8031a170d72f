import { countPackings, packingPresets, readPacking } from "excover";

import { choose, expectCount, menu, openCalendar, pieces, tile } from "./packing.js";
import { CHROMIUM_ONLY } from "./settings.ts";
import { button, downloaded, drop, expect, press, test } from "./site.ts";

test.beforeEach(({ page }) => openCalendar(page));

test("today's calendar is solved, paged through and counted", async ({ page }) => {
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

test("the board takes keys as soon as it shows, however long the saves take to read", async ({ page }) => {
  // The page never hears that its database has opened.
  await page.addInitScript(() => (IDBOpenDBRequest.prototype.addEventListener = () => {}));
  await openCalendar(page);
  await button(page, "O").press("Enter");
  await expect(button(page, "Turn")).toBeEnabled();
  await expect(menu(page).getByRole("option")).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 360, height: 740 } });

  test("taps pick, turn and place a piece, with no scrolling", CHROMIUM_ONLY, async ({ page }) => {
    await expect(button(page, "O")).toBeInViewport();
    await button(page, "O").tap();
    await expect(button(page, "Turn")).toBeEnabled();
    await button(page, "O").tap();
    await tile(page, 0).tap();
    await expect(pieces(page)).toHaveAttribute("data-piece", /\[1,3,2\]/);
  });

  test("a hint that finds no solution says so in view", CHROMIUM_ONLY, async ({ page }) => {
    await drop(page, "tall.toml", `box = [9, 7]\nfixed = ".I/.I/.I"\npieces.I = { shape = "###", count = 20 }`);
    await expect(pieces(page)).toHaveCount(1);
    await button(page, "Hint").evaluate((hint) => hint.scrollIntoView({ block: "end" }));
    await button(page, "Hint").tap();
    await expect(page.locator("#verdict")).toHaveText(/^No solution with the pieces that are in place\. ./);
    await expect(page.locator("#verdict")).toBeInViewport({ ratio: 1 });
  });

  test("captions in the tray are whole", async ({ page }) => {
    const toml = `box = [2, 4]\n[pieces]\ndomino = { shape = "##", count = "any" }\nthe_very_long_name_of_one = "#"`;
    await drop(page, "names.toml", toml);
    await expect(page.locator("#tray span")).toHaveText(["domino ×any", "the_very_long_name_of_one"]);
    const spills = (all) => all.map((one) => one.scrollWidth > one.clientWidth);
    expect(await page.locator("#tray :is(button, span)").evaluateAll(spills)).toEqual([false, false, false, false]);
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
  // In Firefox, `fill` adds to a number that is there.
  await page.getByLabel("Copies").clear();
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

test("names from a file stay text, and a bad file is named with its line until another puzzle is opened", async ({
  page,
}) => {
  await drop(page, "<b>.toml", `box = [1, 2]\n[pieces]\n"<img src=x>" = "##"`);
  await expect(page.locator("#tray button")).toHaveText(["<img src=x>"]);
  await expect(menu(page)).toContainText("<b>");
  await drop(page, "bad.toml", `box = [1, 2]\nset = "blobs"`);
  await expect(page.locator("#notices")).toContainText("bad.toml was not opened: line 2: unknown set blobs");
  await expectCount(page, 1);
  await choose(page, "preset soma");
  await expect(page.locator("#notices")).toBeEmpty();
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

test("presets that may not be turned over are counted as on the command line", async ({ page }) => {
  for (const [name, count] of Object.entries({ kanoodle: 9732, pentominoes: 106 })) {
    await choose(page, `preset ${name}`);
    await page.getByLabel("Pieces may be turned over").uncheck();
    await expectCount(page, count);
  }
});

test("the SVG has the letters and colours of the screen, and the calendar's words", async ({ page }) => {
  await press(page, "Solve");
  await expect(pieces(page)).toHaveCount(8);
  const looks = (picture) =>
    [...picture.querySelectorAll(":is(path, text):not(.ghost, .cursor)")].map((part) => [
      part.textContent,
      part.isConnected && part.ownerDocument === document ? getComputedStyle(part).fill : part.getAttribute("fill"),
    ]);
  const parse = (text) => new DOMParser().parseFromString(text, "image/svg+xml");
  const file = await page.evaluateHandle(parse, await downloaded(page, "SVG"));
  const saved = await file.evaluate(looks);
  expect(saved).toEqual(await page.locator("#board svg").evaluate(looks));
  expect(saved.map(([text]) => text)).toEqual(expect.arrayContaining(["Oct", "6", "L"]));
  expect(await file.evaluate((picture) => picture.querySelector("title").textContent)).toBe("Calendar for 6 Oct");
});

test("a piece in place stays when it is edited but keeps its shape, and picking it says where it is", async ({
  page,
}) => {
  await drop(page, "row.toml", `box = [1, 4]\nfixed = "LL"\npieces = { L = "##", M = "#" }`);
  await expect(pieces(page)).toHaveText(["L"]);
  await press(page, "L ✓");
  await expect(page.locator("#guide")).toHaveText("L is on the board. Tap it there to lift it.");
  await press(page, "Edit", "Keep", "L ✓", "Edit");
  await page.getByLabel("Name").fill("K");
  await press(page, "Keep");
  await expect(pieces(page)).toHaveText(["K"]);
  await press(page, "K ✓", "Edit");
  await tile(page, 2, "#piece-cells").click();
  await press(page, "Keep");
  await expect(pieces(page)).toHaveCount(0);
});

test("what was undone is redone, until something else is done", async ({ page }) => {
  for (const count of [1, 2]) {
    await press(page, "Hint");
    await expect(pieces(page)).toHaveCount(count);
  }
  await page.getByLabel("Symmetric solutions count once").focus();
  for (const [keys, count] of [
    ["Control+z", 1],
    ["Control+Shift+Z", 2],
    ["Control+z", 1],
    ["Control+z", 0],
    ["Control+y", 1],
  ]) {
    await page.keyboard.press(keys);
    await expect(pieces(page)).toHaveCount(count);
  }
  await press(page, "Clear");
  await expect(button(page, "Redo")).toBeDisabled();
});

test("a fast drag paints a whole line, which is undone as one", async ({ page }) => {
  await choose(page, "blank square");
  await tile(page, 8).hover();
  await page.mouse.down();
  await tile(page, 15).hover();
  await page.mouse.up();
  await expect(page.locator("#board .must")).toHaveCount(8);
  await press(page, "Undo");
  await expect(page.locator("#board .must")).toHaveCount(0);
});

test("the paper for a piece grows with the piece", async ({ page }) => {
  await drop(page, "long.toml", `box = [1, 10]\npieces.M = "#"`);
  await expect(page.locator("#tray button")).toHaveText(["M"]);
  await press(page, "Add");
  for (let column = 0; column < 9; column++) await tile(page, column, "#piece-cells").click();
  await press(page, "Keep");
  await expectCount(page, 2);
});

test("a solid is drawn from nothing, on layers with labels", async ({ page }) => {
  await choose(page, "blank solid");
  await expect(page.locator("#board .layer")).toHaveText(["Layer 1", "Layer 2", "Layer 3"]);
  for (const layer of [0, 1, 2, 3]) await tile(page, 16 * layer).click();
  await press(page, "Add");
  for (const layer of [0, 1, 2, 3]) await tile(page, 16 * layer, "#piece-cells").click();
  await press(page, "Keep", "Hint");
  await expect(page.locator("#verdict")).toHaveText("Solved!");
  await expect(page.locator("#board .layer")).toHaveCount(4);
  await expect(page.locator("#tray text")).toHaveText(["1", "2", "3", "4"]);
});
