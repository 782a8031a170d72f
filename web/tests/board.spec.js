import { trace, traceMatrix } from "excover";

import { Dance } from "../src/board/dance.ts";
import { abbreviate } from "../src/board/names.ts";
import { expect, press, test } from "./site.ts";

const links = (page) => page.locator("#matrix .arrow").evaluateAll((all) => all.map((one) => one.getAttribute("d")));

test("replayed links agree with the engine at each choice, and come back exactly", async () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 150; round++) {
    const primary = [0, 1, 2, 3].map((name) => ({ name, min: below(3), max: 2 }));
    if (round % 2) primary.forEach((item) => Object.assign(item, { min: 1, max: 1 }));
    const option = () => ({ items: [...new Set([below(4), below(4)])], colors: below(2) ? { x: below(2) } : {} });
    const problem = { primary, secondary: ["x"], options: Array.from({ length: 8 }, option) };
    if (round >= 100 && round % 2 === 0) {
      problem.options.splice(4, 4, ...[1, 2].map((repeats) => ({ amounts: { [below(4)]: 1 + below(2) }, repeats })));
    }
    const steps = [];
    for await (const step of trace(problem)) steps.push(step);
    const dance = new Dance(await traceMatrix(problem), steps, true);
    const state = () => JSON.stringify([dance.nodes, dance.heads, dance.taken]);
    const states = [state()];
    const misses = dance.steps.filter((step, index) => {
      dance.seek(index + 1);
      states.push(state());
      return step.kind === "choose" && dance.heads[step.item].size !== step.count;
    });
    expect([misses, state(), dance.tally.unlinks]).toEqual([[], states[0], dance.tally.relinks]);
    expect(states.findLastIndex((earlier, position) => (dance.seek(position), state() !== earlier))).toBe(-1);
  }
});

test("names that are shortened still differ", () => {
  expect(abbreviate(["monday", "tuesday", "wed"], 4)).toEqual(["mon…", "tue…", "wed"]);
  expect(abbreviate(["monday_am", "monday_pm"], 4)).toEqual(["m…am", "m…pm"]);
  expect(abbreviate(["room_1_am", "room_2_am"], 4)).toEqual(["ro#1", "ro#2"]);
});

test.describe("the page", () => {
  async function watch(page, text) {
    await press(page, "Paste");
    await page.getByRole("textbox").fill(text);
    await press(page, "Watch");
  }

  test.beforeEach(async ({ page }) => {
    await page.goto("board.html");
    await expect(page.locator("#caption")).toContainText("7 items and 6 options");
  });

  test("a removed node keeps its links, and going back restores the picture", async ({ page }) => {
    const before = await links(page);
    for (const words of [
      /Choose a, which has 2/,
      /Unlink a from the open/,
      /Cover a/,
      /Unlink option 2 from the list of d/,
    ]) {
      await page.keyboard.press("ArrowRight");
      await expect(page.locator("#caption")).toHaveText(words);
    }
    await expect(page.locator(".node.out")).toHaveCount(1);
    await expect(page.locator(".arrow.used")).toHaveCount(2);
    await expect(page.locator(".arrow.changed")).toHaveCount(2);
    await press(page, "Next choice");
    await expect(page.locator("#taken")).toHaveText("2a d g");
    await press(page, "Next choice", "Next choice");
    await expect(page.locator("#caption")).toContainText("Dead end: e");
    await press(page, "Back a step", "Back a choice", "To the start");
    expect(await links(page)).toEqual(before);
  });

  test("amounts stand beside their nodes, and an option with repeats has a row for each digit", async ({ page }) => {
    await watch(page, "6|seats\nseats:2 |*3\nseats:3 |*2");
    await expect(page.locator("#matrix .number").nth(1)).toHaveText("1×2");
    await expect(page.locator("#matrix .color")).toContainText(["2", "4", "3"]);
    await page.keyboard.press("End");
    await expect(page.locator("#caption")).toContainText("Done, with 2 solutions");
    await expect(page.locator(".node.out")).toHaveCount(0);
  });

  test("playing ends with as many relinks as unlinks, and every solution in the tree", async ({ page }) => {
    for (const [example, solutions] of Object.entries({
      "Seven items": 1,
      "Three polyominoes": 2,
      "Dominoes on 3×4": 11,
    })) {
      await page.getByLabel("Problem", { exact: true }).selectOption(example);
      await expect(page.locator("#place")).toHaveText(/^0 of/);
      const before = await links(page);
      await page.getByLabel("Speed").fill("24");
      await page.keyboard.press("Space");
      await expect(page.locator("#caption")).toHaveText(/Done.*After ([\d,]+) unlinks and \1 relinks/);
      await expect(page.locator("#tree .solution")).toHaveCount(solutions);
      expect(await links(page)).toEqual(before);
    }
    await page.locator("#tree .solution").getByText("✓").first().click();
    await expect(page.locator("#cells .painted")).toHaveCount(6);
    await expect(page.locator("#tree g")).toHaveCount(7);
    await expect(page.locator("#tree .path")).toHaveCount(7);
  });

  test("a pasted problem is watched, or refused with the reason", async ({ page }) => {
    await press(page, "Paste");
    for (const [text, reason] of [
      ["a b\na\nc", /Line 3/],
      [`a\n${"a\n".repeat(700)}`, /up to 600/],
      ["a | x\na\nx", /option 2 has no primary/i],
    ]) {
      await page.getByRole("textbox").fill(text);
      await press(page, "Watch");
      await expect(page.getByRole("alert")).toHaveText(reason);
    }
    await page.getByRole("textbox").fill("0:2|<b>\n<b>\n<b>\n<b>");
    await press(page, "Watch");
    await expect(page.locator("#items")).toHaveText("<b>");
    await page.reload();
    await expect(page.locator("#items")).toHaveText("<b>");
    await page.keyboard.press("End");
    await expect(page.locator("#tree .solution")).toHaveCount(7);
  });

  test("the right arrow steps after a click on the tree, the matrix or the menu", async ({ page }) => {
    const menu = page.getByLabel("Problem", { exact: true });
    for (const [step, use] of [
      [2, () => page.locator("#tree g").click()],
      [3, () => page.locator("#matrix").click()],
      [4, () => menu.focus()],
    ]) {
      await use();
      await page.keyboard.press("ArrowRight");
      await expect(page.locator("#place")).toHaveText(new RegExp(`^${step} of`));
    }
    await expect(menu).toHaveValue("Seven items");
  });

  test("captions say what is yet to be unlinked, and tell of the last relink", async ({ page }) => {
    await page.getByLabel("Step", { exact: true }).fill("3");
    await expect(page.locator("#caption")).toHaveText(/^Cover a: .* are to be unlinked/);
    await page.getByLabel("Step", { exact: true }).press("End");
    await expect(page.locator("#caption")).toHaveText(/^Relink a among the open items.* Done, with 1 solution/);
  });

  test("heads with long names differ, and hold their names", async ({ page }) => {
    await watch(page, "monday_am monday_pm wednesday_early wednesday_late\nmonday_am monday_pm");
    const names = page.locator(".head text:not(.size)");
    await expect(names).toHaveText(["monday_am", "monday_pm", "wedn…early", "wedn…_late"]);
    const fits = (all) => all.map((name) => name.getBBox().width <= name.previousSibling.getBBox().width);
    expect(await names.evaluateAll(fits)).toEqual([true, true, true, true]);
  });

  test("a draft outlives its dialog and another example, and its error does not", async ({ page }) => {
    await watch(page, "a b\nc");
    await expect(page.getByRole("alert")).toHaveText(/Line 2/);
    await press(page, "Close");
    await page.getByLabel("Problem", { exact: true }).selectOption("Colours");
    await expect(page.locator("#caption")).toContainText("4 items");
    await press(page, "Paste");
    await expect(page.getByRole("textbox")).toHaveValue("a b\nc");
    await expect(page.locator("#paste-verdict")).toBeEmpty();
  });

  test("a matrix of zeros and ones plays, and its own faults are named", async ({ page }) => {
    for (const [text, size] of [
      ["1 1 0\n0 0 1\n1 0 1\n0 1 0", "3 items and 4 options"],
      ["1 0\n0 1", "2 items and 2 options"],
      ["100\n010", "3 items and 2 options"],
    ]) {
      await watch(page, text);
      await expect(page.locator("#caption")).toContainText(size);
      await expect(page.locator("#notices")).toContainText("format Matrix");
    }
    await watch(page, "1 1 0\n0 0 1\n1 0");
    await expect(page.getByRole("alert")).toHaveText(/^Line 3/);
    await expect(page.getByRole("alert")).not.toContainText("format");
  });
});
