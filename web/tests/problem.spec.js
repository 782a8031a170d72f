import { packingProblem } from "excover";

import { CHROMIUM_ONLY } from "./settings.ts";
import { downloaded, drop, expect, press, test } from "./site.ts";

const field = (page) => page.getByRole("textbox", { name: "The problem" });
const selection = (page) => field(page).evaluate((text) => text.value.slice(text.selectionStart, text.selectionEnd));
const remarks = (page) => page.locator("#remarks");

test.beforeEach(({ page }) => page.goto("problem.html"));

test("a problem is solved, counted and saved", async ({ page }) => {
  await press(page, "Solve", "Count");
  await expect(page.locator("#options td:last-child")).toHaveText(["c, e", "a, d, f", "b, g"]);
  await expect(page.locator("#page")).toHaveText("Solution 1 of 1");
  expect(JSON.parse(await downloaded(page, "Save as JSON")).options).toEqual([1, 4, 5]);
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
  expect(await selection(page)).toBe("b <img>");
});

test("text in another format than the menu's is offered in its own", async ({ page }) => {
  for (const [text, format] of [
    ["option,a,b\nboth,1,1\nleft,1,\nright,,1", "CSV"],
    ["a b\na b\na\nb", "DLX"],
    ["1 1\n1 0\n0 1", "Matrix"],
    ["option\tcost\ta\tb\nboth\t\t1\t1\nleft\t2\t1\t\nright\t3\t\t1", "TSV"],
  ]) {
    await field(page).fill(text);
    await press(page, `It looks like ${format}: read it as that`, "Count");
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
});

test("a worker that crashes is restarted, and the user is told", CHROMIUM_ONLY, async ({ page }) => {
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

test("pasted cells are offered as a table even if the table has faults", async ({ page }) => {
  for (const [text, fault] of [
    ["option\ta\tb\nmin\t2\t1\nleft\t1\t\nright\t1\t", /^No solution: there are too few options for b/],
    ["option\tcost\ta\nfirst\t1.200\t1\nsecond\t900\t1", /Decimal mark/],
  ]) {
    await page.getByLabel("Format").selectOption("DLX");
    await field(page).fill(text);
    await press(page, "It looks like TSV: read it as that", "Solve");
    await expect(page.getByText(fault).and(page.locator("p"))).toBeVisible();
  }
});

test("what a table leaves open is settled with controls, which its messages name", async ({ page }) => {
  const cost = page.locator("#figures dd").first();
  await drop(page, "prices.csv", "option;cost;a;b\nfirst;1.200;x;\nsecond;;;x\nthird;900;x;x\n");
  await expect(remarks(page)).toContainText(/“Decimal mark: Point” reads it as 1\.2.*“Decimal mark: Comma” as 1200/);
  await page.getByLabel("Decimal mark").selectOption("Comma");
  await press(page, "Solve");
  await expect(remarks(page)).toContainText("“Empty cost: 0”");
  await page.getByLabel("Empty cost").fill("much");
  await expect(remarks(page)).toContainText("“Empty cost”");
  await page.getByLabel("Empty cost").fill("5");
  await page.reload();
  await page.getByLabel("Which solution").selectOption("Dearest");
  await press(page, "Solve");
  await expect(cost).toHaveText("1205");

  await drop(page, "numbered.csv", "1,0\n1,0\n0,1\n");
  await expect(page.getByLabel("Decimal mark")).toHaveValue("");
  await expect(remarks(page)).toContainText(/“Header row: Yes”.*“Format: Matrix”/);
  await page.getByLabel("Header row").selectOption("Yes");
  await expect(page.locator("#summary")).toHaveText("2 items, 2 options");
});

test("a file that is not UTF-8 is read in the encoding that is chosen", async ({ page }) => {
  for (const [name, text] of Object.entries({ "old.csv": "option,a\nZoë,1", "old.dlx": "Zoë\nZoë" })) {
    await drop(page, name, Buffer.from(text, "latin1"));
    await expect(remarks(page)).toContainText(/not UTF-8.*“Encoding: Western \(Windows\)”/);
    await page.getByLabel("Encoding").selectOption("Western (Windows)");
    await press(page, "Solve");
    await expect(page.locator("#options")).toContainText("Zoë");
  }
});

test("a file takes the place of the example and its result, even if it is refused", async ({ page }) => {
  await page.getByLabel("Load an example").selectOption("Bounds and colours");
  await press(page, "Solve");
  await expect(page.locator("#solution")).toBeVisible();
  await drop(page, "book.xlsx", Buffer.from("PK\x03\x04\0\xff[Content_Types].xml", "latin1"));
  await expect(remarks(page)).toContainText(/Error in book\.xlsx.*workbook/);
  await expect(page.locator("#solution")).toBeHidden();
  await expect(page.locator("#file")).toHaveText("book.xlsx");
  await expect(page.getByLabel("Load an example")).toHaveValue("Examples");
});

test("a long file survives a reload, shows the line of its error, and can be cleared", async ({ page }) => {
  const lines = Array.from({ length: 6000 }, (_, index) => (index === 2999 ? "wrong" : "an_item_with_a_long_name"));
  await drop(page, "long.dlx", lines.join("\r\n"));
  await expect(page.locator("#file")).toHaveText("long.dlx");
  await page.reload();
  await press(page, "Error in line 3000, column 1");
  expect(await selection(page)).toBe("wrong");
  await expect(page.locator("#numbers")).toHaveText(/^2997\s/);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Delete");
  await expect(field(page)).toHaveValue("");
  await press(page, "Undo");
  await expect(page.locator("#file")).toHaveText("long.dlx");
  await press(page, "Clear");
  await expect(field(page)).toBeEditable();
  await expect(remarks(page)).toBeEmpty();
});

test("a file that is too long to keep through a reload is asked for again", async ({ page }) => {
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open")]);
  await picker.setFiles({
    name: "huge.dlx",
    mimeType: "text/plain",
    buffer: Buffer.from(`| ${"-".repeat(6e6)}\na\na`),
  });
  await expect(page.locator("#summary")).toHaveText("1 item, 1 option");
  await page.reload();
  await expect(remarks(page)).toContainText(/huge\.dlx.*open or paste it again/);
});

test("a count of over a hundred digits wraps", async ({ page }) => {
  const items = Array.from({ length: 400 }, (_, index) => `i${index}`);
  await drop(page, "many.dlx", [items.join(" "), ...items, ...items].join("\n"));
  await expect(page.locator("#summary")).toContainText("400 items");
  await press(page, "Count");
  await expect(page.locator("#verdict")).toContainText((2n ** 400n).toLocaleString("en"));
  await press(page, "Solve");
  await expect(page.locator("#page")).toHaveText(/^Solution 1 of/);
  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
});
