// Writing a drawing as the pictures of a packing file.

import type { PackingData, PieceData, Place, Placed } from "excover";

import { hasTriangles, isUpright } from "../shell/shapes";
import { board, corner, type Drawing, key, lettered, type Piece, sidesOf, wholeBoard } from "./drawing";

type Sign = (place: Place) => string;

/** A picture of hexagons or triangles loses its indent when it is read. This is by how many columns. */
const indent = (drawing: Drawing): number =>
  ["hexagonal", "triangular"].includes(drawing.grid) ? corner(wholeBoard(drawing), Math.min)[2] - 1 : 0;

/** Pieces as the solver places them, in the places of the drawing. */
export function fromSolver(drawing: Drawing, pieces: Placed[]): Placed[] {
  const columns = indent(drawing);
  return pieces.map((piece) => ({ ...piece, cells: piece.cells.map(([l, r, c]): Place => [l, r, c + columns]) }));
}

/** What stands between the cells of a row, between rows, and between layers. */
const IN_LINES = ["", "\n", "\n\n"];
const IN_WORDS = [" ", "\n", "\n\n"];
const ON_ONE_LINE = ["", "/", "|"];

function picture(places: Place[], sign: Sign, between: string[], extent = corner(places, Math.max)): string {
  const present = new Set(places.map(key));
  const each = (axis: number, text: (number: number) => string) =>
    Array.from({ length: extent[axis] }, (_, index) => text(index + 1)).join(between[2 - axis]);
  const cell = (place: Place) => (present.has(key(place)) ? sign(place) : ".");
  return each(0, (l) => each(1, (r) => each(2, (c) => cell([l, r, c]))));
}

/** The signs that are given for some places, and `otherwise` for the rest. */
function signs(given: [Place, string][], otherwise: Sign): Sign {
  const known = new Map(given.map(([place, sign]) => [key(place), sign]));
  return (place) => known.get(key(place)) ?? otherwise(place);
}

/** The sign of a cell that must be filled. */
function full({ grid, odd }: Pick<Drawing, "grid" | "odd">): Sign {
  return (place) => (!hasTriangles(grid) ? "#" : isUpright({ odd }, place) ? "^" : "v");
}

/** A letter for each cell of a fixed piece: the piece's name if that is a letter, or else one that no piece has. */
function letters({ pieces, fixed }: Drawing): [Place, string][] {
  // `v` is a triangle. Past the Latin letters come the Chinese ones, of which there are enough.
  const latin = [..."abcdefghijklmnopqrstuwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"];
  const names = new Set(pieces.map(({ name }) => name));
  const own = new Set(latin.filter((letter) => names.has(letter)));
  const more = Array.from({ length: fixed.length + names.size }, (_, index) => String.fromCharCode(0x4e00 + index));
  const spare = [...latin, ...more].filter((letter) => !names.has(letter)).reverse();
  return fixed.flatMap(({ name, cells }) => {
    const letter = own.delete(name) ? name : spare.pop()!;
    return cells.map((place): [Place, string] => [place, letter]);
  });
}

function pieceData({ grid }: Drawing, piece: Piece): PieceData {
  const { cells, count, rotations, flips, cost } = piece;
  const sign = full({ grid, odd: false });
  const colors = piece.colors && picture(cells, signs(lettered(piece), sign), ON_ONE_LINE);
  return { shape: picture(cells, sign, ON_ONE_LINE), colors, count, rotations, flips, cost };
}

function boardData(drawing: Drawing): PackingData {
  const { grid, colors, labels, fixed, keys } = drawing;
  const places = wholeBoard(drawing);
  const optional = [
    ...drawing.optional,
    ...labels.filter(({ open, optional }) => open && optional).map(({ place }) => place),
  ];
  // `holes` makes all cells optional if none is a `?`. Triangles need that form, to say which way they point.
  const isByHoles = optional.length === places.length && (keys.holes !== undefined || hasTriangles(grid));
  const sign = isByHoles
    ? full(drawing)
    : signs(
        optional.map((place) => [place, "?"]),
        full(drawing),
      );
  const words = signs(
    labels.map(({ place, text }) => [place, text]),
    () => "#",
  );
  return {
    board: `${picture(places, sign, IN_LINES, sidesOf(drawing))}\n`,
    ...(isByHoles && { holes: keys.holes ?? "any" }),
    ...(colors.length > 0 && { colors: `${picture(places, signs(colors, sign), IN_LINES)}\n` }),
    ...(drawing.ownLabels && { labels: `${picture(places, words, IN_WORDS)}\n` }),
    ...(fixed.length > 0 && { fixed: `${picture(board(drawing), signs(letters(drawing), sign), IN_LINES)}\n` }),
  };
}

/** A date field takes years of any length, and a packing file those of four digits. */
export const writtenDate = (date: string): string => (/^\d{4}-/.test(date) ? date : date.slice(-5));

export function toPuzzle(drawing: Drawing): PackingData {
  const { grid, flips, date, keys } = drawing;
  const puzzle = { ...keys, grid, flips: flips ?? undefined, ...(date && { date: writtenDate(date) }) };
  if (drawing.pictured) return puzzle;
  const pieces = Object.fromEntries(drawing.pieces.map((piece) => [piece.name, pieceData(drawing, piece)]));
  return { ...puzzle, ...boardData(drawing), pieces: { ...keys.pieces, ...pieces } };
}
