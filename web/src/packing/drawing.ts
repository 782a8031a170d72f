// A puzzle as the editor holds and saves it. Unlike a packing file it may be unfinished.

import type { Copies, Grid, PackingLayout, Place, Placed } from "excover";

import { type Check, isFlag, isList, isObject, isText, isTuple, isWhole } from "../shell/checks";
import type { Tiling } from "../shell/shapes";
import { Refused } from "../solver/errors";

export interface Piece {
  name: string;
  count: Copies;
  cells: Place[];
}

export interface Drawing {
  title: string;
  grid: Grid;
  odd: boolean;
  flips: boolean;
  /** The cells that must be filled, and those that may be. */
  cells: Place[];
  optional: Place[];
  pieces: Piece[];
  fixed: Placed[];
  /** For the calendar, its day as YYYY-MM-DD. */
  date: string | null;
}

/** The editor shows pictures of up to so many layers, rows or columns, places in all, and pieces. */
export const MOST_ALONG = 100;
const MOST_PLACES = 2500;
const MOST_PIECES = 200;

export const key = (place: Place): string => place.join();

export const board = ({ cells, optional }: Drawing): Place[] => [...cells, ...optional];

/** The least or the greatest layer, row and column of some places. */
export const corner = (places: Place[], pick: (a: number, b: number) => number): Place =>
  places.reduce((best, place) => best.map((value, axis) => pick(value, place[axis])) as Place, places[0] ?? [1, 1, 1]);

export function tilingOf({ grid, odd }: Pick<Drawing, "grid" | "odd">, places: Place[]): Tiling {
  return { grid, odd, pitch: corner(places, Math.max)[2] + 0.5 };
}

/** The fewest and the most copies. */
export function range(count: Copies): [number, number] {
  const [least, most] = typeof count === "object" ? count : [count === "any" ? 0 : count, count];
  return [least, most === "any" ? Infinity : most];
}

export function blank(grid: Grid): Drawing {
  const title = `Drawing of ${{ square: "squares", hexagonal: "hexagons", triangular: "triangles" }[grid]}`;
  return { title, grid, odd: false, flips: true, cells: [], optional: [], pieces: [], fixed: [], date: null };
}

function fits(places: Place[]): boolean {
  const extent = corner(places, Math.max);
  return extent.every((length) => length <= MOST_ALONG) && extent[0] * extent[1] * extent[2] <= MOST_PLACES;
}

export function fromLayout(layout: PackingLayout, title: string, date: string | null = null): Drawing {
  const { grid, odd, flips, cells, optional, pieces, fixed } = layout;
  if (!fits([...cells, ...optional]) || pieces.length > MOST_PIECES || !pieces.every((piece) => fits(piece.cells))) {
    const limits = `${MOST_PLACES} places, ${MOST_ALONG} to a side, and ${MOST_PIECES} pieces`;
    throw new Refused({ message: `the editor shows up to ${limits}: use \`excover pack\` for this puzzle` });
  }
  return { title, grid, odd, flips, cells, optional, pieces, fixed, date };
}

const isPlaces = isList(isTuple(...Array<Check>(3).fill(isWhole(1, MOST_ALONG))));
const isLimit: Check = (value) => value === "any" || isWhole(0)(value);
const isCopies: Check = (value) => isLimit(value) || isTuple(isWhole(0), isLimit)(value);

export const isDrawing = isObject({
  title: isText,
  grid: (grid) => grid === "square" || grid === "hexagonal" || grid === "triangular",
  odd: isFlag,
  flips: isFlag,
  cells: isPlaces,
  optional: isPlaces,
  pieces: isList(isObject({ name: isText, count: isCopies, cells: isPlaces })),
  fixed: isList(isObject({ name: isText, cells: isPlaces })),
  date: (date) => date === null || isText(date),
}) as (data: unknown) => data is Drawing;
