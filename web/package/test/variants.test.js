import assert from "node:assert/strict";
import { test } from "node:test";

import * as excover from "excover";

const { describeSudoku, generateSudoku, hintSudoku, readSudoku, solveSudoku, sudokuLink, sudokuSolutions } = excover;

const RULES = { size: 4, thermometers: ["r1c1-r1c4"], cages: [{ sum: 5, cells: "r3c1 r4c1" }] };
const TOML = 'size = 4\nthermometers = ["r1c1-r1c4"]\n\n[[cages]]\nsum = 5\ncells = "r3c1 r4c1"\n';

test("an object, TOML and a link give the same rules", async () => {
  const expected = await sudokuSolutions({ rules: RULES }, 100);
  assert.equal(expected.length, 6);
  for (const puzzle of [TOML, await sudokuLink(TOML), { text: ".".repeat(16), rules: RULES }]) {
    assert.deepEqual((await sudokuSolutions(puzzle, 100)).sort(), [...expected].sort());
  }
  assert.deepEqual(await sudokuSolutions(TOML, 2), expected.slice(0, 2));
  const union = (cell) => expected.reduce((marks, line) => marks | (1 << (line[cell] - 1)), 0);
  assert.deepEqual(
    await excover.sudokuCandidates(TOML),
    Array.from({ length: 16 }, (_, cell) => union(cell)),
  );
});

test("given rules add to a puzzle's own", async () => {
  const solutions = await sudokuSolutions({ text: await sudokuLink(TOML), rules: { size: 4, odd: "r2c2" } }, 100);
  assert.deepEqual(new Set(solutions.map((line) => line.slice(0, 6))), new Set(["123443"]));
});

test("a grid under a heading with an equals sign is no TOML", async () => {
  assert.equal((await readSudoku(`rating = easy\n${"1".padEnd(81, ".")}`)).cells[0], 1);
});

test("a new killer, jigsaw or samurai has one solution under the rules that come with it", async () => {
  for (const request of [{ killer: true }, { jigsaw: true, size: 7 }, { rules: { samurai: true }, size: 4 }]) {
    const { puzzle, solution, rules } = await generateSudoku({ ...request, difficulty: "easy", seed: 1 });
    assert.deepEqual(await solveSudoku({ text: puzzle, rules }), { solutions: 1, solution });
    assert.equal(await excover.sudokuLevel({ text: puzzle, rules }), "easy");
    assert.deepEqual((await describeSudoku({ text: puzzle, rules })).rules, rules);
  }
});

test("a new puzzle keeps to a pattern, or needs a technique", async () => {
  const pattern = "xx.. ..xx x..x .xx.".replaceAll(" ", "\n");
  assert.equal((await generateSudoku({ pattern, seed: 1 })).puzzle.replace(/\d/g, "x"), "xx....xxx..x.xx.");
  const { puzzle } = await generateSudoku({ needs: "naked-pair", seed: 1 });
  assert.equal((await excover.rateSudoku(puzzle)).rating, 3);
});

test("a broken constraint is a clash, and a hint shows the cage that it uses", async () => {
  const { clashes } = await readSudoku({ text: "4".padEnd(16, "."), rules: RULES });
  assert.deepEqual(clashes, [{ cells: [0], text: "the thermometer from r1c1 to r1c4 can't be met" }]);
  const { puzzle, rules } = await generateSudoku({ killer: true, difficulty: "hard", seed: 1 });
  const { region, eliminations, technique } = await hintSudoku({ text: puzzle, rules });
  assert.equal(technique, "Cage sum");
  assert.ok(eliminations.every(({ cell }) => region.includes(cell)));
});

test("notes come with an answer", async () => {
  const { notes } = await solveSudoku({ rules: { size: 4, notes: ["a drawing"] } });
  assert.deepEqual(notes, ["a drawing"]);
});

test("rules and cells that make no sense are refused", async () => {
  await assert.rejects(solveSudoku({ rules: { cagez: [] } }), /unknown field `cagez`/);
  await assert.rejects(solveSudoku({ rules: "diagonal" }), /the rules are an object/);
  await assert.rejects(solveSudoku({}), /`text`, `cells` or `rules`/);
  await assert.rejects(solveSudoku({ cells: Array(16).fill(257) }), /no grid has a digit 257/);
  await assert.rejects(solveSudoku({ text: ".".repeat(16), cells: Array(16).fill(0) }), /twice/);
  await assert.rejects(solveSudoku('size = 4\ncages = ["r9c9"]'), /line 2/);
  await assert.rejects(sudokuSolutions(TOML, -1), /the limit/);
  await assert.rejects(sudokuLink({ rules: { samurai: true } }), /overlapping grids/);
  await assert.rejects(generateSudoku({ killer: "yes" }), /true or false/);
  await assert.rejects(generateSudoku({ size: 6, rules: { size: 4 } }), excover.ExcoverError);
  await assert.rejects(generateSudoku({ rules: { givens: "1".padEnd(16, ".") } }), /no `givens`/);
});
