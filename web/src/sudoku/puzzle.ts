// A puzzle that can be played, and what saves and links hold of it.

import type { Level, SudokuInput, SudokuPosition } from "excover";

import { list } from "../shell/words";
import type { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { line, nameOf, STANDARD, symbolsNamed } from "./symbols";

export interface Puzzle extends SudokuPosition {
  solution: number[];
  level: Level | null;
}

/** A puzzle as it is stored. */
export interface Givens {
  /** The cells on one line, in the standard symbols. */
  puzzle: string;
  /** The name of its own symbols, if it has others. */
  symbols?: string;
  /** Its boxes, such as `3x2`, if they are taller than wide. */
  box?: string;
}

export function givensOf({ cells, symbols, boxRows, boxColumns }: Puzzle): Givens {
  const box = boxRows > boxColumns ? `${boxRows}x${boxColumns}` : undefined;
  return { puzzle: line(cells), symbols: nameOf(symbols), box };
}

/** Whether the symbols and the boxes are possible for a grid of its size. */
export function isConsistent({ puzzle, symbols, box }: Givens): boolean {
  const size = Math.sqrt(puzzle.length);
  const [, rows, columns] = /^(\d+)x(\d+)$/.exec(box ?? "") ?? [];
  return symbolsNamed(symbols, size) !== undefined && (box === undefined || Number(rows) * Number(columns) === size);
}

/** Consistent givens as the solver takes them. */
export function storedInput({ puzzle, symbols, box }: Givens): SudokuInput {
  const digits = Array.from(puzzle, (symbol) => STANDARD.indexOf(symbol));
  const text = line(digits, symbolsNamed(symbols, Math.sqrt(puzzle.length)));
  return { text, box: box?.split("x").map(Number) as [number, number] | undefined };
}

/** A position in a puzzle as the solver takes it. Its words then use the puzzle's symbols. */
export function positionInput({ symbols, boxRows, boxColumns }: Puzzle, digits: number[]): SudokuInput {
  return { text: line(digits, symbols), box: [boxRows, boxColumns] };
}

/** A grid that could be read, and either its puzzle or the reason why it is none. */
export type Finding = { position: SudokuPosition } & ({ puzzle: Puzzle } | { puzzle?: undefined; fault: string });

export async function examine(solver: Solver, input: SudokuInput): Promise<Finding> {
  const { position, solutions, solution, level } = await solver.run("examineSudoku", [input as string]);
  if (solution) return { position, puzzle: { ...position, solution, level } };
  const clashes = position.clashes.map((clash) => clash.text);
  if (clashes.length > 0) return { position, fault: `the givens clash: ${list(clashes, 3)}` };
  const fault = solutions ? "the puzzle has several solutions: a given may be missing" : "the puzzle has no solution";
  return { position, fault };
}

/** Refuses what is not a puzzle with one solution, and says why. */
export async function playable(solver: Solver, input: SudokuInput): Promise<Puzzle> {
  const finding = await examine(solver, input);
  if (!finding.puzzle) throw new Refused({ message: finding.fault });
  return finding.puzzle;
}
