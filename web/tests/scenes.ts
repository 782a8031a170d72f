// Each page in the middle of being used.

import type { Page } from "@playwright/test";

import { expect, press } from "./site.ts";

export const SCENES: Record<string, (page: Page) => Promise<void>> = {
  async sudoku(page) {
    await page.goto("./#v1=100000569492056108056109240009640801064010000218035604040500016905061402621000005");
    await page.locator("[data-cell]").first().waitFor();
    await press(page, "Hint");
    await expect(page.locator(".advice")).toBeVisible();
  },
  async packing(page) {
    await page.goto("packing.html");
    await page.getByLabel("Day to leave open").fill("2026-10-06");
    await expect(page.locator("#board .open")).toHaveText(["Oct", "6"]);
    await press(page, "Solve", "Count");
    await expect(page.locator("#page")).toHaveText(/of/);
  },
  async board(page) {
    await page.goto("board.html");
    await expect(page.locator("#caption")).toContainText("7 items");
    await page.getByLabel("Step", { exact: true }).fill("67");
    await page.getByRole("heading", { name: "Links" }).click();
  },
  async problem(page) {
    await page.goto("problem.html");
    await page.getByLabel("Load an example").selectOption("Bounds and colours");
    await press(page, "Solve", "Count");
    await expect(page.locator("#verdict")).toHaveText(/solution/);
    await expect(page.locator("#solution")).toBeVisible();
  },
  async list(page) {
    await page.goto("problem.html");
    await page.getByLabel("Load an example").selectOption("A list of shifts");
    await press(page, "Solve");
    await expect(page.locator("#misses")).toBeVisible();
  },
};
