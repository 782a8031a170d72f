import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import {
  burrProblemNames,
  countPackings,
  drawPacking,
  generateCards,
  isBurrFile,
  optimizePacking,
  packings,
  readBurrProblem,
  readPacking,
  solvePacking,
} from "excover";

const BARS = readFileSync(new URL("files/bars.xml", import.meta.url), "utf8");
const PENTOMINOES = { box: [6, 10], set: "pentominoes" };

test("a BurrTools file is read from its bytes or its XML, and its problems are numbered from 1", async () => {
  const bytes = gzipSync(BARS);
  for (const file of [bytes, new Uint8Array(bytes).buffer, BARS]) {
    assert.equal(await isBurrFile(file), true);
    assert.deepEqual(await burrProblemNames(file), ["Cube", "", "Unfinished"]);
  }
  assert.equal(await isBurrFile("box = [1, 2]"), false);
  const { name, toml, notice } = await readBurrProblem(bytes);
  assert.deepEqual([name, await countPackings(toml), await countPackings(toml, { distinct: true })], ["Cube", 9n, 2n]);
  assert.match(notice, /come apart/);
  assert.equal(await countPackings((await readBurrProblem(bytes, 2)).toml), 3n);
});

test("a BurrTools file that can't be read is refused with the reason", async () => {
  const bytes = gzipSync(BARS);
  for (const [work, message] of [
    [() => readBurrProblem(bytes, 0), /no problem 0/],
    [() => readBurrProblem(bytes, 1.5), /whole number/],
    [() => readBurrProblem(bytes, 3), /no result/],
    [() => burrProblemNames(bytes.subarray(0, 40)), /cut short/],
    [() => burrProblemNames(5), /its bytes/],
    [() => countPackings(bytes), /readBurrProblem/],
  ]) {
    await assert.rejects(work, { name: "ExcoverError", message });
  }
});

test("rotationsOnly tells mirror images apart, and overrides the puzzle's key", async () => {
  const puzzle = { box: [3, 20], set: "pentominoes" };
  assert.equal(await countPackings(puzzle, { rotationsOnly: true }), 4n);
  assert.equal(await countPackings({ ...puzzle, rotations_only: true }, { distinct: true }), 4n);
  assert.equal(await countPackings({ ...puzzle, rotations_only: true }, { distinct: true, rotationsOnly: false }), 2n);
  const listed = [];
  for await (const pieces of packings(puzzle, { rotationsOnly: true })) listed.push(pieces);
  assert.equal(listed.length, 4);
  await assert.rejects(countPackings(puzzle, { rotationsOnly: "yes" }), /true or false/);
});

test("the best packing is found for each goal, by default the puzzle's own", async () => {
  const pieces = { one: { shape: "#", count: "any", cost: "0.1" }, three: { shape: "###", count: "any", cost: 2 } };
  const puzzle = { box: [1, 7], pieces };
  for (const [goal, cost] of Object.entries({
    "most-cells": "7",
    "most-pieces": "7",
    "fewest-pieces": "3",
    "least-cost": "0.7",
  })) {
    const best = await optimizePacking(puzzle, { goal });
    assert.deepEqual([best.status, best.cost, best.bound], ["optimal", cost, cost]);
    assert.equal(best.solution.flatMap(({ cells }) => cells).length, 7);
  }
  assert.equal((await optimizePacking({ ...puzzle, goal: "fewest-pieces" })).cost, "3");
  assert.equal(
    (await optimizePacking({ box: [3, 3], holes: "any", set: { name: "dominoes", count: "any" } })).cost,
    "8",
  );
  assert.equal((await optimizePacking({ box: [3, 3], set: "dominoes" })).status, "infeasible");
  await assert.rejects(optimizePacking(PENTOMINOES, { goal: "least-cost" }), /has no `cost`/);
  await assert.rejects(optimizePacking(PENTOMINOES, { goal: "best" }), /`goal` is one of most-cells/);
});

test("an aborted search for the best packing resolves", async () => {
  const { status, solution } = await optimizePacking(PENTOMINOES, { signal: AbortSignal.abort() });
  assert.deepEqual([status, solution], ["stopped", null]);
});

test("cards have one solution each, and a seed repeats them", async () => {
  const request = { number: 2, difficulty: "easy", seed: 1 };
  const sheet = await generateCards(PENTOMINOES, request);
  assert.deepEqual(await generateCards(PENTOMINOES, request), sheet);
  for (const { difficulty, fixed, toml } of sheet.cards) {
    assert.deepEqual(
      [difficulty, await countPackings(toml), await countPackings({ ...PENTOMINOES, fixed })],
      ["easy", 1n, 1n],
    );
  }
  assert.match(sheet.svg, /No\. 2.*easy, \d+ pieces to place/s);
  assert.match(sheet.answersSvg, /No\. 2.*answer/s);
  assert.equal(sheet.shortfall, null);
});

test("too few cards come with the reason, and none at all are an error", async () => {
  const puzzle = { box: [2, 2], set: { name: "dominoes", count: 2 } };
  const { cards, shortfall } = await generateCards(puzzle, { number: 10 });
  // The four places of a given domino are rotations of each other.
  assert.equal(cards.length, 1);
  assert.match(shortfall, /made before/);
  await assert.rejects(generateCards(puzzle, { difficulty: "expert" }), /the hardest was easy/);
  await assert.rejects(generateCards({ box: [1, 3], set: "dominoes" }), /no solution/);
  await assert.rejects(generateCards(puzzle, { number: 0 }), /from 1 to 1000/);
  await assert.rejects(generateCards(puzzle, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("the colours of pieces are in solutions and in their pictures", async () => {
  const puzzle = { box: [1, 2], colors: "r#", pieces: { A: { shape: "##", colors: "br" } } };
  const [piece] = await solvePacking(puzzle);
  assert.equal(piece.colors, "rb");
  assert.notEqual(await drawPacking(puzzle, [piece]), await drawPacking(puzzle, [{ ...piece, colors: undefined }]));
  await assert.rejects(drawPacking(puzzle, null), { name: "ExcoverError", message: "`pieces` is a list" });
});

test("a layout has the puzzle as data, and a calendar without a date is for today", async () => {
  const labels =
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec/" + Array.from({ length: 31 }, (_, day) => day + 1).join(" ");
  const layout = await readPacking({ labels, rotations: false, wrap: "rows", set: "dominoes" });
  assert.deepEqual([layout.calendar, layout.rotations, layout.flips, layout.wrap], [true, false, false, [["rows", 2]]]);
  assert.equal(layout.labels.findLast(({ open }) => open).text, String(new Date().getDate()));
  assert.deepEqual(layout.data.set, [{ name: "dominoes", count: 1 }]);
  assert.deepEqual(await readPacking(layout.data), layout);
});

test("labels match whether or not their accents are composed", async () => {
  const { labels } = await readPacking({ labels: "Ma\u0308rz Mai Juni", open: "m\u00e4rz", set: "dominoes" });
  assert.equal(labels[0].open, true);
});
