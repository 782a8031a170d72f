// What the tests of the Packing page share.

import { expect, press } from "./site.ts";

export const menu = (page) => page.getByLabel("Puzzle", { exact: true });
export const tile = (page, index, surface = "#board") => page.locator(`${surface} [data-cell="${index}"]`);
export const pieces = (page) => page.locator("#board .piece");
export const openCells = (page) => page.locator("#board .open");

/** Opens the page on the 6th of October. */
export async function openCalendar(page) {
  await page.clock.setFixedTime(new Date(2026, 9, 6, 12));
  await page.goto("packing.html");
  await expect(openCells(page)).toHaveText(["Oct", "6"]);
}

/** Opens an entry of the menu. Playwright would report a change even for the open one, which no browser does. */
export async function choose(page, entry) {
  if (await page.evaluate((entry) => history.state === entry, entry)) return;
  await menu(page).selectOption(entry);
  await page.waitForFunction((entry) => history.state === entry, entry);
}

export async function expectCount(page, count) {
  await press(page, "Count");
  await expect(page.locator("#verdict")).toHaveText(new RegExp(`^${count.toLocaleString("en")} `));
}
