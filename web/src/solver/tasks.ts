// What a page can ask of a worker.

import * as excover from "excover";

import { digitsOf } from "../sudoku/symbols";
import { betterFormat } from "./better-format";
import { Pager } from "./pager";

/** An optimisation also reports its best solution, which is null if it is the one that was reported before. */
export type Progress = excover.Progress & { best?: excover.Optimum; bestPacking?: excover.Optimum<excover.Placed[]> };

const solutions = new Pager<excover.Solution>();
const packings = new Pager<excover.Placed[]>();

/** A puzzle with rules of its own is read again from its cells and those rules, as its save and its link will be. */
async function readWithRules(input: excover.SudokuInput) {
  const position = await excover.readSudoku(input);
  if (!position.hasRules) return { input, position };
  const stored = { cells: position.cells, rules: (await excover.describeSudoku(input)).rules };
  return { input: stored, position: await excover.readSudoku(stored), variant: await excover.describeSudoku(stored) };
}

/** All there is to say of a puzzle before it is played. A level could take minutes above 9x9, and for a variant. */
async function examineSudoku(given: excover.SudokuInput) {
  const { input, position, variant } = await readWithRules(given);
  const answer = position.clashes.length > 0 ? undefined : await excover.solveSudoku(input);
  const solution = answer?.solutions === 1 ? digitsOf(answer.solution!, position.symbols) : undefined;
  const level = solution && !variant && position.size <= 9 ? await excover.sudokuLevel(input) : null;
  return { position, variant, solutions: answer?.solutions ?? 0, solution, level };
}

/** The first steps of a search, unless the problem is too large to draw. */
async function watch(problem: excover.ProblemInput, mostNodes: number, mostSteps: number) {
  const refuse = (message: string) => new excover.ExcoverError({ message });
  const tooLarge = refuse(`the board shows up to ${mostNodes} items and nodes: solve this one on the Problem page`);
  const { primary, secondary, options } = await excover.inspect(problem);
  if (primary + secondary + options > mostNodes) throw tooLarge;
  const matrix = await excover.traceMatrix(problem);
  if (matrix.options.reduce((sum, { items }) => sum + items.length, primary + secondary) > mostNodes) throw tooLarge;
  // The engine deals with these before its search begins, so they have no steps, or none that undo them.
  const barred = matrix.items.find(({ max }) => max === 0);
  if (barred) throw refuse(`\`${barred.name}\` may never be covered: leave it out, with its options`);
  const isTooMuch = (amount: number, item: number) => amount > (matrix.items[item].max ?? Infinity);
  const unfit = matrix.options.find(({ items, amounts }) => amounts?.some((own, at) => isTooMuch(own, items[at])));
  if (unfit) throw refuse(`option ${unfit.number} covers an item more often than its bounds allow: leave it out`);
  const idle = matrix.options.find(({ items }) => !items.some((item) => matrix.items[item].primary));
  if (idle) throw refuse(`option ${idle.number} has no primary item, so no search meets it: leave it out`);
  const steps: excover.TraceStep[] = [];
  for await (const step of excover.trace(problem)) {
    if (steps.length === mostSteps) return { matrix, steps, whole: false };
    steps.push(step);
  }
  return { matrix, steps, whole: true };
}

function optimize(problem: excover.ProblemInput, objective: excover.Objective, report: (progress: Progress) => void) {
  let sent: excover.Solution | null = null;
  const onProgress = ({ best, ...progress }: excover.Progress & { best: excover.Optimum }) => {
    report({ ...progress, best: best.solution === sent ? { ...best, solution: null } : best });
    sent = best.solution;
  };
  return excover.optimize(problem, { objective, table: true, onProgress });
}

export function tasks(onProgress: (progress: Progress) => void) {
  const { generateSudoku, hintSudoku, inspect, packingPresets, packingProblem, sudokuLevel } = excover;
  const { placements, readPacking, readSheet, readSudoku, sheetNames, tableColumns, whyNoPacking } = excover;
  const { burrProblemNames, drawPacking, generateCards, isBurrFile, readBurrProblem } = excover;
  return {
    ...{ burrProblemNames, drawPacking, generateCards, isBurrFile, readBurrProblem },
    ...{ generateSudoku, hintSudoku, inspect, packingPresets, packingProblem, readSheet, sheetNames, tableColumns },
    ...{ placements, readPacking, readSudoku, sudokuLevel, whyNoPacking, examineSudoku, betterFormat, watch },
    count: (problem: excover.ProblemInput) => excover.count(problem, { onProgress }),
    optimize: (problem: excover.ProblemInput, objective: excover.Objective) => optimize(problem, objective, onProgress),
    explain: (problem: excover.ProblemInput, seconds: number) => excover.explain(problem, { seconds }),
    countPackings: (puzzle: excover.PackingData, distinct: boolean) =>
      excover.countPackings(puzzle, { distinct, onProgress }),
    optimizePacking: (puzzle: excover.PackingData) =>
      excover.optimizePacking(puzzle, { onProgress: ({ best, ...now }) => onProgress({ ...now, bestPacking: best }) }),
    solution: (problem: excover.ProblemInput, index: number) =>
      solutions.at(problem, index, () => excover.solutions(problem, { table: true })),
    packing: (puzzle: excover.PackingData, distinct: boolean, index: number) =>
      packings.at([puzzle, distinct], index, () => excover.packings(puzzle, { distinct })),
  };
}

export type Tasks = ReturnType<typeof tasks>;
