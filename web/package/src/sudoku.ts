// Sudoku from 4x4 to 25x25, and its variants. Cells count from 0, row by row. In a cell's marks, bit `d - 1` stands for
// digit `d`.

import { flag, refuse, seedOf, settings, text, whole, wholes } from "./arguments.js";
import { call, load } from "./module.js";
import { ask, type SudokuInput, type SudokuRules, withPuzzle, withRules } from "./sudoku-input.js";

export type { SudokuCells, SudokuInput, SudokuRules } from "./sudoku-input.js";

export type Level = "easy" | "medium" | "hard" | "expert" | "extreme";

export interface SudokuPosition {
  /** The number of rows. For a samurai it is 21, and there are 9 `symbols`. */
  size: number;
  /** Both are 0 for a jigsaw. */
  boxRows: number;
  boxColumns: number;
  /** How the puzzle writes each digit from 1 on, such as "0" to "F". */
  symbols: string[];
  /** Each cell's digit, or 0 for a blank. */
  cells: number[];
  /** The places between overlapping grids, which take no digit. */
  gaps: number[];
  /** For each cell, those that must differ from it. */
  peers: number[][];
  /** For each blank, the digits that no peer holds and its own mark, such as that of an odd cell, allows. */
  marks: number[];
  /** For each cell, the pencil marks that are part of the puzzle, or 0. */
  givenMarks: number[];
  /** The pairs of peers with the same digit, and the filled cells of each constraint that can't be met. */
  clashes: { cells: number[]; text: string }[];
  /** Whether it has more than givens and boxes: further rules, a title or notes. */
  hasRules: boolean;
  /** What its text holds that no rule accounts for. Answers may be wrong for that reason, so show these beside them. */
  notes: string[];
}

export interface SudokuDescription {
  /** All its rules, with its title and the like, and without its givens. */
  rules: SudokuRules;
  /** The rules as sentences for a player. */
  instructions: string[];
  /** Each cage, line and other mark: its name, its cells, and its number or digits. */
  constraints: { text: string; cells: number[]; values: number[] }[];
  /** A square SVG document of the grid's lines and all that the rules draw, with no digits. */
  svg: string;
  /** The rows and columns of the picture on each side of the grid, for the clues outside it. */
  margin: number;
}

export interface SudokuAnswer {
  /** 2 stands for two or more. */
  solutions: 0 | 1 | 2;
  /** A solution on one line, in the symbols of the puzzle. */
  solution: string | null;
  /** The puzzle's notes, if it has any. */
  notes?: string[];
}

export interface Candidate {
  cell: number;
  digit: number;
}

export type HouseKind = "box" | "row" | "column" | "region" | "diagonal" | "window" | "group" | "extra";

/** One deduction. It has a placement or eliminations. */
export interface SudokuHint {
  technique: string;
  rating: number;
  /** The step in words. */
  text: string;
  placement: Candidate | null;
  eliminations: Candidate[];
  /** The houses that the reasoning looks at. With overlapping grids, each names its `grid`. */
  houses: { kind: HouseKind; index: number; grid?: number }[];
  /** The cells of those houses, and of the cage, line or other mark that it uses. */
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
  /** The rules that the puzzle is to have. */
  rules?: SudokuRules;
  /** Whether it gets cages of its own, and whether it gets jigsaw regions of its own. */
  killer?: boolean;
  jigsaw?: boolean;
  /** The cells that are to have givens, as a grid with `x` for a given and `.` for a blank. */
  pattern?: string;
  /** A technique that solving it must need, such as `x-wing`. */
  needs?: string;
  /** By default that of the rules or of the pattern, or else 9. */
  size?: number;
  /** With the other settings it fixes the puzzle. By default it is random. */
  seed?: number | bigint;
}

export interface GeneratedSudoku {
  /** The givens and the solution, each on one line. */
  puzzle: string;
  solution: string;
  /** All its rules, unless it is classic. The puzzle is then `{ text: puzzle, rules }`. */
  rules?: SudokuRules;
}

/** Reads a puzzle without searching it. */
export function readSudoku(puzzle: SudokuInput): Promise<SudokuPosition> {
  return withPuzzle("a puzzle", puzzle, (handle) => ask((solvers) => solvers.read(handle)));
}

/** A puzzle's rules as an object, in words and as a picture. */
export function describeSudoku(puzzle: SudokuInput): Promise<SudokuDescription> {
  return withPuzzle("a puzzle", puzzle, async (handle) => {
    await load("sudokuRules");
    return JSON.parse(call(() => handle.describe())) as SudokuDescription;
  });
}

/** Finds a solution and looks for a second. */
export function solveSudoku(puzzle: SudokuInput): Promise<SudokuAnswer> {
  return withPuzzle("a puzzle", puzzle, (handle) => ask((solvers) => solvers.solve(handle)));
}

/** The first solutions, up to `limit`, each on one line. */
export function sudokuSolutions(puzzle: SudokuInput, limit: number): Promise<string[]> {
  return withPuzzle("a puzzle", puzzle, async (handle) => {
    whole("the limit", limit);
    await load("sudokuSearch");
    return ask((solvers) => solvers.solutions(handle, limit));
  });
}

/** The true candidates: for each cell, the marks of the digits that it has in some solution. */
export function sudokuCandidates(puzzle: SudokuInput): Promise<number[]> {
  return withPuzzle("a puzzle", puzzle, async (handle) => {
    await load("sudokuSetting");
    return ask((solvers) => solvers.candidates(handle));
  });
}

/** The puzzle as an f-puzzles link, which SudokuPad opens too. Overlapping grids and cages with repeats have none. */
export function sudokuLink(puzzle: SudokuInput): Promise<string> {
  return withPuzzle("a puzzle", puzzle, async (handle) => {
    await load("sudokuSetting");
    return call(() => handle.link());
  });
}

/** How hard a puzzle with one solution is, on Sukaku Explainer's scale. The very hardest take seconds. */
export function rateSudoku(puzzle: SudokuInput): Promise<{ rating: number; level: Level }> {
  return withPuzzle("a puzzle", puzzle, (handle) => ask((solvers) => solvers.rate(handle)));
}

/** The level of a puzzle with one solution. For an extreme one this is much quicker than its rating. */
export function sudokuLevel(puzzle: SudokuInput): Promise<Level> {
  return withPuzzle("a puzzle", puzzle, (handle) => ask((solvers) => solvers.level(handle)));
}

/** The easiest step from a position, or null if it is full. What `marks` have ruled out is not hinted at again. */
export function hintSudoku(position: SudokuInput, marks?: readonly number[]): Promise<SudokuHint | null> {
  return withPuzzle("a position", position, (handle) =>
    ask((solvers) => solvers.hint(handle, marks && wholes("the marks", marks))),
  );
}

/** A puzzle with one solution. An easy classic 9x9 has 36 to 40 givens, and a medium one 30 to 34. */
export async function generateSudoku(request: SudokuRequest = {}): Promise<GeneratedSudoku> {
  const ofVariants = ["rules", "killer", "jigsaw", "pattern", "needs"] as const;
  settings(request, "difficulty", "symmetry", "clues", "minimal", "size", "seed", ...ofVariants);
  const { size, symmetry = "none", difficulty, clues, seed } = request;
  const { minimal, rules, killer = false, jigsaw = false, pattern, needs } = request;
  const limits = wholes("`clues`", typeof clues === "number" ? [clues, clues] : (clues ?? []));
  if (clues && limits.length !== 2) refuse("`clues` is a number, or the fewest and the most");
  const choices = [
    size === undefined ? undefined : whole("a size", size),
    seedOf(seed),
    difficulty?.toString(),
    String(symmetry),
    limits,
    minimal === undefined ? undefined : flag("`minimal`", minimal),
    flag("`killer`", killer),
    flag("`jigsaw`", jigsaw),
    needs === undefined ? undefined : text("`needs`", needs),
  ] as const;
  // The size goes with the rules, whose cells are read for it.
  const sized = size !== undefined && typeof rules === "object" ? { size, ...rules } : rules;
  return withRules(sized, async (handle) => {
    if (pattern !== undefined) {
      await load("sudokuText");
      call(() => handle.add_pattern(text("`pattern`", pattern)));
    }
    const made = await ask<GeneratedSudoku>((solvers) => solvers.generate(handle, ...choices));
    if (rules === undefined && !handle.has_rules()) return made;
    await load("sudokuRules");
    return { ...made, rules: JSON.parse(handle.fields()) as SudokuRules };
  });
}
