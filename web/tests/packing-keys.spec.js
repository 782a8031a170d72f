// The Packing page with BurrTools files, further grids and rules, the best packing, and cards.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { countPackings, readPacking } from "excover";

import { choose, expectCount, openCalendar, openCells, pieces, tile } from "./packing.js";
import { CHROMIUM_ONLY } from "./settings.ts";
import { allowClipboard, button, downloaded, drop, expect, press, test } from "./site.ts";

const verdict = (page) => page.locator("#verdict");

async function open(page, title, toml) {
  await drop(page, `${title}.toml`, toml);
  await expect(page.getByLabel("Title")).toHaveValue(title);
}

/** All that a puzzle says, whichever way it is written. */
async function meaning(toml) {
  const { data, pieces, ...layout } = await readPacking(toml);
  const kept = ["holes", "matches", "open", "tell_apart", "rotations_only", "partial_mirrors", "goal"];
  const keys = Object.fromEntries(kept.map((name) => [name, data[name]]));
  const sorted = pieces.toSorted((one, other) => one.name.localeCompare(other.name));
  return { ...layout, ...keys, toml: "", pieces: sorted, count: await countPackings(toml) };
}

const DOMINOES = `set = { name = "dominoes", count = "any" }`;
const ANY_CELLS = `pieces.A = { shape = "#", count = "any" }`;
const PUZZLES = {
  colors: `box = [2, 3]\ncolors = "r#b/###"\nmatches = { r = "rb" }\npieces.A = { shape = "##", colors = "r#", count = 3 }`,
  wrap: `board = "###./###."\nwrap = ["columns", "rows"]\n${DOMINOES}\npieces.Spare = { shape = "#", count = 0 }`,
  turning: `box = [2, 4]\npieces.L = { shape = "###/#..", rotations = false }\npieces.J = "###/..#"`,
  costs: `box = [1, 3]\ngoal = "least-cost"\ntell_apart = true\nrotations_only = true\npartial_mirrors = true\nfixed = "A"
    pieces = { A = { shape = "#", cost = 1.25 }, B = { shape = "#", count = 2, cost = 3 } }`,
  holes: `grid = "triangular"\nboard = "v^v^"\nholes = 2\npieces.A = "^v"`,
  labels: `grid = "hexagonal"\nboard = "# ? #/ # #"\nlabels = "one two #/four five"\nopen = "two"\ncolors = "# r #/ # #"\n${ANY_CELLS}`,
  prisms: `grid = "prisms"\nbox = [2, 1, 2]\npieces.A = { shape = "^v", count = 4 }`,
  spheres: `grid = "spheres"\nboard = "##/##|#"\npieces = { A = "##/#.", B = "##" }`,
  rhombic: `grid = "rhombic"\nbox = [1, 1, 1]\npieces.A = { shape = "./..#", count = "any" }`,
  large: `box = [1, 120]\nfixed = "AA"\n${DOMINOES}`,
};

test.beforeEach(({ page }) => openCalendar(page));

test("no key of a file is lost or changed, in the editor or in the library's picture", async ({ page }) => {
  for (const [title, toml] of Object.entries(PUZZLES)) {
    await open(page, title, toml);
    await expect(page.locator("#picture svg"), title).toHaveCount(["rhombic", "large"].includes(title) ? 1 : 0);
    expect(await meaning(await downloaded(page, "TOML")), title).toEqual(await meaning(toml));
  }
  await page.reload();
  await expect(page.locator("#guide")).toContainText("edited here");
  await expectCount(page, 1);
  await expect(page.locator("[label=Yours] option")).toHaveCount(Object.keys(PUZZLES).length);
});

test("a BurrTools file offers its problems, and one of them survives a link and a reload", async ({
  page,
  context,
}) => {
  await allowClipboard(context);
  const problem = page.getByLabel("Problem of the file");
  await drop(page, "bars.xmpuzzle", gzipSync(readFileSync("package/test/files/bars.xml")));
  await expect(page.getByLabel("Title")).toHaveValue("bars, Cube");
  await expectCount(page, 2);
  await problem.selectOption("3");
  await expect(page.locator("#notices")).toContainText("the problem has no result");
  await expect(problem).toHaveValue("1");
  await problem.selectOption("2");
  await expect(page.getByLabel("Title")).toHaveValue("bars, problem 2");
  await press(page, "Link");
  await expect(page.locator("#notices")).toContainText("copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate((link) => (location.href = link.slice(0, -9)), link);
  await expect(page.locator("#notices")).toContainText("This link can't be opened: it is damaged");
  await choose(page, "preset soma");
  await expect(problem).toBeHidden();
  await page.evaluate((link) => (location.href = link), link);
  await expect(page.locator("[label=Yours] option")).toHaveCount(3);
  await page.reload();
  await expect(page.locator("#origin")).toContainText("does not test whether they come apart");
  await page.getByLabel("Symmetric solutions count once").uncheck();
  await expectCount(page, 3);
});

test("a calendar with its own labels and weekdays takes the date picker", async ({ page }) => {
  const months = "jan feb mrt apr mei jun jul aug sep okt nov dec".split(" ");
  const days = Array.from({ length: 31 }, (_, day) => day + 1).join(" ");
  const labels = `${months.join(" ")}/${days}/Mon Tue Wed Thu Fri Sat Sun`;
  await open(page, "week", `labels = "${labels}"\nmonths = ${JSON.stringify(months)}\ndate = 2026-10-06\n${ANY_CELLS}`);
  await expect(openCells(page)).toHaveText(["okt", "6", "Tue"]);
  await page.getByLabel("Day to leave open").fill("2027-05-01");
  await expect(openCells(page)).toHaveText(["mei", "1", "Sat"]);
  await expect(page.locator("#board .must")).toHaveCount(47);
  await expectCount(page, 1);
});

test("rules, colours and goals are set on the page", async ({ page }) => {
  await open(page, "ring", `box = [2, 3]\npieces.A = { shape = "##", count = "any" }`);
  await page.getByText("More rules").click();
  await page.getByLabel("The right edge joins the left").check();
  await expectCount(page, 4);
  await page.getByLabel("Pieces may be rotated").uncheck();
  await press(page, "Count");
  await expect(verdict(page)).toHaveText(/^No solution/);
  await page.getByText("Best packing").click();
  await press(page, "Best");
  await expect(verdict(page)).toContainText("Allow empty cells and spare pieces");
  await page.getByLabel("Allow empty cells and spare pieces").check();
  await press(page, "Best");
  await expect(verdict(page)).toHaveText("The best packing covers 4 cells. It is proved to be the best.");
  await expect(pieces(page)).toHaveCount(2);

  await press(page, "A ×any", "Edit");
  await page.getByText("Colours, turning and cost").click();
  await page.getByRole("combobox", { name: "May be rotated" }).selectOption("Yes");
  await page.getByLabel("Draw in colour").selectOption("r");
  await tile(page, 0, "#piece-cells").click();
  await press(page, "Keep", "Draw board");
  await page.locator("#color").selectOption("b");
  await tile(page, 0).click();
  await press(page, "Place pieces");
  await expect(page.locator("#board .badge")).toHaveText(["b"]);
  // Each of the 4 tilings has two dominoes that can lie either way round.
  await expectCount(page, 16);
});

test("a card is played and a sheet is printed", CHROMIUM_ONLY, async ({ page }) => {
  await page.getByText("Challenge cards").click();
  await press(page, "Play one");
  await expect(verdict(page)).toHaveText(/^Easy, \d pieces to place/);
  const given = await pieces(page).count();
  await expectCount(page, 1);
  await press(page, "Hint");
  await expect(pieces(page)).toHaveCount(given + 1);
  await press(page, "Clear");
  await expect(pieces(page)).toHaveCount(given);
  await page.evaluate(() => (window.print = () => {}));
  await press(page, "Print six");
  await page.emulateMedia({ media: "print" });
  await expect(page.locator("#sheet").getByText("No. 6")).toHaveCount(2);
  await expect(button(page, "Solve")).toBeHidden();
});
