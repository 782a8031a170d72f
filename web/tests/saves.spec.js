import { cell, digits, EASY, inAddress, openPuzzle, stored } from "./grid.js";
import { expect, press, test } from "./site.ts";

const givens = [...EASY].map((symbol) => Number(symbol) || 0);
const marks = givens.map(() => 0);
const GAME = { puzzle: EASY, level: "easy", digits: givens.with(0, 4), marks: marks.with(1, 0b11000000) };
const VERSION_1 = {
  version: 1,
  stamp: "a",
  updated: 1,
  data: { ...GAME, past: [[[0, 0, 0]]], future: [], seconds: 600, solved: false },
};

test("a game survives a reload, with its undo, and two tabs play it together", async ({ page, context }) => {
  await openPuzzle(page);
  await page.keyboard.press("4");
  await expect.poll(() => stored(page, "games")).toHaveLength(1);
  await page.reload();
  await expect(cell(page, 0)).toHaveText("4");

  const other = await context.newPage();
  await other.goto("./");
  await expect(cell(other, 0)).toHaveText("4");
  await other.keyboard.press("8");
  await expect(cell(page, 1)).toHaveText("8");
  await press(page, "Undo", "Undo");
  await expect.poll(() => digits(other)).toBe(EASY);
  expect(await stored(page, "games")).toHaveLength(1);

  await press(other, "Redo", "New");
  await expect.poll(() => digits(other)).not.toMatch(/^4\.3\.2\.6/);
  await press(other, "Games");
  await other.getByRole("button", { name: /^Easy, 48 cells to go/ }).click();
  await expect.poll(() => digits(other)).toBe(`4${EASY.slice(1)}`);
});

test("saves of version 1 open whole", async ({ page }) => {
  await openPuzzle(page);
  await stored(page, "games", { id: EASY, record: VERSION_1 });
  await page.reload();
  await expect(cell(page, 1)).toHaveText("78");
  await expect(page.getByRole("timer")).toHaveText(/^10:/);

  const cells = [1, 2].map((column) => [1, 1, column]);
  const pieces = [{ name: "D", count: 1, cells }];
  const data = {
    title: "Old",
    grid: "square",
    odd: false,
    flips: true,
    cells,
    optional: [],
    pieces,
    fixed: [],
    date: null,
  };
  await stored(page, "drawings", { id: "old", record: { ...VERSION_1, data } });
  await page.goto("packing.html");
  await page.getByLabel("Puzzle", { exact: true }).selectOption("saved old");
  await expect(page.locator("#tray button")).toHaveText(["D"]);
  await press(page, "Count");
  await expect(page.locator("#verdict")).toHaveText(/^1 solution/);
});

for (const [what, record, message] of [
  ["a damaged save", { ...VERSION_1, data: { ...VERSION_1.data, digits: [1, "x"] } }, /is damaged/],
  ["a save of a later release", { ...VERSION_1, version: 3 }, /later release/],
]) {
  test(`${what} gives a message and is never written over`, async ({ page }) => {
    await openPuzzle(page);
    await stored(page, "games", { id: EASY, record });
    await page.reload();
    await expect(page.locator("#notices")).toContainText(message);
    await expect.poll(() => digits(page)).toBe(EASY);
    await page.keyboard.press("5");
    await expect.poll(() => stored(page, "games")).toHaveLength(2);
    expect(await stored(page, "games")).toContainEqual(record);
  });
}

test("moves that another tab saved unseen are kept beside this tab's", async ({ page }) => {
  await openPuzzle(page);
  await stored(page, "games", { id: EASY, record: VERSION_1 });
  await page.keyboard.press("5");
  await press(page, "Games");
  await page.getByRole("button", { name: /10:00/ }).click();
  await expect(cell(page, 0)).toHaveText("4");
});

test("a damaged link gives a message and leaves the game as it is", async ({ page }) => {
  await openPuzzle(page);
  await page.keyboard.press("4");
  for (const [hash, message] of [
    ["#v1=0030206", /cut short/],
    [`#v1=${EASY.replaceAll(".", "0").slice(0, 64)}`, /cut short/],
    [`#v1=${EASY.replaceAll(".", "0").slice(0, 30)}…`, /cut short/],
    [`#v1=${EASY.replaceAll(".", "0")}&symbols=0-`, /cut short/],
    ["#v1=1000000000000000", /cut short/],
    ["#v1", /cut short/],
    ["#v1=<img src=x>", /damaged\./],
    ["#v2=abc", /cut short/],
    ["#v3=abc", /later release/],
    [`#v1=${"1".repeat(81)}`, /clash/],
  ]) {
    await page.goto(`./${hash}`);
    await expect(page.locator("#notices")).toContainText(message);
    expect([await digits(page), inAddress(page)]).toEqual([`4${EASY.slice(1)}`, EASY]);
    await press(page, "Dismiss");
  }
  await page.goto("about:blank");
  await page.goto("./#broken");
  await expect(page.locator("#notices")).toContainText("can't be opened");
  await expect(cell(page, 0)).toHaveText("4");
});

/** Stops the clock, so that an offer to undo lasts on a machine of any speed. */
async function keepMessages(page) {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
}

const undoDeletion = (page) => page.locator("#notices").getByRole("button", { name: "Undo" }).click();
const moves = async (page) => (await stored(page, "games")).map(({ data }) => data.past.length).sort();

async function deleteGame(page, name) {
  await press(page, "Games");
  await page.getByRole("button", { name: new RegExp(`^Delete ${name}`) }).click();
}

test("undoing the deletion of the open game keeps the moves made since", async ({ page }) => {
  await keepMessages(page);
  await openPuzzle(page);
  await page.keyboard.press("4");
  await deleteGame(page, "Easy");
  await expect.poll(() => moves(page)).toEqual([]);
  for (const key of ["ArrowRight", "8", "ArrowDown", "6", "ArrowRight", "7"]) await page.keyboard.press(key);
  const played = await digits(page);
  await undoDeletion(page);
  await expect.poll(() => moves(page)).toEqual([4]);
  await page.reload();
  await expect.poll(() => digits(page)).toBe(played);
});

test("a deleted game returns beside a new game of the same puzzle", async ({ page }) => {
  await keepMessages(page);
  await openPuzzle(page, "1.....2..3.....4");
  await stored(page, "games", { id: EASY, record: VERSION_1 });
  await deleteGame(page, "Easy, 48");
  await expect.poll(() => moves(page)).toEqual([]);
  await openPuzzle(page);
  await page.keyboard.type("54");
  await undoDeletion(page);
  await expect.poll(() => moves(page)).toEqual([1, 2]);
});

test("the time played since the last move survives a reload, and a change of game", async ({ page }) => {
  await page.clock.install();
  await openPuzzle(page);
  await page.keyboard.press("4");
  await page.clock.runFor(600_000);
  await page.reload();
  await expect(page.getByRole("timer")).toHaveText(/^10:/);
  await page.clock.runFor(600_000);
  await openPuzzle(page, "1.....2..3.....4");
  await press(page, "Games");
  await expect(page.locator("#games-list")).toContainText(/20:\d\d/);
});

test("the site opens the last unfinished game, and Games marks it", async ({ page }) => {
  await openPuzzle(page);
  await page.keyboard.press("4");
  await openPuzzle(page, ".243342143122134");
  await page.keyboard.press("1");
  await expect.poll(() => stored(page, "games")).toHaveLength(2);
  await page.goto("./");
  await expect.poll(() => digits(page)).toBe(`4${EASY.slice(1)}`);
  await press(page, "Games");
  await expect(page.locator("#games-list [aria-current]")).toHaveText(/^Easy, 48 cells to go.*open now$/);
});

test("a damaged save is reported once, and can be deleted from its message or from Games", async ({ page }) => {
  await keepMessages(page);
  await openPuzzle(page);
  for (const id of ["one", "other"]) await stored(page, "games", { id, record: { ...VERSION_1, data: id } });
  await page.goto("./");
  await press(page, "Delete it");
  await expect.poll(() => stored(page, "games")).toHaveLength(1);
  await page.goto("./");
  await cell(page, 0).waitFor();
  await expect(page.locator("#notices")).toBeEmpty();
  await deleteGame(page, "a game that is damaged");
  await expect.poll(() => stored(page, "games")).toHaveLength(0);
  await undoDeletion(page);
  await expect.poll(() => stored(page, "games")).toEqual([{ ...VERSION_1, data: "one" }]);
});
