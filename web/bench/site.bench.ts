// How the site keeps up: its size, the time to handle an input, and what an idle game allocates.

import { brotliCompressSync, gzipSync } from "node:zlib";

import type { Page } from "@playwright/test";
import { packingProblem } from "excover";

import { drop, expect, press, test } from "../tests/site.ts";
import { siteSize } from "../tests/size.ts";
import { report } from "./report.ts";

declare const times: number[];

const ENDLESS = 'box = [10, 12]\nset = { name = "pentominoes", count = 2 }';

/** Times each of these keys from before its first listener until the page is laid out after its `last` event. */
async function timeKeys(what: string, page: Page, keys: string[], last = "keydown"): Promise<void> {
  await page.evaluate((last) => {
    let started = 0;
    Object.assign(globalThis, { times: [] });
    addEventListener("keydown", () => (started = performance.now()), { capture: true });
    addEventListener(last, () => document.body.offsetHeight && times.push(performance.now() - started));
  }, last);
  for (let index = 0; index < 100; index++) await page.keyboard.press(keys[index % keys.length], { delay: 25 });
  report(what, await page.evaluate(() => times));
}

test("size", () => {
  console.log(`Brotli: ${siteSize(brotliCompressSync)} bytes, gzip: ${siteSize(gzipSync)} bytes`);
});

test("inputs", async ({ page, context }) => {
  await page.goto("packing.html");
  await page.locator("#tray button").first().waitFor();
  await drop(page, "endless.toml", ENDLESS);
  await expect(page.locator("#tray button")).toHaveCount(12);
  await press(page, "Count");
  await page.locator("#tray button").nth(4).click();
  await page.getByRole("application").focus();
  await timeKeys("Packing, during its count", page, ["ArrowRight", "r", "ArrowDown", "ArrowLeft", "ArrowUp"]);

  // That count goes on in its tab.
  const other = await context.newPage();
  await other.goto("./");
  await other.locator("[data-cell]").first().click();
  await press(other, "All marks");
  await timeKeys("Sudoku", other, ["ArrowRight", "5", "z", "ArrowDown", "3"]);
  await other.goto("board.html");
  await other.getByLabel("Problem", { exact: true }).selectOption("Three polyominoes");
  await other.locator("#cells").click();
  await timeKeys("Living Board", other, ["ArrowRight"]);
  await other.goto("problem.html");
  await drop(other, "long.dlx", await packingProblem({ box: [6, 10], set: "pentominoes" }));
  await expect(other.locator("#summary")).toContainText("72 items");
  await other.getByRole("textbox").click();
  await timeKeys("Problem", other, ["a", "Enter", "Backspace", "Backspace"], "input");
  await expect(page.locator(".activity")).toBeVisible();

  await page.reload();
  await page.getByLabel("Puzzle", { exact: true }).selectOption("preset pentominoes");
  await expect(page.locator("#board [data-cell]")).toHaveCount(60);
  await press(page, "Draw board");
  await page.getByRole("application").focus();
  await timeKeys("Packing, drawing", page, ["Enter", "Enter", "Enter", "ArrowRight"]);
});

test("an idle game", async ({ page, context }) => {
  const SECONDS = 15;
  await page.goto("./");
  await page.waitForTimeout(3000);
  const session = await context.newCDPSession(page);
  const garbage = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true };
  await session.send("HeapProfiler.startSampling", { samplingInterval: 1, ...garbage });
  await page.waitForTimeout(1000 * SECONDS);
  const { profile } = await session.send("HeapProfiler.stopSampling");
  console.log(`Idle: ${Math.round(profile.samples.reduce((sum, { size }) => sum + size, 0) / SECONDS)} bytes a second`);
});
