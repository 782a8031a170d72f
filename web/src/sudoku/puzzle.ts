// A puzzle that can be played.

import type { Level, SudokuPosition } from "excover";

import { list } from "../shell/words";
import type { Solver } from "../solver/client";
import { Refused } from "../solver/errors";

export interface Puzzle extends SudokuPosition {
  solution: number[];
  level: Level | null;
}

/** Refuses text that is not a puzzle with one solution, and says why. */
export async function examine(solver: Solver, text: string): Promise<Puzzle> {
  const { position, solutions, solution, level } = await solver.run("examineSudoku", [text]);
  if (solution) return { ...position, solution, level };
  const clashes = position.clashes.map((clash) => clash.text);
  if (clashes.length > 0) throw new Refused({ message: `the givens clash: ${list(clashes, 3)}` });
  const message = solutions ? "the puzzle has several solutions: a given may be missing" : "the puzzle has no solution";
  throw new Refused({ message });
}
