// The npm package's speed, in Chromium. PEER is a folder in which `dancing-links` is installed, and PUZZLES is top1465.

import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

import type * as Excover from "excover";

import { requestFor } from "../src/sudoku/levels.ts";
import { expect, test } from "../tests/site.ts";
import { report, setting } from "./report.ts";

interface PeerSolver {
  addSparseConstraint(data: number, columns: number[]): void;
  findAll(): unknown[];
}

declare const excover: typeof Excover;
declare const peer: { DancingLinks: new () => { createSolver(size: { columns: number }): PeerSolver } };

test.beforeEach(async ({ page, site }) => {
  site.folder = "package";
  await page.goto("package.json");
  await page.evaluate(`import("./dist/index.js").then((module) => { globalThis.excover = module; })`);
});

test("6x10 pentominoes", async ({ page, site }) => {
  const problem = await page.evaluate(() => excover.packingProblem({ box: [6, 10], set: "pentominoes" }));
  // The parts that the package needs are loaded while the server still serves it.
  await page.evaluate(() => Promise.all([excover.matrix("a\na"), excover.count("a\na")]));
  const folder = join(setting("PEER"), "node_modules/dancing-links");
  const { main } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { main: string };
  site.folder = relative(fileURLToPath(new URL("..", import.meta.url)), folder);
  await page.evaluate(`import("./${main}").then((module) => { globalThis.peer = module; })`);
  const { counts, ours, theirs } = await page.evaluate(async (problem) => {
    const { items, options } = await excover.matrix(problem);
    const started = performance.now();
    const count = Number(await excover.count(problem));
    const between = performance.now();
    const solver = new peer.DancingLinks().createSolver({ columns: items.length });
    options.forEach((option, index) => solver.addSparseConstraint(index, option.items));
    return { counts: [count, solver.findAll().length], ours: between - started, theirs: performance.now() - between };
  }, problem);
  expect(counts).toEqual([9356, 9356]);
  console.log(`excover ${ours.toFixed(0)} ms, dancing-links ${theirs.toFixed(0)} ms: ${(theirs / ours).toFixed(1)}x`);
});

test("the first call of each kind, which loads its parts", async ({ page }) => {
  const calls = ["generateSudoku({ seed: 1 })", 'inspect("a\\na")', 'count("a\\na")'];
  for (const call of calls) {
    const times: number[] = [];
    while (times.length < 5) {
      await page.reload();
      const timed = `async (excover) => { const now = performance.now(); await excover.${call}; return performance.now() - now; }`;
      times.push(await page.evaluate(`import("./dist/index.js").then(${timed})`));
    }
    report(call, times);
  }
});

test("large inputs and listings", async ({ page }) => {
  const times = await page.evaluate(async () => {
    const range = (length: number): number[] => [...Array(length).keys()];
    const primary = range(5000);
    const options = range(500_000).map((index) => range(5).map((part) => 1000 * part + (index % (1000 - part))));
    const text = [primary, ...options].map((line) => line.join(" ")).join("\n");
    const twins = { primary: range(16), options: range(32).map((option) => [option % 16]) };
    const calls = {
      "500,000 options as data": () => excover.inspect({ primary, options }),
      "500,000 options as text": () => excover.inspect(text),
      "65,536 solutions": async () => {
        for await (const { labels } of excover.solutions(twins)) if (labels.length !== 16) throw new Error("no labels");
      },
    };
    const times: Record<string, number[]> = {};
    for (const [name, call] of Object.entries(calls)) {
      for (times[name] = []; times[name].length < 5;) {
        const started = performance.now();
        await call();
        times[name].push(performance.now() - started);
      }
    }
    return times;
  });
  for (const [name, own] of Object.entries(times)) report(name, own);
});

test("solving Sudoku", async ({ page }) => {
  const puzzles = readFileSync(setting("PUZZLES"), "utf8").match(/^[\d.]{81}/gm)!;
  const times = await page.evaluate(async (puzzles) => {
    const times = [];
    for (const puzzle of puzzles) {
      const started = performance.now();
      if ((await excover.solveSudoku(puzzle)).solutions !== 1) throw new Error(`${puzzle} is not unique`);
      times.push(performance.now() - started);
    }
    return times;
  }, puzzles);
  report("Solving", times);
});

test("generating Sudoku", async ({ page }) => {
  const levels = ["easy", "medium", "hard", "expert", "extreme"] as const;
  for (const request of [{}, ...levels.map((level) => requestFor(level, "classic"))] as Excover.SudokuRequest[]) {
    const times = await page.evaluate(async (request) => {
      const times = [];
      for (let seed = 0; seed < (request.difficulty === "extreme" ? 21 : request.difficulty ? 101 : 1001); seed++) {
        const started = performance.now();
        await excover.generateSudoku({ ...request, seed });
        times.push(performance.now() - started);
      }
      return times;
    }, request);
    report(`Generating, ${request.difficulty ?? "minimal"}`, times);
  }
});

test("generating killers and jigsaws", async ({ page }) => {
  for (const kind of ["killer", "jigsaw"] as const) {
    for (const level of ["easy", "medium", "hard", "expert", "extreme"] as const) {
      const times = await page.evaluate(
        async (request) => {
          const times = [];
          for (let seed = 0; seed < 11; seed++) {
            const started = performance.now();
            await excover.generateSudoku({ ...request, seed });
            times.push(performance.now() - started);
          }
          return times;
        },
        requestFor(level, kind),
      );
      report(`Generating, ${level} ${kind}`, times);
    }
  }
});
