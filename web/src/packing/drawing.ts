// A puzzle as the editor holds it. Unlike a packing file it may be unfinished.

import type { Axis, Copies, Grid, PackingData, PackingLabel, PackingPiece, Place, Placed } from "excover";

export type Piece = PackingPiece;

/** Some cells, and perhaps the letter of the colour on each. */
export type Shape = Pick<Piece, "cells" | "colors">;

/** A piece on the board. One that is `given` is part of a challenge card, and can't be lifted. */
export type FixedPiece = Placed & { given?: boolean };

export interface Drawing {
  title: string;
  grid: Grid;
  odd: boolean;
  /** It is null if each piece may be turned over just if it may be rotated. */
  flips: boolean | null;
  /** The cells that must be filled, and those that may be. The cells of open labels are in neither list. */
  cells: Place[];
  optional: Place[];
  /** The cells that have a colour, open ones too, each with its letter. */
  colors: [Place, string][];
  labels: PackingLabel[];
  /** Whether the labels are the puzzle's own, and not those that the library gives any calendar. */
  ownLabels: boolean;
  /** The least layers, rows and columns of the board's picture. Where it wraps, gaps at its end count. */
  span: Place;
  pieces: Piece[];
  fixed: FixedPiece[];
  /** Whether it takes a date, and its day as YYYY-MM-DD. */
  calendar: boolean;
  date: string | null;
  /** The keys of the packing file that no other field stands for. They are written back as they are. */
  keys: PackingData;
  /**
   * Whether it is shown as the library's picture, since the editor can't hold it. Then `keys` has its board and its
   * pieces too, there are no cells here, and `pieces` and `fixed` are only for show.
   */
  pictured: boolean;
  /** What the reader of its file wants the user to know. */
  notice: string | null;
  /** Whether the paper for the board and for pieces has layers. */
  solid: boolean;
  /** Whether release 0.1.0 may have mirrored some pieces. */
  doubtful: boolean;
}

/** The editor shows pictures of up to so many layers, rows or columns. */
export const MOST_ALONG = 100;

export const AXES: Axis[] = ["layers", "rows", "columns"];

export const key = (place: Place): string => place.join();

/** The cells of a shape, each with the letter of its colour or with `#`. */
export function lettered({ cells, colors = "" }: Shape): [Place, string][] {
  const letters = [...colors];
  return cells.map((place, index) => [place, letters[index] ?? "#"]);
}

/** The same text for the same cells with the same colours, in whatever order. */
export const look = (shape: Shape): string => lettered(shape).map(String).sort().join(" ");

export const board = ({ cells, optional }: Pick<Drawing, "cells" | "optional">): Place[] => [...cells, ...optional];

export const openCells = ({ labels }: Pick<Drawing, "labels">): Place[] =>
  labels.filter(({ open }) => open).map(({ place }) => place);

/** The board together with the cells that stay open. */
export const wholeBoard = (drawing: Drawing): Place[] => [...board(drawing), ...openCells(drawing)];

export const hasLayers = (places: Place[]): boolean => places.some(([layer]) => layer > 1);

/** The least or the greatest layer, row and column of some places. */
export const corner = (places: Place[], pick: (a: number, b: number) => number): Place =>
  places.reduce((best, place) => best.map((value, axis) => pick(value, place[axis])) as Place, places[0] ?? [1, 1, 1]);

/** The layers, rows and columns of the board's picture. */
export const sidesOf = (drawing: Drawing): Place => corner([...wholeBoard(drawing), drawing.span], Math.max);

export const wrapsOf = ({ keys }: Drawing): Axis[] => [keys.wrap ?? []].flat();

/** The fewest and the most copies. */
export function range(count: Copies): [number, number] {
  const [least, most] = typeof count === "object" ? count : [count === "any" ? 0 : count, count];
  return [least, most === "any" ? Infinity : most];
}

/** The changes that take all pieces off the board. */
export const withoutFixed = ({ keys }: Drawing): Pick<Drawing, "fixed" | "keys"> => ({
  fixed: [],
  keys: { ...keys, fixed: undefined },
});

/** What can be drawn from nothing, and the name of its cells. */
export const BLANKS = {
  square: "squares",
  hexagonal: "hexagons",
  triangular: "triangles",
  solid: "cubes",
  prisms: "prisms",
  spheres: "spheres",
};

export function blank(kind: keyof typeof BLANKS): Drawing {
  return {
    ...{ title: `Drawing of ${BLANKS[kind]}`, grid: kind === "solid" ? "square" : kind, odd: false, flips: true },
    ...{ cells: [], optional: [], colors: [], labels: [], ownLabels: false, span: [1, 1, 1], pieces: [], fixed: [] },
    ...{ calendar: false, date: null, keys: {}, pictured: false, notice: null, doubtful: false },
    solid: ["solid", "prisms", "spheres"].includes(kind),
  };
}
