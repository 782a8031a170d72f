import { packingProblem } from "excover";

import { downloaded, drop, expect, press, test } from "./site.ts";

const field = (page) => page.getByRole("textbox");

test.beforeEach(({ page }) => page.goto("problem.html"));

test("a problem is solved, counted and saved", async ({ page }) => {
  await press(page, "Solve", "Count");
  await expect(page.locator("#options li")).toHaveText(["c e", "a d f", "b g"]);
  await expect(page.locator("#page")).toHaveText("Solution 1 of 1");
  expect(JSON.parse(await downloaded(page, "Save this solution")).options).toEqual([1, 4, 5]);
  await field(page).fill("a b\na");
  await page.reload();
  await press(page, "Solve");
  await expect(page.locator("#verdict")).toHaveText("No solution: there are too few options for b.");
});

test("an error is shown at its line, and names stay text", async ({ page }) => {
  await field(page).fill("a b\na\nb <img>\n");
  await expect(page.locator(".remark mark")).toHaveText("<img>");
  await expect(page.locator(".remark p code").first()).toHaveText("<img>");
  await expect(page.locator(".remark")).not.toContainText("`");
  await press(page, "Error in line 3, column 3");
  expect(await field(page).evaluate((text) => text.value.slice(text.selectionStart, text.selectionEnd))).toBe(
    "b <img>",
  );
});

test("text in another format than the menu's is offered in its own", async ({ page }) => {
  for (const [text, format] of [
    ["option,a,b\nboth,1,1\nleft,1,\nright,,1", "CSV"],
    ["a b\na b\na\nb", "DLX"],
    ["1 1\n1 0\n0 1", "Matrix"],
  ]) {
    await field(page).fill(text);
    await press(page, `It makes sense as ${format}: read it as that`, "Count");
    await expect(page.locator("#verdict")).toHaveText(/^2 solutions/);
  }
});

test("dropped files are read by their extension, in UTF-8 or UTF-16", async ({ page }) => {
  const table = "\ufeffoption;é;b\r\nboth;1;1\r\nleft;1;\r\nright;;1\r\n";
  for (const [name, contents, count] of [
    ["a.CSV", table, "2"],
    ["b.json", `{"primary": ["a"], "options": [["a"], ["a"], ["a"]]}`, "3"],
    ["c.tsv", Buffer.from(table.replaceAll(";", "\t"), "utf16le"), "2"],
    ["long.dlx", `a\n${"a\n".repeat(100_000)}`, "100,000"],
  ]) {
    await drop(page, name, contents);
    await expect(page.locator("#verdict")).toBeEmpty();
    await press(page, "Count");
    await expect(page.locator("#verdict")).toHaveText(new RegExp(`^${count} solutions`));
  }
  await drop(page, "old.dlx", Buffer.from("é\né", "latin1"));
  await expect(page.locator("#notices")).toContainText("not UTF-8");
});

test("a worker that crashes is restarted, and the user is told", async ({ page }) => {
  await drop(page, "long.dlx", await packingProblem({ box: [10, 12], set: { name: "pentominoes", count: 2 } }));
  await expect(page.locator("#summary")).toContainText("132 items");
  const [worker] = await Promise.all([page.waitForEvent("worker"), press(page, "Count")]);
  await expect(page.locator(".activity")).toContainText("nodes");
  await worker.evaluate(() => void setTimeout(() => reportError(new Error("out of memory"))));
  await expect(page.locator("#notices")).toContainText(/crashed.*out of memory.*restarted/);
  await expect(page.locator(".activity")).toHaveCount(0);
  await page.getByLabel("Load an example").selectOption("Seven items");
  await press(page, "Count");
  await expect(page.locator("#verdict")).toHaveText(/^1 solution/);
});
