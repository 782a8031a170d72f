// A puzzle as the editor holds and saves it. Unlike a packing file it may be unfinished.

import type { Copies, Grid, PackingLayout, Place, Placed } from "excover";

import { type Check, isFlag, isList, isObject, isText, isTuple, isWhole } from "../shell/checks";
import type { Tiling } from "../shell/shapes";
import { Refused } from "../solver/errors";
import { fullDate, openCells } from "./calendar";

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
  /** For a calendar, its day as YYYY-MM-DD. The two cells that it leaves open are not on the board. */
  date: string | null;
  /** Whether the paper for the board and for pieces has layers. */
  solid: boolean;
  /** Whether release 0.1.0 may have mirrored some pieces. */
  doubtful: boolean;
}

/** A drawing as release 0.1.0 saved it. */
export type OldDrawing = Omit<Drawing, "solid" | "doubtful">;

/** The editor shows pictures of up to so many layers, rows or columns, places in all, and pieces. */
export const MOST_ALONG = 100;
const MOST_PLACES = 2500;
const MOST_PIECES = 200;

export const key = (place: Place): string => place.join();

/** The same text for the same places, in whatever order. */
export const look = (places: Place[]): string => places.map(key).sort().join(" ");

export const board = ({ cells, optional }: Pick<Drawing, "cells" | "optional">): Place[] => [...cells, ...optional];

/** The board together with the cells that a calendar leaves open. */
export const wholeBoard = (drawing: Drawing): Place[] => [...board(drawing), ...openCells(drawing.date)];

export const hasLayers = (places: Place[]): boolean => places.some(([layer]) => layer > 1);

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

/** What can be drawn from nothing, and the name of its cells. */
export const BLANKS = { square: "squares", hexagonal: "hexagons", triangular: "triangles", solid: "cubes" };

export function blank(kind: keyof typeof BLANKS): Drawing {
  const [title, grid] = [`Drawing of ${BLANKS[kind]}`, kind === "solid" ? "square" : kind];
  const empty = { cells: [], optional: [], pieces: [], fixed: [] };
  return { title, grid, odd: false, flips: true, ...empty, date: null, solid: kind === "solid", doubtful: false };
}

/** The same calendar on another day, with no piece in place. */
export function withDate(drawing: Drawing, date: string): Drawing {
  const open = new Set(openCells(date).map(key));
  const isCovered = (place: Place) => !open.has(key(place));
  const cells = [...drawing.cells, ...openCells(drawing.date)].filter(isCovered);
  return { ...drawing, date, cells, optional: drawing.optional.filter(isCovered), fixed: [] };
}

function fits(places: Place[]): boolean {
  const extent = corner(places, Math.max);
  return extent.every((length) => length <= MOST_ALONG) && extent[0] * extent[1] * extent[2] <= MOST_PLACES;
}

export function fromLayout(layout: PackingLayout, title: string): Drawing {
  const { grid, odd, flips, cells, optional, pieces, fixed } = layout;
  if (!fits([...cells, ...optional]) || pieces.length > MOST_PIECES || !pieces.every((piece) => fits(piece.cells))) {
    const limits = `${MOST_PLACES} places, ${MOST_ALONG} to a side, and ${MOST_PIECES} pieces`;
    throw new Refused({ message: `the editor shows up to ${limits}: use \`excover pack\` for this puzzle` });
  }
  const [date, solid] = [layout.date && fullDate(layout.date), hasLayers(board(layout))];
  return { title, grid, odd, flips, cells, optional, pieces, fixed, date, solid, doubtful: false };
}

const isPlaces = isList(isTuple(...Array<Check>(3).fill(isWhole(1, MOST_ALONG))));
const isLimit: Check = (value) => value === "any" || isWhole(0)(value);
const isCopies: Check = (value) => isLimit(value) || isTuple(isWhole(0), isLimit)(value);
const isDate: Check = (value) => typeof value === "string" && /^\d+-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/.test(value);
const isFlagOrMissing: Check = (value) => value === undefined || isFlag(value);

export const isDrawing = isObject({
  title: isText,
  grid: (grid) => grid === "square" || grid === "hexagonal" || grid === "triangular",
  odd: isFlag,
  flips: isFlag,
  cells: isPlaces,
  optional: isPlaces,
  pieces: isList(isObject({ name: isText, count: isCopies, cells: isPlaces })),
  fixed: isList(isObject({ name: isText, cells: isPlaces })),
  date: (date) => date === null || isDate(date),
  solid: isFlagOrMissing,
  doubtful: isFlagOrMissing,
}) as (data: unknown) => data is Drawing | OldDrawing;
