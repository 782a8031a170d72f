import assert from "node:assert/strict";
import { test } from "node:test";

import * as excover from "excover";

const HARD = "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";

test("a Sudoku has no solution, one or several", async () => {
  const { solutions, solution } = await excover.solveSudoku(HARD);
  assert.deepEqual([solutions, solution.slice(0, 9)], [1, "162857493"]);
  assert.equal((await excover.solveSudoku(".".repeat(81))).solutions, 2);
  const clashing = "11" + ".".repeat(79);
  assert.deepEqual(await excover.solveSudoku(clashing), { solutions: 0, solution: null });
  assert.deepEqual((await excover.readSudoku(clashing)).clashes[0].cells, [0, 1]);
  await assert.rejects(excover.solveSudoku(HARD.slice(1)), /line 1/);
});

test("a generated Sudoku is unique, of its level, and fixed by its seed", async () => {
  for (const difficulty of ["easy", "medium", "hard", "expert"]) {
    const { puzzle, solution } = await excover.generateSudoku({ difficulty, seed: 7 });
    assert.deepEqual(await excover.solveSudoku(puzzle), { solutions: 1, solution });
    assert.equal((await excover.rateSudoku(puzzle)).level, difficulty);
    assert.equal((await excover.generateSudoku({ difficulty, seed: 7n })).puzzle, puzzle);
  }
  assert.notDeepEqual(await excover.generateSudoku(), await excover.generateSudoku());
  assert.equal((await excover.generateSudoku({ size: 6, seed: 1 })).puzzle.length, 36);
  assert.equal((await excover.generateSudoku({ clues: 38, seed: 1 })).puzzle.replaceAll(".", "").length, 38);
  await assert.rejects(excover.generateSudoku({ difficulty: "fiendish" }), /no level/);
  for (const seed of [-1, 0.5, 2n ** 64n]) await assert.rejects(excover.generateSudoku({ seed }), /a seed is/);
});

test("a hint places a digit of the solution", async () => {
  const { puzzle, solution } = await excover.generateSudoku({ difficulty: "easy", seed: 1 });
  const { placement, text } = await excover.hintSudoku(puzzle);
  assert.equal(String(placement.digit), solution[placement.cell]);
  assert.match(text, /r\dc\d/);
  assert.equal(await excover.hintSudoku(solution), null);
});

test("packings are counted, with and without their symmetries", async () => {
  const puzzle = { box: [3, 20], set: "pentominoes" };
  assert.equal(await excover.countPackings(puzzle), 8n);
  assert.equal(await excover.countPackings(puzzle, { distinct: true }), 2n);
  assert.equal(await excover.count(await excover.packingProblem(puzzle)), 8n);
  const dominoes = "box = [12, 12]\nset = { name = 'dominoes', count = 'any' }";
  assert.equal(await excover.countPackings(dominoes), 53060477521960000n);
});

test("every preset has a solution that fills its board and can be drawn", async () => {
  for (const { toml } of await excover.packingPresets("02-29")) {
    const [layout, pieces] = [await excover.readPacking(toml), await excover.solvePacking(toml)];
    assert.deepEqual(pieces.flatMap(({ cells }) => cells).sort(), layout.cells.sort());
    assert.match(await excover.drawPacking(layout.toml, pieces), /^<svg/);
  }
});

test("the pieces that are read have their own names, and face as they were drawn", async () => {
  const { pieces } = await excover.readPacking({ box: [2, 4], pieces: { Left: "###/#..", Right: "###/..#" } });
  assert.deepEqual(
    pieces.map(({ name, count, cells }) => `${name} ${count} ${cells.join(" ")}`),
    ["Left 1 1,1,1 1,1,2 1,1,3 1,2,1", "Right 1 1,1,1 1,1,2 1,1,3 1,2,3"],
  );
});

test("a calendar keeps its date", async () => {
  const [{ toml }] = await excover.packingPresets("10-6");
  const { date, cells } = await excover.readPacking(toml);
  assert.deepEqual([date, cells.length], ["10-06", 41]);
  assert.equal(await excover.countPackings(toml.replace("10-06", "01-25")), 216n);
});

test("an impossible packing says why, and a bad file where", async () => {
  const puzzle = { box: [3, 3], pieces: { D: { shape: "##", count: 4 } } };
  assert.equal(await excover.solvePacking(puzzle), null);
  assert.match(await excover.whyNoPacking(puzzle), /9/);
  assert.equal(
    await excover.whyNoPacking({ box: [2, 2], flips: false, pieces: { D: { shape: "##", count: 2 } } }),
    null,
  );
  assert.equal((await excover.placements(puzzle, "D")).length, 12);
  await assert.rejects(excover.readPacking("box = [2, 2]\nset = 'blobs'"), /line 2/);
});

test("an argument of the wrong kind is refused, and not taken for the default", async () => {
  await assert.rejects(excover.generateSudoku("hard"), /settings are an object/);
  await assert.rejects(excover.generateSudoku({ level: "hard" }), /`level` is no setting/);
  await assert.rejects(excover.countPackings({ box: [3, 20], set: "pentominoes" }, { unique: true }), /no setting/);
  await assert.rejects(excover.countPackings(), /a puzzle is TOML/);
  await assert.rejects(excover.packingPresets(new Date()), /is a string/);
});
