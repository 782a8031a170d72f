import assert from "node:assert/strict";
import { test } from "node:test";

import { generateSudoku, hintSudoku, readSudoku, solveSudoku, sudokuLevel } from "excover";

const givens = async (request) => (await generateSudoku({ seed: 1, ...request })).puzzle.replaceAll(".", "").length;

test("easy and medium puzzles have givens to spare, unless `clues` or `minimal` is given", async () => {
  assert.ok([36, 37, 38, 39, 40].includes(await givens({ difficulty: "easy" })));
  assert.ok([30, 31, 32, 33, 34].includes(await givens({ difficulty: "medium" })));
  assert.ok((await givens({ difficulty: "easy", minimal: true })) < 30);
  assert.equal(await givens({ difficulty: "easy", clues: 45 }), 45);
  await assert.rejects(generateSudoku({ minimal: "yes" }), /true or false/);
});

test("one seed gives each level its own answer grid", async () => {
  const requests = ["easy", "medium", "hard"].map((difficulty) => generateSudoku({ difficulty, seed: 1 }));
  assert.equal(new Set((await Promise.all(requests)).map(({ solution }) => solution)).size, 3);
});

test("a puzzle may have boxes of another shape", async () => {
  const { puzzle, solution } = await generateSudoku({ size: 6, clues: 24, seed: 1 });
  const transposed = (cells) => Array.from(cells, (_, cell) => cells[(cell % 6) * 6 + Math.floor(cell / 6)]).join("");
  const tall = { text: transposed(puzzle), box: [3, 2] };
  assert.equal((await solveSudoku(tall.text)).solutions, 0);
  assert.deepEqual(await solveSudoku(tall), { solutions: 1, solution: transposed(solution) });
  assert.equal(await sudokuLevel(tall), await sudokuLevel(puzzle));
  const { cell, digit } = (await hintSudoku(tall)).placement;
  assert.equal(String(digit), transposed(solution)[cell]);
  await assert.rejects(solveSudoku({ ...tall, box: [3, 3] }), /6x6/);
  await assert.rejects(solveSudoku({ ...tall, boxes: [3, 2] }), /no setting/);
});

test("a puzzle tells its own symbols", async () => {
  const symbols = async (start) => (await readSudoku(start.padEnd(256, "."))).symbols.join("");
  assert.equal(await symbols("0F1"), "0123456789ABCDEF");
  assert.equal(await symbols("AP"), "ABCDEFGHIJKLMNOP");
  assert.equal(await symbols("1G"), "123456789ABCDEFG");
});
