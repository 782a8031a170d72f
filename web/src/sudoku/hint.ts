// Hints: what to say, what to light up, and the move that follows.

import type { SudokuHint } from "excover";

import type { Solver } from "../solver/client";
import { bit, cellName, type Entry, type Game, move, place, shownMarks } from "./game";
import { positionInput, type Puzzle } from "./puzzle";

export interface Hint {
  title: string;
  text: string;
  /** The cell that it is most about. */
  cell: number;
  /** Missing for a wrong digit. */
  step?: SudokuHint;
  /** The marks that the step argues from, if it needs any. They are shown in place of the player's. */
  marks?: number[];
}

export async function findHint(solver: Solver, puzzle: Puzzle, game: Game): Promise<Hint | undefined> {
  const { solution, size, symbols } = puzzle;
  const wrong = game.digits.findIndex((digit, cell) => digit !== 0 && digit !== solution[cell]);
  if (wrong >= 0) {
    const text = `The ${symbols[game.digits[wrong] - 1]} in ${cellName(size, wrong)} is not in the solution.`;
    return { title: "A wrong digit", text, cell: wrong };
  }
  const [position, own] = [positionInput(puzzle, game.digits), shownMarks(puzzle, game)];
  // Many players mark only some candidates. A step drawn from such marks would not follow.
  const trusted = game.digits.every((digit, cell) => digit === solution[cell] || own[cell] & bit(solution[cell]));
  const [{ marks: legal }, step] = await Promise.all([
    solver.run("readSudoku", [position]),
    solver.run("hintSudoku", [position, trusted ? own : undefined]),
  ]);
  if (!step) return undefined;
  const text = step.text.replace(`${step.technique}: `, "");
  const marks = step.rating > 1.5 ? legal.map((mask, cell) => (trusted ? mask & own[cell] : mask)) : undefined;
  return { title: step.technique, text, cell: (step.placement ?? step.eliminations[0]).cell, step, marks };
}

export function followHint({ cell, step, marks }: Hint, puzzle: Puzzle, game: Game): void {
  if (!step) return move(game, [[cell, 0, 0]]);
  if (step.placement) return place(game, cell, step.placement.digit, puzzle.peers[cell]);
  const entries = (marks ?? game.marks).map((mask, other): Entry => [other, game.digits[other], mask]);
  for (const out of step.eliminations) entries[out.cell][2] &= ~bit(out.digit);
  move(game, entries);
}
