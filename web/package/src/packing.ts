// Packing pieces into a board of squares, cubes, hexagons, triangles, spheres or one of a few other grids.

import { presets, type Search } from "../wasm/excover_bg.js";
import { list, settings, text, wholes } from "./arguments.js";
import { call, load } from "./module.js";
import { type BestOptions, improve, type Optimum } from "./optimize.js";
import {
  ask,
  type Axis,
  type Copies,
  type Grid,
  type PackingData,
  type PackingGoal,
  type PackingInput,
  today,
} from "./packing-input.js";
import { answers, first, type SearchOptions, total } from "./search.js";

/** The layer, row and column of a cell in a picture, from 1. */
export type Place = [layer: number, row: number, column: number];

/** A piece on the board. */
export interface Placed {
  name: string;
  cells: Place[];
  fixed: boolean;
  /** If the piece has colours: the letter of the colour on each of those cells, or `#` for none. */
  colors?: string;
}

/** A piece as the puzzle gives it. It has `rotations` and `flips` only if those are not left to the puzzle. */
export interface PackingPiece {
  name: string;
  count: Copies;
  cells: Place[];
  /** As those of a piece on the board. */
  colors?: string;
  rotations?: boolean;
  flips?: boolean;
  cost?: string;
}

/** A cell of the board with a word on it. */
export interface PackingLabel {
  place: Place;
  text: string;
  /** Whether the puzzle leaves the cell open, so that no piece may cover it. */
  open: boolean;
  /** Whether the cell may stay empty when it is not open. */
  optional: boolean;
  color: string | null;
}

export interface PackingLayout {
  grid: Grid;
  /** Whether hexagons, or triangles that point up, are where row and column add up to an odd number on the board. */
  odd: boolean;
  /** Whether pieces may be rotated and turned over, unless they have rules of their own. */
  rotations: boolean;
  flips: boolean;
  /** Whether the puzzle takes a date. */
  calendar: boolean;
  /** For a calendar, its date as the puzzle has it. The cells that it leaves open are not among those below. */
  date: string | null;
  /** The cells that must be filled, and those that may be. */
  cells: Place[];
  optional: Place[];
  /** The cells that have a colour, each with its letter. */
  colors: [Place, string][];
  labels: PackingLabel[];
  /** The directions in which the board wraps round, each with its length, gaps included. */
  wrap: [Axis, number][];
  /** One for each name, facing as it was drawn. In their pictures that sum is even. */
  pieces: PackingPiece[];
  fixed: Placed[];
  /** A plain reason why there is no solution, if one is seen without a search. */
  obstacle: string | null;
  /** The puzzle as a file, and as an object with the keys of that file. */
  toml: string;
  data: PackingData;
}

export interface PackingPreset {
  name: string;
  about: string;
  toml: string;
}

export interface PackingOptions extends SearchOptions {
  /** Whether solutions that are turns or reflections of each other count as one. */
  distinct?: boolean;
  /** Whether a solution and its mirror image count as two. It overrides `rotations_only`, and if true implies `distinct`. */
  rotationsOnly?: boolean;
}

export interface OptimizePackingOptions extends BestOptions<Placed[]> {
  /** By default the puzzle's `goal`, or else `most-cells`. */
  goal?: PackingGoal;
}

function begin(puzzle: PackingInput, question: "count" | "list", options: PackingOptions): Promise<Search> {
  const { distinct, rotationsOnly } = settings(options, "distinct", "rotationsOnly", "signal", "onProgress");
  const isDistinct = Boolean(distinct ?? rotationsOnly);
  return ask(puzzle, (packing) => packing[question](isDistinct), "packingSearch", { rotationsOnly });
}

/** The puzzles that are built in. The calendar leaves `date` open: `MM-DD`, by default today. */
export async function packingPresets(date?: string): Promise<PackingPreset[]> {
  await load("packing");
  const day = text("a date such as 10-06", date ?? today().slice("YYYY-".length));
  return JSON.parse(call(() => presets(day))) as PackingPreset[];
}

/** Reads a puzzle without searching it. */
export async function readPacking(puzzle: PackingInput): Promise<PackingLayout> {
  const layout = JSON.parse(await ask(puzzle, (packing) => packing.layout())) as PackingLayout;
  // The module writes null for a key that the puzzle doesn't have.
  const data = JSON.stringify(layout.data, (_, value: unknown) => value ?? undefined);
  return { ...layout, data: JSON.parse(data) as PackingData };
}

/** The exact number of solutions. */
export async function countPackings(puzzle: PackingInput, options: PackingOptions = {}): Promise<bigint> {
  return total(await begin(puzzle, "count", options), options);
}

/** The solutions, each found when it is asked for, in an order that the puzzle fixes. */
export async function* packings(puzzle: PackingInput, options: PackingOptions = {}): AsyncGenerator<Placed[], void> {
  yield* answers<Placed[]>(await begin(puzzle, "list", options), options);
}

/** A solution, or null if there is none. */
export function solvePacking(puzzle: PackingInput, options: SearchOptions = {}): Promise<Placed[] | null> {
  return first(packings(puzzle, options));
}

/** The best packing, with a proof unless the search is aborted. Its `cost` is in the goal's unit, such as cells. */
export async function optimizePacking(
  puzzle: PackingInput,
  options: OptimizePackingOptions = {},
): Promise<Optimum<Placed[]>> {
  const { goal } = settings(options, "goal", "signal", "onProgress");
  const search = await ask(puzzle, (packing) => packing.optimize(), "packingSearch", { goal, needsGoal: true });
  return improve(search, options, (pieces: Placed[]) => pieces);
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
  const names = list("`pieces`", pieces).map(({ name }) => String(name));
  const colors = pieces.map(({ colors }) => text("`colors`", colors ?? ""));
  const sizes = Uint32Array.from(pieces, ({ cells }) => cells.length);
  const places = wholes(
    "a cell",
    pieces.flatMap(({ cells }) => cells.flat()),
  );
  return ask(puzzle, (packing) => packing.svg(names, colors, sizes, places), "packingPicture");
}

/** The puzzle's exact cover problem, as DLX text. */
export function packingProblem(puzzle: PackingInput): Promise<string> {
  return ask(puzzle, (packing) => packing.dlx());
}
