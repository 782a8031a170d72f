// A Sudoku on its way into the module, and the parts of the module that it needs.

import { Sudoku, SudokuPuzzle } from "../wasm/excover_bg.js";
import { plain, refuse, settings, text, wholes } from "./arguments.js";
import { ExcoverError } from "./error.js";
import { call, load, release } from "./module.js";

/** Names such as `"r1c1 r1c2"`, a straight run such as `"r1c1-r1c4"`, or a list of those or of `[row, column]` from 0. */
export type SudokuCells = string | readonly (string | readonly [row: number, column: number])[];

/** The keys of a Sudoku's TOML file. Those of the other rules, such as `"anti-knight"` or `arrows`, go here too. */
export interface SudokuRules {
  /** The number of digits. Cages, lines and other marks are taken to be on a 9x9 grid without it. */
  size?: number;
  /** The rows and columns of a box, such as `"3x2"`. */
  box?: string;
  diagonal?: boolean;
  samurai?: boolean;
  /** Jigsaw regions: a label for each cell. */
  regions?: string;
  cages?: readonly (SudokuCells | { sum?: number; cells: SudokuCells })[];
  thermometers?: readonly SudokuCells[];
  givens?: string;
  title?: string;
  author?: string;
  /** The rules in the setter's words. */
  text?: string;
  notes?: readonly string[];
  [key: string]: unknown;
}

/** Text in any usual form, such as a line, a grid, an f-puzzles link or TOML. The rules in the text always count. */
export type SudokuInput =
  | string
  | {
      text?: string;
      /** In place of `text`: each cell's digit, or 0 for a blank. With neither, the givens are those of `rules`. */
      cells?: readonly number[];
      /** By default the boxes are as square as can be, and no taller than wide. */
      box?: readonly [rows: number, columns: number];
      /** Rules on top of those in the text. */
      rules?: SudokuRules;
    };

type Source = Exclude<SudokuInput, string>;
type Work<T> = (handle: SudokuPuzzle) => Promise<T>;

/** What the module says to a question that needs the planner, until it is told that the planner is loaded. */
const NEEDS_PLANNER = "the planner is not loaded";

let solvers: Sudoku | undefined;

/** @internal Asks a question whose answer is JSON. */
export async function ask<T>(question: (solvers: Sudoku) => string): Promise<T> {
  const handle = (solvers ??= new Sudoku());
  try {
    return JSON.parse(call(() => question(handle))) as T;
  } catch (error) {
    // Up to 9 digits can do without the planner, and only the module can tell how many a puzzle has.
    if (!(error instanceof ExcoverError) || error.message !== NEEDS_PLANNER) throw error;
    await load("sudokuSearch");
    handle.allow_planner();
    return ask(question);
  }
}

async function withSource<T>({ text, cells, box, rules }: Source, work: Work<T>): Promise<T> {
  const [boxes, digits] = [box && wholes("`box`", box).join("x"), cells && wholes("`cells`", cells)];
  const fields = rules === undefined ? undefined : JSON.stringify(rules, plain);
  await load(fields !== undefined ? "sudokuRules" : text !== undefined ? "sudokuText" : "sudoku");
  const isToml = text !== undefined && SudokuPuzzle.is_toml(text);
  if (isToml) await load("sudokuToml");
  const handle = call(() => new SudokuPuzzle(boxes));
  try {
    call(() => {
      if (fields !== undefined) handle.add_fields(fields);
      if (digits) handle.add_cells(digits);
      if (isToml) handle.add_toml(text);
      else if (text !== undefined) handle.add_text(text);
    });
    return await work(handle);
  } finally {
    release(handle);
  }
}

/** @internal Works with rules that have no puzzle yet. */
export function withRules<T>(rules: SudokuRules | undefined, work: Work<T>): Promise<T> {
  return withSource({ rules }, work);
}

/** @internal Works with a puzzle in the module's memory, and then frees it. */
export async function withPuzzle<T>(what: string, puzzle: SudokuInput, work: Work<T>): Promise<T> {
  if (typeof puzzle !== "object" || Array.isArray(puzzle)) {
    return withSource({ text: text(what, puzzle as string) }, work);
  }
  const { text: written, cells, rules } = settings(puzzle, "text", "cells", "box", "rules");
  if (written !== undefined) text(what, written);
  else if (!cells && !rules) refuse(`${what} has \`text\`, \`cells\` or \`rules\``);
  return withSource(puzzle, work);
}
