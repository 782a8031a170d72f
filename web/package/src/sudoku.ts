// Classic Sudoku from 4x4 to 25x25. A puzzle is text in any usual form: a line, a grid, CSV or JSON.
// Cells count from 0, row by row. In a cell's marks, bit `d - 1` stands for digit `d`.

import { Sudoku } from "../wasm/excover_bg.js";
import { refuse, settings, text, whole, wholes } from "./arguments.js";
import { ExcoverError } from "./error.js";
import { call, load } from "./module.js";

export type Level = "easy" | "medium" | "hard" | "expert" | "extreme";

/** A puzzle's text. Its boxes are as square as can be and no taller than wide, unless `box` gives their shape. */
export type SudokuInput = string | { text: string; box?: readonly [rows: number, columns: number] };

export interface SudokuPosition {
  size: number;
  boxRows: number;
  boxColumns: number;
  /** How the puzzle writes each digit from 1 on, such as "0" to "F". */
  symbols: string[];
  /** Each cell's digit, or 0 for a blank. */
  cells: number[];
  /** For each cell, those that must differ from it. */
  peers: number[][];
  /** For each blank, the digits that no peer holds. */
  marks: number[];
  /** The pairs of peers with the same digit. */
  clashes: { cells: [number, number]; text: string }[];
}

export interface SudokuAnswer {
  /** 2 stands for two or more. */
  solutions: 0 | 1 | 2;
  /** A solution on one line, in the symbols of the puzzle. */
  solution: string | null;
}

export interface Candidate {
  cell: number;
  digit: number;
}

/** One deduction. It has a placement or eliminations. */
export interface SudokuHint {
  technique: string;
  rating: number;
  /** The step in words. */
  text: string;
  placement: Candidate | null;
  eliminations: Candidate[];
  /** The houses that the reasoning looks at, and their cells. */
  houses: { kind: "box" | "row" | "column"; index: number }[];
  region: number[];
  /** The candidates that form the pattern, and those that play a second part. */
  pattern: Candidate[];
  guards: Candidate[];
  /** Lines of reasoning, each from an assumption. */
  chains: (Candidate & { holds: boolean })[][];
}

export interface SudokuRequest {
  /** A level, a rating such as `4.2`, or a range such as `3.0-4.5`. By default any. */
  difficulty?: Level | `${number}` | `${string}-${string}`;
  symmetry?: "none" | "rotate180" | "rotate90" | "mirror" | "flip" | "diagonal" | "anti-diagonal" | "full";
  /** How many givens, or the fewest and the most. By default easy and medium puzzles have some to spare. */
  clues?: number | readonly [number, number];
  /** True leaves no given that could go. False keeps such givens where that brings the rating into range. */
  minimal?: boolean;
  /** By default 9. */
  size?: number;
  /** With the other settings it fixes the puzzle. By default it is random. */
  seed?: number | bigint;
}

/** What the module says to a question that needs the planner, until it is told that the planner is loaded. */
const NEEDS_PLANNER = "the planner is not loaded";

let solvers: Sudoku | undefined;

async function ask<T>(question: (solvers: Sudoku) => string): Promise<T> {
  await load("sudoku");
  const handle = (solvers ??= new Sudoku());
  try {
    return JSON.parse(call(() => question(handle))) as T;
  } catch (error) {
    // Only 9x9 can do without the planner, and only the module can tell a puzzle's size.
    if (!(error instanceof ExcoverError) || error.message !== NEEDS_PLANNER) throw error;
    await load("solver");
    handle.allow_planner();
    return ask(question);
  }
}

function seedOf(seed: number | bigint): bigint {
  if ((typeof seed === "bigint" || Number.isInteger(seed)) && 0 <= seed && seed < 2 ** 64) return BigInt(seed);
  refuse(`a seed is a whole number from 0 to 2^64 - 1, not ${seed}`);
}

/** The text of a puzzle, and its boxes as the module takes them. */
function parts(what: string, puzzle: SudokuInput): [text: string, box: string | undefined] {
  if (typeof puzzle !== "object" || Array.isArray(puzzle)) return [text(what, puzzle as string), undefined];
  const { text: written, box } = settings(puzzle, "text", "box");
  return [text(what, written), box && wholes("`box`", box).join("x")];
}

/** Reads a puzzle without searching it. */
export function readSudoku(puzzle: SudokuInput): Promise<SudokuPosition> {
  return ask((solvers) => solvers.read(...parts("a puzzle", puzzle)));
}

/** Finds a solution and looks for a second. */
export function solveSudoku(puzzle: SudokuInput): Promise<SudokuAnswer> {
  return ask((solvers) => solvers.solve(...parts("a puzzle", puzzle)));
}

/** How hard a puzzle with one solution is, on Sudoku Explainer's scale. The very hardest take seconds. */
export function rateSudoku(puzzle: SudokuInput): Promise<{ rating: number; level: Level }> {
  return ask((solvers) => solvers.rate(...parts("a puzzle", puzzle)));
}

/** The level of a puzzle with one solution. For an extreme one this is much quicker than its rating. */
export function sudokuLevel(puzzle: SudokuInput): Promise<Level> {
  return ask((solvers) => solvers.level(...parts("a puzzle", puzzle)));
}

/** The easiest step from a position, or null if it is full. What `marks` have ruled out is not hinted at again. */
export function hintSudoku(position: SudokuInput, marks?: readonly number[]): Promise<SudokuHint | null> {
  return ask((solvers) => solvers.hint(...parts("a position", position), marks && wholes("the marks", marks)));
}

/** A puzzle with one solution, each on one line. An easy 9x9 has 36 to 40 givens, and a medium one 30 to 34. */
export function generateSudoku(request: SudokuRequest = {}): Promise<{ puzzle: string; solution: string }> {
  return ask((solvers) => {
    settings(request, "difficulty", "symmetry", "clues", "minimal", "size", "seed");
    const { size = 9, symmetry = "none", difficulty, clues, seed = Math.floor(Math.random() * 2 ** 53) } = request;
    const limits = wholes("`clues`", typeof clues === "number" ? [clues, clues] : (clues ?? []));
    if (clues && limits.length !== 2) refuse("`clues` is a number, or the fewest and the most");
    const { minimal } = request;
    if (minimal !== undefined && typeof minimal !== "boolean") refuse("`minimal` is true or false");
    const level = difficulty?.toString();
    return solvers.generate(whole("a size", size), seedOf(seed), level, String(symmetry), limits, minimal);
  });
}
