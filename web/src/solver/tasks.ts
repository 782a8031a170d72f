// What a page can ask of a worker.

import * as excover from "excover";

import { betterFormat } from "./better-format";
import { Pager } from "./pager";

const solutions = new Pager<excover.Solution>();
const packings = new Pager<excover.Placed[]>();

/** All there is to say of a puzzle before it is played. Above 9x9 a level could take minutes. */
async function examineSudoku(text: string) {
  const position = await excover.readSudoku(text);
  const answer = position.clashes.length > 0 ? undefined : await excover.solveSudoku(text);
  const solution = answer?.solutions === 1 ? (await excover.readSudoku(answer.solution!)).cells : undefined;
  const level = solution && position.size <= 9 ? await excover.sudokuLevel(text) : null;
  return { position, solutions: answer?.solutions ?? 0, solution, level };
}

/** The first steps of a search, unless the problem is too large to draw. */
async function watch(problem: excover.ProblemInput, mostNodes: number, mostSteps: number) {
  const refuse = (message: string) => new excover.ExcoverError({ message });
  const tooLarge = refuse(`the board shows up to ${mostNodes} items and nodes: solve this one on the Problem page`);
  const { primary, secondary, options } = await excover.inspect(problem);
  if (primary + secondary + options > mostNodes) throw tooLarge;
  const matrix = await excover.matrix(problem);
  if (matrix.options.reduce((sum, { items }) => sum + items.length, primary + secondary) > mostNodes) throw tooLarge;
  // The engine deals with these before its search begins, so they have no steps, or none that undo them.
  const barred = matrix.items.find(({ max }) => max === 0);
  if (barred) throw refuse(`\`${barred.name}\` may never be covered: leave it out, with its options`);
  const idle = matrix.options.findIndex(({ items }) => !items.some((item) => matrix.items[item].primary));
  if (idle >= 0) throw refuse(`option ${idle + 1} has no primary item, so no search meets it: leave it out`);
  const steps: excover.TraceStep[] = [];
  for await (const step of excover.trace(problem)) {
    if (steps.length === mostSteps) return { matrix, steps, whole: false };
    steps.push(step);
  }
  return { matrix, steps, whole: true };
}

export function tasks(onProgress: (progress: excover.Progress) => void) {
  const { generateSudoku, hintSudoku, inspect, packingPresets, packingProblem } = excover;
  const { placements, readPacking, readSudoku, whyNoPacking } = excover;
  return {
    ...{ generateSudoku, hintSudoku, inspect, packingPresets, packingProblem },
    ...{ placements, readPacking, readSudoku, whyNoPacking, examineSudoku, betterFormat, watch },
    count: (problem: excover.ProblemInput) => excover.count(problem, { onProgress }),
    countPackings: (puzzle: excover.PackingData, distinct: boolean) =>
      excover.countPackings(puzzle, { distinct, onProgress }),
    solution: (problem: excover.ProblemInput, index: number) =>
      solutions.at(problem, index, () => excover.solutions(problem)),
    packing: (puzzle: excover.PackingData, distinct: boolean, index: number) =>
      packings.at([puzzle, distinct], index, () => excover.packings(puzzle, { distinct })),
  };
}

export type Tasks = ReturnType<typeof tasks>;
