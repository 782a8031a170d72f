// Writing a drawing as the pictures of a packing file.

import type { PackingData, Place, Placed } from "excover";

import { isUpright } from "../shell/shapes";
import { board, corner, type Drawing, key, wholeBoard } from "./drawing";

/** A picture of hexagons or triangles loses its indent when it is read. This is by how many columns. */
const indent = (drawing: Drawing): number => (drawing.grid === "square" ? 0 : corner(board(drawing), Math.min)[2] - 1);

/** Pieces as the solver places them, in the places of the drawing. */
export function fromSolver(drawing: Drawing, pieces: Placed[]): Placed[] {
  const columns = indent(drawing);
  return pieces.map((piece) => ({ ...piece, cells: piece.cells.map(([l, r, c]): Place => [l, r, c + columns]) }));
}

function picture(places: Place[], sign: (place: Place) => string, [rowEnd, layerEnd] = ["\n", "\n\n"]): string {
  const [present, extent] = [new Set(places.map(key)), corner(places, Math.max)];
  const each = (axis: number, text: (number: number) => string, end: string) =>
    Array.from({ length: extent[axis] }, (_, index) => text(index + 1)).join(end);
  const cell = (place: Place) => (present.has(key(place)) ? sign(place) : ".");
  return each(0, (l) => each(1, (r) => each(2, (c) => cell([l, r, c]), ""), rowEnd), layerEnd);
}

/** A letter for each cell of a fixed piece: the piece's name if that is a letter, or else one that no piece has. */
function letters({ pieces, fixed }: Drawing): Map<string, string> {
  // `v` is a triangle. Past the Latin letters come the Chinese ones, of which there are enough.
  const latin = [..."abcdefghijklmnopqrstuwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"];
  const names = new Set(pieces.map(({ name }) => name));
  const own = new Set(latin.filter((letter) => names.has(letter)));
  const more = Array.from({ length: fixed.length + names.size }, (_, index) => String.fromCharCode(0x4e00 + index));
  const spare = [...latin, ...more].filter((letter) => !names.has(letter)).reverse();
  return new Map(
    fixed.flatMap(({ name, cells }) => {
      const letter = own.delete(name) ? name : spare.pop()!;
      return cells.map((place) => [key(place), letter] as const);
    }),
  );
}

export function toPuzzle(drawing: Drawing): PackingData {
  const { grid, odd, flips, pieces, fixed, date } = drawing;
  const full = (odd: boolean) => (place: Place) =>
    grid !== "triangular" ? "#" : isUpright({ odd }, place) ? "^" : "v";
  const optional = new Set(drawing.optional.map(key));
  const sign = (place: Place) => (optional.has(key(place)) ? "?" : full(odd)(place));
  const lettered = letters(drawing);
  const shape = (cells: Place[]) => picture(cells, full(false), ["/", "|"]);
  return {
    grid,
    flips,
    board: `${picture(wholeBoard(drawing), sign)}\n`,
    // A date field takes years of any length, and a packing file those of four digits.
    ...(date && { date: /^\d{4}-/.test(date) ? date : date.slice(-5) }),
    pieces: Object.fromEntries(pieces.map(({ name, cells, count }) => [name, { shape: shape(cells), count }])),
    ...(fixed.length > 0 && {
      fixed: `${picture(board(drawing), (place) => lettered.get(key(place)) ?? sign(place))}\n`,
    }),
  };
}
