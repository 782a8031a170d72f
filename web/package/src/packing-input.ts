// A packing puzzle as the caller gives it, and its way into the module.

import { Packing } from "../wasm/excover_bg.js";
import type { Part } from "../wasm/parts.js";
import { flag, plain, refuse, text } from "./arguments.js";
import { ExcoverError } from "./error.js";
import { call, lend, load } from "./module.js";

/** The shape of the cells. Squares are cubes on a board of several layers. */
export type Grid = "square" | "hexagonal" | "triangular" | "prisms" | "spheres" | "rhombic" | "tetra-octa";

export type Axis = "layers" | "rows" | "columns";

/** What makes one packing better than another. */
export type PackingGoal = "most-cells" | "most-pieces" | "fewest-pieces" | "least-cost";

/** How many copies of a piece a solution has, or how many holes: a number, any number, or a range. */
export type Copies = number | "any" | readonly [number, number | "any"];

/** What may be said of one piece, or of each piece of a set. */
export interface PieceRules {
  count?: Copies;
  /** Whether it may be rotated, in place of what the puzzle says. */
  rotations?: boolean;
  /** Whether it may be turned over, in place of what the puzzle says. */
  flips?: boolean;
  /** The cost of each copy. A string keeps every digit. */
  cost?: number | string;
}

export type PieceSet = string | ({ name: string } & PieceRules);

export interface PieceData extends PieceRules {
  shape: string;
  /** A picture of the piece with a letter on each cell that has a colour. */
  colors?: string;
}

/** A puzzle as data, with the keys of a packing file. */
export interface PackingData {
  version?: number;
  grid?: Grid;
  /** A full board: rows and columns, with layers before them for a solid. */
  box?: readonly number[];
  /** A picture, in place of a box: `#` is a cell, `?` one that may stay empty, `.` a gap, and `/` ends a row. */
  board?: string;
  /** How many of the `?` cells stay empty. On a board without any, how many of all its cells do. */
  holes?: Copies;
  /** The directions in which the last cells of the board touch the first. */
  wrap?: Axis | readonly Axis[];
  /** A picture of the board with a letter on each cell that has a colour. */
  colors?: string;
  /** For a colour of the pieces, the letters of the board's colours that it may lie on. By default that is its own. */
  matches?: Readonly<Record<string, string>>;
  /** A word for each cell, row by row. Among squares they also serve as the board, if none is given. */
  labels?: string;
  /** Labels whose cells stay open. */
  open?: string | number | readonly (string | number)[];
  /** Leaves this month, day and weekday open: `MM-DD`, or `YYYY-MM-DD`, which a calendar with weekdays needs. */
  date?: string;
  /** The labels of the twelve months, and of the seven weekdays from Monday on, if they are not in English. */
  months?: readonly string[];
  weekdays?: readonly string[];
  /** Whether pieces may be rotated, as by default. */
  rotations?: boolean;
  /** Whether flat pieces may be turned over. By default they may if they may be rotated. */
  flips?: boolean;
  /** Whether pieces of one shape are told apart if their names differ. */
  tell_apart?: boolean;
  /** Whether `distinct` tells a solution from its mirror image. */
  rotations_only?: boolean;
  /** Whether `distinct` takes a solution and its mirror image for one whenever both can be built, as BurrTools does. */
  partial_mirrors?: boolean;
  /** What `optimizePacking` looks for. */
  goal?: PackingGoal;
  /** Such as `pentominoes` or `hexiamonds`. */
  set?: PieceSet | readonly PieceSet[];
  pieces?: Readonly<Record<string, string | PieceData>>;
  /** A picture of the board with a letter on each cell of a piece that is already in place. */
  fixed?: string;
}

/** A packing puzzle. A string is TOML. */
export type PackingInput = string | PackingData;

/** What a question changes in the puzzle. */
interface Changes {
  rotationsOnly?: boolean;
  goal?: PackingGoal;
  needsGoal?: boolean;
}

/** @internal As YYYY-M-D, in the user's time zone. */
export function today(): string {
  const now = new Date();
  return `${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}`;
}

/** Data as TOML. JSON's strings and numbers are TOML's too, and this spares the module a second reader. */
function assignments(table: object): string[] {
  const value = (data: unknown): string => {
    if (Array.isArray(data)) return `[${data.map(value).join(", ")}]`;
    if (data && typeof data === "object") return `{ ${assignments(data).join(", ")} }`;
    return JSON.stringify(data).replaceAll("\x7f", "\\u007f");
  };
  const given = Object.entries(table).filter(([, data]) => data !== null);
  return given.map(([key, data]) => `${value(key)} = ${value(data)}`);
}

function readToml(toml: string, { rotationsOnly, goal, needsGoal = false }: Changes): Packing {
  if (rotationsOnly !== undefined) flag("`rotationsOnly`", rotationsOnly);
  if (goal !== undefined) text("`goal`", goal);
  return call(() => new Packing(toml, today(), rotationsOnly, goal, needsGoal));
}

function read(puzzle: PackingInput, changes: Changes): Packing {
  if (typeof puzzle === "string") return readToml(puzzle, changes);
  if (Object(puzzle) !== puzzle) refuse("a puzzle is TOML, or an object with its keys");
  if (ArrayBuffer.isView(puzzle) || puzzle instanceof ArrayBuffer) {
    refuse("a puzzle is TOML, or an object with its keys: `readBurrProblem` reads the bytes of a BurrTools file");
  }
  const lines = assignments(JSON.parse(JSON.stringify(puzzle, plain)) as object);
  try {
    return readToml(lines.join("\n"), changes);
  } catch (error) {
    // A line of a file that the caller never saw would mean nothing.
    throw error instanceof ExcoverError ? new ExcoverError({ message: error.remark.message }) : error;
  }
}

/** @internal Reads a puzzle for a question that this part of the module answers. */
export async function ask<T>(
  puzzle: PackingInput,
  question: (packing: Packing) => T,
  part: Part = "packing",
  changes: Changes = {},
): Promise<T> {
  await load(part);
  return lend(read(puzzle, changes), question);
}
