// A part that lacks some function or constant would still work once the others are loaded. So each call has a process.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

/** The result of a call to the package in a new process, and the parts that it loaded. */
async function alone(call) {
  const script = `
    import * as excover from "excover";
    import { burrFile, workbook } from "./problems.js";
    const [files, parts] = [process.getBuiltinModule("node:fs/promises"), []];
    const { readFile } = files;
    files.readFile = (url) => (parts.push(/(\\w+)\\.wasm/.exec(url)[1]), readFile(url));
    const result = await excover.${call};
    console.log(JSON.stringify([result, parts.sort().join(" ")], (_, own) => typeof own === "bigint" ? Number(own) : own));`;
  const run = promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script], {
    cwd: import.meta.dirname,
  });
  const [result, parts] = JSON.parse((await run).stdout);
  return [JSON.stringify(result), parts];
}

const CALLS = [
  ['generateSudoku({ difficulty: "expert", seed: 1 })', /"puzzle":"[.\d]{81}"/, "common loader sudoku"],
  ["generateSudoku({ size: 4, seed: 1 })", /"puzzle":"[.\d]{16}"/, "common loader sudoku"],
  [
    "generateSudoku({ size: 6, killer: true, jigsaw: true, seed: 1 })",
    /"cages"/,
    "common loader sudoku sudokuRules sudokuText svg",
  ],
  ["describeSudoku({ rules: { windoku: true } })", /<svg/, "common loader sudoku sudokuRules sudokuText svg"],
  ["hintSudoku({ cells: [0, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1] })", /Last cell/, "common loader sudoku"],
  ['solveSudoku(".".repeat(81))', /"solutions":2/, "common loader sudoku sudokuText"],
  ['sudokuLink(".".repeat(16))', /load=N4I/, "common loader sudoku sudokuRules sudokuSetting sudokuText svg"],
  ['readSudoku("size = 4")', /"size":4/, "common loader model packing sudoku sudokuRules sudokuText sudokuToml svg"],
  ['solveSudoku(".".repeat(625))', /"solutions":2/, "common loader model solver sudoku sudokuSearch sudokuText"],
  ['sheetNames(workbook("xlsx"))', /Shifts/, "common loader workbook xml"],
  ['inspect("a b\\na")', /"starved":\["b"\]/, "common loader model problem"],
  ['trace("a\\na").next()', /"choose"/, "common loader model problem"],
  ['optimize("a\\na |2\\na |1")', /"cost":"1"/, "common loader model problem problemSearch solver"],
  ['readPacking({ box: [3, 20], set: "pentominoes" })', /"grid":"square"/, "common loader model packing"],
  ['countPackings({ box: [3, 20], set: "pentominoes" })', /^8$/, "common loader model packing packingSearch solver"],
  [
    'optimizePacking({ box: [1, 2], set: "dominoes" })',
    /"cost":"2"/,
    "common loader model packing packingSearch solver",
  ],
  ['drawPacking({ box: [1, 2], set: "dominoes" }, [])', /<svg/, "common loader model packing packingPicture svg"],
  ["readBurrProblem(burrFile())", /"name":"Cube"/, "burrTools common loader model packing xml"],
  [
    'generateCards({ box: [1, 2], set: "dominoes" })',
    /No. 1/,
    "common loader model packing packingCards packingPicture packingSearch solver svg",
  ],
];

for (const [call, answer, needed] of CALLS) {
  test(`${call} loads only ${needed}`, async () => {
    const [result, parts] = await alone(call);
    assert.match(result, answer);
    assert.equal(parts, needed);
  });
}
