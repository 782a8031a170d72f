// Packing pieces into a board of squares, cubes, hexagons or triangles.

import { Packing, presets } from "../wasm/excover_bg.js";
import type { Part } from "../wasm/parts.js";
import { plain, refuse, settings, text, wholes } from "./arguments.js";
import { ExcoverError } from "./error.js";
import { call, lend, load } from "./module.js";
import { answers, first, type SearchOptions, total } from "./search.js";

export type Grid = "square" | "hexagonal" | "triangular";

/** How many copies of a piece a solution has: a number, any number, or a range. */
export type Copies = number | "any" | readonly [number, number | "any"];

export type PieceSet = string | { name: string; count?: Copies };

/** A puzzle as data, with the keys of a packing file. */
export interface PackingData {
  grid?: Grid;
  /** A full board: rows and columns, with layers before them for a solid. */
  box?: readonly number[];
  /** A picture, in place of a box: `#` is a cell, `?` one that may stay empty, `.` a gap, and `/` ends a row. */
  board?: string;
  /** Makes the board a calendar, and leaves this month and day open: `MM-DD`, with or without a year before it. */
  date?: string;
  /** Whether flat pieces may be turned over, as by default. */
  flips?: boolean;
  /** Such as `pentominoes` or `hexiamonds`. */
  set?: PieceSet | readonly PieceSet[];
  pieces?: Readonly<Record<string, string | { shape: string; count?: Copies }>>;
  /** A picture of the board with a letter on each cell of a piece that is already in place. */
  fixed?: string;
}

/** A packing puzzle. A string is TOML. */
export type PackingInput = string | PackingData;

/** The layer, row and column of a cell in a picture, from 1. */
export type Place = [layer: number, row: number, column: number];

/** A piece on the board. */
export interface Placed {
  name: string;
  cells: Place[];
  fixed: boolean;
}

export interface PackingLayout {
  grid: Grid;
  /** Whether hexagons, or triangles that point up, are where row and column add up to an odd number on the board. */
  odd: boolean;
  flips: boolean;
  /** For a calendar, its date as the puzzle has it. The two cells that it leaves open are not among those below. */
  date: string | null;
  /** The cells that must be filled, and those that may be. */
  cells: Place[];
  optional: Place[];
  /** One for each name, facing as it was drawn. In their pictures that sum is even. */
  pieces: { name: string; count: Copies; cells: Place[] }[];
  fixed: Placed[];
  /** A plain reason why there is no solution, if one is seen without a search. */
  obstacle: string | null;
  /** The puzzle as a file. */
  toml: string;
}

export interface PackingPreset {
  name: string;
  about: string;
  toml: string;
}

export interface PackingOptions extends SearchOptions {
  /** Whether solutions that are turns or reflections of each other count as one. */
  distinct?: boolean;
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

function read(puzzle: PackingInput): Packing {
  if (typeof puzzle === "string") return call(() => new Packing(puzzle));
  if (Object(puzzle) !== puzzle) refuse("a puzzle is TOML, or an object with its keys");
  const lines = assignments(JSON.parse(JSON.stringify(puzzle, plain)) as object);
  try {
    return read(lines.join("\n"));
  } catch (error) {
    // A line of a file that the caller never saw would mean nothing.
    throw error instanceof ExcoverError ? new ExcoverError({ message: error.remark.message }) : error;
  }
}

function isDistinct(options: PackingOptions): boolean {
  return Boolean(settings(options, "distinct", "signal", "onProgress").distinct);
}

async function ask<T>(puzzle: PackingInput, question: (packing: Packing) => T, part: Part = "packing"): Promise<T> {
  await load(part);
  return lend(read(puzzle), question);
}

/** The puzzles that are built in. The calendar leaves `date` open: `MM-DD`, by default today. */
export async function packingPresets(date?: string): Promise<PackingPreset[]> {
  await load("packing");
  const today = new Date();
  const day = text("a date such as 10-06", date ?? `${today.getMonth() + 1}-${today.getDate()}`);
  return JSON.parse(call(() => presets(day))) as PackingPreset[];
}

/** Reads a puzzle without searching it. */
export async function readPacking(puzzle: PackingInput): Promise<PackingLayout> {
  return JSON.parse(await ask(puzzle, (packing) => packing.layout())) as PackingLayout;
}

/** The exact number of solutions. */
export async function countPackings(puzzle: PackingInput, options: PackingOptions = {}): Promise<bigint> {
  return total(await ask(puzzle, (packing) => packing.count(isDistinct(options)), "packingSearch"), options);
}

/** The solutions, each found when it is asked for, in an order that the puzzle fixes. */
export async function* packings(puzzle: PackingInput, options: PackingOptions = {}): AsyncGenerator<Placed[], void> {
  yield* answers<Placed[]>(await ask(puzzle, (packing) => packing.list(isDistinct(options)), "packingSearch"), options);
}

/** A solution, or null if there is none. */
export function solvePacking(puzzle: PackingInput, options: SearchOptions = {}): Promise<Placed[] | null> {
  return first(packings(puzzle, options));
}

/** For a puzzle that was found to have no solution: the reason and what would help, if they are known. */
export async function whyNoPacking(puzzle: PackingInput): Promise<string | null> {
  return (await ask(puzzle, (packing) => packing.why_none(), "packingSearch")) ?? null;
}

/** Everywhere that one more piece of this name can go, clear of the fixed pieces. */
export async function placements(puzzle: PackingInput, name: string): Promise<Placed[]> {
  return JSON.parse(await ask(puzzle, (packing) => packing.placements(String(name)))) as Placed[];
}

/** An SVG document of the board with these pieces on it. They need not fill it. */
export async function drawPacking(puzzle: PackingInput, pieces: readonly Omit<Placed, "fixed">[]): Promise<string> {
  const names = pieces.map(({ name }) => String(name));
  const sizes = Uint32Array.from(pieces, ({ cells }) => cells.length);
  const places = wholes(
    "a cell",
    pieces.flatMap(({ cells }) => cells.flat()),
  );
  return ask(puzzle, (packing) => packing.svg(names, sizes, places));
}

/** The puzzle's exact cover problem, as DLX text. */
export function packingProblem(puzzle: PackingInput): Promise<string> {
  return ask(puzzle, (packing) => packing.dlx());
}
