// A puzzle that can be played, and what saves and links hold of it.

import type { Level, SudokuDescription, SudokuInput, SudokuPosition, SudokuRules } from "excover";

import { isObject, isText } from "../shell/checks";
import { list } from "../shell/words";
import type { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { digitsOf, line, nameOf, symbolsNamed } from "./symbols";

export interface Puzzle extends SudokuPosition {
  solution: number[];
  level: Level | null;
  /** Its rules, if it has more than givens and boxes. */
  variant?: SudokuDescription;
}

/** A puzzle as it is stored. */
export interface Givens {
  /** The cells on one line, in the standard symbols. */
  puzzle: string;
  /** The name of its own symbols, if it has others. */
  symbols?: string;
  /** Its boxes, such as `3x2`, if they are taller than wide. */
  box?: string;
  /** All the rules of a variant, its boxes among them. Its symbols are numbers. */
  rules?: SudokuRules;
}

export function givensOf({ cells, symbols, boxRows, boxColumns, variant }: Puzzle): Givens {
  if (variant) return { puzzle: line(cells), rules: variant.rules };
  const box = boxRows > boxColumns ? `${boxRows}x${boxColumns}` : undefined;
  return { puzzle: line(cells), symbols: nameOf(symbols), box };
}

export const haveSameRules = (one: Givens, other: Givens): boolean =>
  JSON.stringify(one.rules) === JSON.stringify(other.rules);

/** The 64-bit FNV-1a hash. The browser's own digests are missing on a site that is served without HTTPS. */
function digest(text: string): string {
  const step = (hash: bigint, byte: number) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return new TextEncoder().encode(text).reduce(step, 0xcbf29ce484222325n).toString(16);
}

/** The id of a puzzle's game. Killers may have no givens, so that of a variant has a digest of its rules. */
export function keyOf({ puzzle, box, rules }: Givens): string {
  if (rules) return `rules-${digest(JSON.stringify(rules))}:${puzzle}`;
  return box ? `${box}:${puzzle}` : puzzle;
}

/** Whether stored rules have the shape that the page relies on. The solver checks the rest. */
export function areRules(rules: unknown): rules is SudokuRules {
  return !Array.isArray(rules) && isObject({ title: (title) => title === undefined || isText(title) })(rules);
}

/** Whether the symbols and the boxes are possible for a grid of its size. */
export function isConsistent({ puzzle, symbols, box }: Givens): boolean {
  const size = Math.sqrt(puzzle.length);
  const [, rows, columns] = /^(\d+)x(\d+)$/.exec(box ?? "") ?? [];
  return symbolsNamed(symbols, size) !== undefined && (box === undefined || Number(rows) * Number(columns) === size);
}

/** Only text tells the solver of symbols beyond 1 to 9. Plain cells spare it the part that reads text. */
function classicInput(digits: number[], symbols: string[], box?: [number, number]): SudokuInput {
  return symbols.length <= 9 && !nameOf(symbols) ? { cells: digits, box } : { text: line(digits, symbols), box };
}

/** Consistent givens as the solver takes them. */
function storedInput({ puzzle, symbols, box, rules }: Givens): SudokuInput {
  if (rules) return { cells: digitsOf(puzzle), rules };
  const shape = box?.split("x").map(Number) as [number, number] | undefined;
  return classicInput(digitsOf(puzzle), symbolsNamed(symbols, Math.sqrt(puzzle.length))!, shape);
}

/** A position in a puzzle as the solver takes it. Its words then use the puzzle's symbols. */
export function positionInput({ symbols, boxRows, boxColumns, variant }: Puzzle, digits: number[]): SudokuInput {
  return variant ? { cells: digits, rules: variant.rules } : classicInput(digits, symbols, [boxRows, boxColumns]);
}

/** A grid that could be read, and either its puzzle or the reason why it is none. */
export type Finding = { position: SudokuPosition } & ({ puzzle: Puzzle } | { puzzle?: undefined; fault: string });

export async function examine(solver: Solver, input: SudokuInput): Promise<Finding> {
  const { position, variant, solutions, solution, level } = await solver.run("examineSudoku", [input]);
  if (solution) return { position, puzzle: { ...position, solution, level, variant } };
  const clashes = position.clashes.map((clash) => clash.text);
  if (clashes.length > 0) return { position, fault: `the givens clash: ${list(clashes, 3)}` };
  const missing = `a given ${variant ? "or a rule " : ""}may be missing`;
  const fault = solutions ? `the puzzle has several solutions: ${missing}` : "the puzzle has no solution";
  return { position, fault };
}

/** Refuses what is not a puzzle with one solution, and says why. */
export async function playable(solver: Solver, givens: Givens): Promise<Puzzle> {
  const finding = await examine(solver, storedInput(givens));
  if (!finding.puzzle) throw new Refused({ message: finding.fault });
  const { puzzle } = finding;
  // The rules stay as they were written, so that the game's id is the same in every release.
  return puzzle.variant && givens.rules ? { ...puzzle, variant: { ...puzzle.variant, rules: givens.rules } } : puzzle;
}
