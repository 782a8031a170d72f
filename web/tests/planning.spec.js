// The Problem page as a planner uses it.

import { endlessCover, example, workbook } from "../package/test/problems.js";
import { allowClipboard, button, downloaded, drop, expect, press, test } from "./site.ts";

const verdict = (page) => page.locator("#verdict");
const rule = (page, number) => page.getByRole("group", { name: `Rule ${number}` });
const rows = (page) => page.locator("#options tbody tr");

async function solveFor(page, cost) {
  await press(page, "Solve");
  await expect(verdict(page)).toContainText(`solution costs ${cost}. It is proved`);
}

test.beforeEach(({ page }) => page.goto("problem.html"));

test("a table with costs gives its cheapest solution, to copy or save", async ({ page, context }) => {
  await allowClipboard(context);
  await drop(page, "roster-excel.csv", example("roster-excel.csv"));
  await expect(page.locator("#file")).toHaveText("roster-excel.csv");
  await solveFor(page, "18.7");
  await expect(page.locator("#figures dd")).toHaveText(["18.7", "18.7", "0%"]);
  await expect(page.locator("#options th")).toHaveText(["Option", "Name", "Cost", "Items"]);
  await expect(rows(page)).toHaveCount(7);
  expect(await downloaded(page, "Save as CSV")).toMatch(/^"solution","option","name".*\n(1,\d+,"\w+ on .*\n){7}$/);
  await press(page, "Copy");
  await expect(page.locator("#notices")).toContainText("copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^"option"\t"name".*\n(\d+\t.*\n){7}$/);

  await page.getByLabel("Which solution").selectOption("Dearest");
  await press(page, "Solve");
  await expect(verdict(page)).toContainText(/The dearest solution costs (?!18\.7)/);
});

test("a long search shows the best solution so far, and keeps it when it is stopped", async ({ page }) => {
  await drop(page, "cover.json", JSON.stringify(endlessCover()));
  await expect(page.locator("#summary")).toContainText("400 items");
  await press(page, "Solve");
  await expect(page.locator("#page")).toHaveText("Best so far");
  await expect(page.locator("#figures dt")).toHaveText(["Cost", "None below", "Gap"]);
  await press(page, "Stop");
  await expect(verdict(page)).toHaveText(/^Stopped\. The best solution found costs \d+\. None is better than .*%\.$/);
  const { cost, options } = JSON.parse(await downloaded(page, "Save as JSON"));
  await expect(verdict(page)).toContainText(`costs ${cost}.`);
  await expect(rows(page)).toHaveCount(options.length);
});

test("a problem without a solution gets a reason, whatever is asked", async ({ page }) => {
  for (const [goal, name] of [
    ["Any solution", "Solve"],
    ["Fewest options", "Solve"],
    ["Any solution", "Count"],
  ]) {
    await page.getByRole("textbox", { name: "The problem" }).fill(String(example("short-staffed.dlx")));
    await page.getByLabel("Which solution").selectOption(goal);
    await press(page, name);
    await expect(verdict(page)).toContainText(
      "No solution: mon, tue and wed can't all be covered: each needs ann or bob.",
    );
  }
});

test("a list gets rules that can be changed, and they survive a reload and a newer file", async ({ page }) => {
  await drop(page, "list.csv", "Person,Day,Hours,Cost\nIda,Mon,8,3\nIda,Tue,6,1\nOla,Mon,8,2\nOla,Tue,8,5\n");
  await expect(rule(page, 2).getByLabel("For each").first()).toHaveValue("Day");
  await solveFor(page, 3);
  await expect(rows(page)).toHaveText(["2IdaTue61", "3OlaMon82"]);

  for (const bound of ["At least", "At most"]) await rule(page, 2).getByLabel(bound).fill("2");
  await rule(page, 1).getByText("Sums, prices and pairs").click();
  await rule(page, 1).getByLabel("Add up").selectOption("Hours");
  await rule(page, 1).getByLabel("At most").fill("14,5");
  await expect(page.locator("#remarks")).toContainText("Rule 1: 14,5 is no number");
  await rule(page, 1).getByLabel("At most").fill("0");
  await expect(page.locator("#remarks")).toContainText(/Rule 1: the lower bound 1 exceeds/);
  await rule(page, 1).getByLabel("At most").fill("14");
  await press(page, "Solve");
  await expect(verdict(page)).toContainText(/^No solution: .*Ola/);

  await rule(page, 2).getByText("Sums, prices and pairs").click();
  await rule(page, 2).getByLabel("Price per too few").fill("10");
  await page.reload();
  await solveFor(page, 16);
  await expect(page.locator("#misses li")).toHaveText(/^Tue has 1 and needs 2/);
  await press(page, "Remove rule 1");
  await solveFor(page, 11);
  await drop(page, "newer.csv", "Person,Day,Hours,Cost\nIda,Mon,8,3\nIda,Tue,6,1\nOla,Mon,8,2\nOla,Tue,8,6\n");
  await expect(page.locator("#notices")).toContainText("rules of the earlier list were kept");
  await solveFor(page, 12);
  await page.getByLabel("Layout").selectOption("Item columns");
  await expect(page.locator("#remarks")).toContainText("one rule each for “Person” and “Day”, under “Layout: A list”");
});

test("pasted cells with several values are offered as a list, and split", async ({ page }) => {
  const routes = "Route\tPrice\tStops\nr1\t5\ta, b\nr2\t4\tc, d\nr3\t3\ta, d\nr4\t7\tb, c";
  await page.getByRole("textbox", { name: "The problem" }).fill(routes);
  await press(page, "It looks like TSV: read it as that");
  await expect(rule(page, 1).getByRole("checkbox")).toBeChecked();
  await expect(page.getByLabel("Cost column")).toHaveValue("Price");
  await solveFor(page, 9);
});

for (const format of ["xlsx", "ods"]) {
  test(`an .${format} file has a choice of sheets, and one may hold the bounds`, async ({ page }) => {
    await drop(page, `sample.${format}`, workbook(format));
    await expect(page.locator("#sheet option")).toHaveText(["Shifts", "People"]);
    await solveFor(page, "3.125");
    await press(page, "Remove rule 1");
    await page.getByLabel("Bounds from a table").selectOption("The sheet People");
    await expect(button(page, `Remove People in sample.${format}`)).toBeVisible();
    await solveFor(page, "4.125");
    await page.locator("#sheet").selectOption("People");
    await expect(page.getByRole("textbox", { name: "The problem" })).toHaveValue(/^Person\tMax\nZoë\t2/);
    await press(page, "Undo");
    await page.reload();
    await solveFor(page, "4.125");
  });
}

test("bounds may come from a file, whose errors name it", async ({ page }) => {
  await page.getByLabel("Load an example").selectOption("A list of shifts");
  const menu = page.getByLabel("Bounds from a table");
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), menu.press("a")]);
  await picker.setFiles({ name: "days.csv", mimeType: "text/csv", buffer: Buffer.from("Day,min\nMon,few") });
  await expect(page.locator("#remarks")).toContainText("Error in days.csv, line 2");
  await press(page, "Remove days.csv", "Solve");
  await expect(verdict(page)).toContainText("proved");
});

test("an option that is taken several times has one row, which says how often", async ({ page }) => {
  await page.getByRole("textbox", { name: "The problem" }).fill("6|seats\nseats:2 |*");
  await press(page, "Solve");
  await expect(page.locator("#options th").last()).toHaveText("Times");
  await expect(page.locator("#options td").last()).toHaveText("3");
});
