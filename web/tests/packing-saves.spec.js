// What the Packing page keeps: in files, in the browser, and from release 0.1.0.

import { countPackings, readPacking } from "excover";

import { choose, expectCount, menu, openCalendar, openCells, pieces, tile } from "./packing.js";
import { CHROMIUM_ONLY } from "./settings.ts";
import { downloaded, drop, expect, press, test } from "./site.ts";

const day = (page) => page.getByLabel("Day to leave open");
const flips = (page) => page.getByLabel("Pieces may be turned over");
const yours = (page) => menu(page).locator("[label=Yours] option");

test.beforeEach(({ page }) => openCalendar(page));

test("mirror twins keep their names and their sides through a file", async ({ page }) => {
  await drop(page, "twins.toml", `box = [2, 4]\n[pieces]\nLeft = "###/#.."\nRight = "###/..#"`);
  await expect(page.getByLabel("Title")).toHaveValue("twins");
  await drop(page, "again.toml", await downloaded(page, "TOML"));
  await expect(page.getByLabel("Title")).toHaveValue("again");
  await expect(page.locator("#tray button")).toHaveText(["Left", "Right"]);
  await expectCount(page, 2);
  await flips(page).uncheck();
  await press(page, "Count");
  await expect(page.locator("#verdict")).toHaveText(/^No solution/);
});

test("a calendar stays one through a file, and when its board is drawn on", async ({ page }) => {
  await day(page).fill("2028-01-25");
  await press(page, "Hint");
  await expect(pieces(page)).toHaveCount(1);
  const toml = await downloaded(page, "TOML");
  await drop(page, "box.toml", `box = [1, 2]\nset = "dominoes"`);
  await expect(day(page)).toBeHidden();
  await drop(page, "mine.toml", toml);
  await expect(day(page)).toHaveValue("2028-01-25");
  await expect(pieces(page)).toHaveCount(1);
  await expectCount(page, await countPackings(toml));

  await press(page, "Clear", "Draw board");
  for (const index of [0, 1, 1]) await tile(page, index).click();
  await press(page, "Place pieces");
  await expect(openCells(page)).toHaveText(["Jan", "25"]);
  await expectCount(page, 216);
});

test("a file's date without a year is given one in which there is such a day", async ({ page }) => {
  await drop(page, "leap.toml", `box = [7, 7]\ndate = "2-29"\nset = "dominoes"`);
  await expect(day(page)).toHaveValue("2024-02-29");
});

test("the day that was picked survives a reload, and edits survive another day", async ({ page }) => {
  await day(page).fill("2026-01-25");
  await page.reload();
  await expect(openCells(page)).toHaveText(["Jan", "25"]);
  await press(page, "O", "Edit");
  await page.getByLabel("Name").fill("Block");
  await press(page, "Keep");
  await day(page).fill("2026-10-06");
  await expect(yours(page)).toHaveText(["Calendar for 6 Oct"]);
  await expect(page.locator("#tray")).toContainText("Block");
  await expectCount(page, 7);

  await press(page, "Hint");
  await expect(pieces(page)).toHaveCount(1);
  await day(page).fill("2026-10-07");
  await expect(pieces(page)).toHaveCount(0);
  await expect(page.locator("#tray")).toContainText("Block");
  await expect(yours(page)).toHaveCount(2);
  await menu(page).selectOption({ label: "Calendar for 6 Oct" });
  await expect(pieces(page)).toHaveCount(1);
});

test("a title can be changed, and names the save and its files", CHROMIUM_ONLY, async ({ page }) => {
  await choose(page, "preset soma");
  await press(page, "Hint");
  await expect(yours(page)).toHaveText(["Soma cube"]);
  await page.getByLabel("Title").fill("Piet’s cube");
  await press(page, "Undo");
  await expect(yours(page)).toHaveText(["Piet’s cube"]);
  await page.reload();
  for (const kind of ["SVG", "TOML"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, kind)]);
    expect(download.suggestedFilename()).toBe(`Piet’s cube.${kind.toLowerCase()}`);
  }
});

test.describe("a drawing that release 0.1.0 saved", () => {
  /** Places from words of two digits, a row and a column. */
  const places = (words) => words.split(" ").map((word) => [1, Number(word[0]), Number(word[1])]);
  // The pieces as that release gave them.
  const KANOODLE = Object.entries({
    A: "11 12 13 21",
    B: "11 12 13 21 22",
    C: "11 12 13 14 21",
    D: "11 12 13 14 22",
    E: "12 13 14 21 22",
    F: "11 12 21",
    G: "11 12 13 21 31",
    H: "12 13 21 22 31",
    I: "11 12 13 21 23",
    J: "11 12 13 14",
    K: "11 12 21 22",
    L: "12 21 22 23 32",
  }).map(([name, words]) => ({ name, count: 1, cells: places(words) }));
  const cells = Array.from({ length: 55 }, (_, index) => [1, 1 + Math.floor(index / 11), 1 + (index % 11)]);
  const OLD = {
    grid: "square",
    odd: false,
    flips: false,
    cells,
    optional: [],
    pieces: KANOODLE,
    fixed: [],
    date: null,
  };

  async function openOld(page, data) {
    await page.evaluate(async (data) => {
      const opening = indexedDB.open("excover");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const transaction = opening.result.transaction("drawings", "readwrite");
      transaction.objectStore("drawings").put({ version: 1, stamp: "a", updated: 1, data }, "old");
      await new Promise((resolve) => (transaction.oncomplete = resolve));
      history.replaceState("saved old", "");
    }, data);
    await page.reload();
    await expect(page.getByLabel("Title")).toHaveValue(data.title);
  }

  test("gets back the pieces of its preset", async ({ page }) => {
    await openOld(page, { ...OLD, title: "Kanoodle" });
    await expectCount(page, 9732);
    await expect(page.locator("#doubt")).toBeHidden();
  });

  const MIRRORED = { name: "E", cells: KANOODLE[4].cells, fixed: true };
  const OTHER = KANOODLE.with(9, { name: "J", count: 1, cells: places("11 12 13 22") });
  for (const [what, changes] of Object.entries({
    "it came from a file": { title: "mine.toml" },
    "a mirrored piece is in place": { title: "Kanoodle", fixed: [MIRRORED] },
    "it only has the title of a preset": { title: "Kanoodle", pieces: OTHER },
  })) {
    test(`opens as it was, with a note while pieces may not be turned over, if ${what}`, async ({ page }) => {
      const data = { ...OLD, ...changes };
      await openOld(page, data);
      const saved = await readPacking(await downloaded(page, "TOML"));
      expect([saved.pieces, saved.fixed]).toEqual([data.pieces, data.fixed]);
      await expect(page.locator("#doubt")).toBeVisible();
      await flips(page).check();
      await expect(page.locator("#doubt")).toBeHidden();
    });
  }
});
