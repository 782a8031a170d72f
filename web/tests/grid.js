// Reading the Sudoku page.

import { expect, press } from "./site.ts";

export const EASY = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3..";

export const cell = (page, index) => page.getByRole("gridcell").nth(index);

export const symbols = (page) =>
  page.locator("[data-cell]").evaluateAll((cells) => cells.map((cell) => cell.querySelector("b")?.textContent ?? "."));

export const digits = async (page) => (await symbols(page)).join("");

export const inAddress = (page) => page.url().split("#v1=")[1].replaceAll("0", ".");

export async function openPuzzle(page, puzzle = EASY) {
  await page.goto(`./#v1=${puzzle.replaceAll(".", "0")}`);
  await expect(page.getByRole("gridcell")).toHaveCount(puzzle.length);
}

export async function paste(page, text) {
  await press(page, "Paste");
  await page.getByRole("textbox").fill(text);
}

/** Writes a record, if one is given, and returns all that the store has. */
export const stored = (page, store, entry) =>
  page.evaluate(
    async ([name, entry]) => {
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const store = (await result(indexedDB.open("excover"))).transaction(name, "readwrite").objectStore(name);
      if (entry) store.put(entry.record, entry.id);
      const all = await result(store.getAll());
      await new Promise((resolve) => (store.transaction.oncomplete = resolve));
      return all;
    },
    [store, entry],
  );
