// Making a drawing of a packing file. No key is lost: it becomes cells and pieces of the editor, or is kept as it is.

import type { PackingData, PackingLayout, PieceRules, Place } from "excover";

import type { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { fullDate } from "./calendar";
import { AXES, blank, BLANKS, board, corner, type Drawing, hasLayers, look, MOST_ALONG, range } from "./drawing";
import { toPuzzle } from "./pictures";

/** The editor shows pictures of up to so many places in all, and so many pieces. */
const MOST_PLACES = 2500;
const MOST_PIECES = 200;

/** The keys that every drawing has fields for, and those that one in the editor has fields for too. */
const ALWAYS_HELD = ["version", "grid", "flips", "date"];
const HELD_IN_EDITOR = [...ALWAYS_HELD, "box", "board", "colors", "labels", "fixed", "set", "pieces"];

const without = (data: PackingData, held: string[]): PackingData =>
  Object.fromEntries(Object.entries(data).filter(([name]) => !held.includes(name)));

const spanOf = ({ wrap }: PackingLayout) => AXES.map((axis) => new Map(wrap).get(axis) ?? 1) as Place;

function fits(places: Place[]): boolean {
  const extent = corner(places, Math.max);
  return extent.every((length) => length <= MOST_ALONG) && extent[0] * extent[1] * extent[2] <= MOST_PLACES;
}

function isEditable(layout: PackingLayout): boolean {
  const { grid, labels, pieces } = layout;
  const places = [...board(layout), ...labels.map(({ place }) => place), spanOf(layout)];
  return grid in BLANKS && fits(places) && pieces.length <= MOST_PIECES && pieces.every(({ cells }) => fits(cells));
}

/** The pieces and sets of which there are no copies. The library doesn't list them. */
function unusedPieces({ set = [], pieces = {} }: PackingData): PackingData {
  const isUnused = (piece: string | PieceRules) => typeof piece === "object" && range(piece.count ?? 1)[1] === 0;
  const [sets, drawn] = [[set].flat().filter(isUnused), Object.entries(pieces).filter(([, piece]) => isUnused(piece))];
  return { ...(sets.length > 0 && { set: sets }), ...(drawn.length > 0 && { pieces: Object.fromEntries(drawn) }) };
}

function asPicture(layout: PackingLayout, title: string): Drawing {
  const { grid, odd, calendar, fixed, data } = layout;
  const flipsVary = data.flips === undefined && layout.pieces.some(({ rotations }) => rotations !== undefined);
  return {
    ...blank("square"),
    ...{ title, grid, odd, calendar, fixed, pictured: true, keys: without(data, ALWAYS_HELD) },
    pieces: layout.pieces.map(({ name, count }) => ({ name, count, cells: [] })),
    flips: flipsVary ? null : layout.flips,
    date: layout.date && fullDate(layout.date),
    solid: hasLayers(board(layout)),
  };
}

/** The drawing of a puzzle that the editor is known to hold. */
export function fromLayout(layout: PackingLayout, title: string): Drawing {
  const { cells, optional, labels, pieces, data } = layout;
  const openColors = labels.flatMap(({ place, open, color }): Drawing["colors"] =>
    open && color ? [[place, color]] : [],
  );
  return {
    ...asPicture(layout, title),
    ...{ cells, optional, labels, pieces, pictured: false, span: spanOf(layout) },
    colors: [...layout.colors, ...openColors],
    ownLabels: data.labels !== undefined,
    keys: { ...without(data, HELD_IN_EDITOR), ...unusedPieces(data) },
  };
}

/** The same text for layouts with the same board and pieces. */
function meaning({ odd, cells, optional, colors, labels, wrap, pieces, fixed }: PackingLayout): string {
  const parts = pieces.map((piece) => JSON.stringify(piece)).sort();
  return JSON.stringify([odd, cells, optional, colors, labels, wrap, parts, fixed.map(look).sort()]);
}

/** The drawing of any packing file. It goes into the editor only if the editor writes it back as the same puzzle. */
export async function readDrawing(solver: Solver, toml: string, title: string): Promise<Drawing> {
  const layout = await solver.run("readPacking", [toml]);
  if (!isEditable(layout)) return asPicture(layout, title);
  const drawing = fromLayout(layout, title);
  try {
    if (meaning(await solver.run("readPacking", [toPuzzle(drawing)])) === meaning(layout)) return drawing;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
  }
  return asPicture(layout, title);
}
