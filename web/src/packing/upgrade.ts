// Drawings that earlier releases saved. Of each piece from a preset or a file, release 0.1.0 kept one orientation, which
// may be the mirror image. That changes the puzzle once pieces may not be turned over.

import type { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { usualLabels } from "./calendar";
import { blank, BLANKS, board, type Drawing, hasLayers, type Piece } from "./drawing";
import { toPuzzle } from "./pictures";
import { isPlain, type SavedDrawing } from "./records";

/** Gives a drawing the pieces of the preset that it was made from, or nothing if that would not be the same drawing. */
async function withPiecesOf(solver: Solver, preset: Drawing, drawing: Drawing): Promise<Drawing | undefined> {
  const original = ({ name }: Piece) => preset.pieces.find((piece) => piece.name === name);
  // The dialog in which pieces are drawn writes each count as a range.
  const unedited = drawing.pieces.filter((piece) => piece.count === original(piece)?.count);
  const restore = (piece: Piece) => (unedited.includes(piece) ? original(piece)! : piece);
  const pieces = drawing.pieces.map(restore);
  const doubtful = drawing.pieces.some((piece) => original(piece) && !unedited.includes(piece));
  const problemWith = (pieces: Piece[]) => solver.run("packingProblem", [toPuzzle({ ...preset, pieces })]);
  try {
    // The title may be that of a file with other pieces. Mirror images make the same problem, since presets allow flips.
    if ((await problemWith(unedited)) !== (await problemWith(unedited.map(restore)))) return undefined;
    // This is refused if a piece is in place as its mirror image, and may not be turned over.
    if (drawing.fixed.length > 0) await solver.run("readPacking", [toPuzzle({ ...drawing, pieces })]);
  } catch (error) {
    if (error instanceof Refused) return undefined;
    throw error;
  }
  return { ...drawing, pieces, doubtful };
}

/** The drawing with all its fields. An earlier release has no labels, or leaves them as they were on another day. */
export async function completed(solver: Solver, saved: SavedDrawing): Promise<Drawing> {
  const drawing = { ...blank("square"), solid: hasLayers(board(saved)), ...saved };
  if (!saved.date || !isPlain(saved)) return drawing;
  return { ...drawing, calendar: true, labels: await usualLabels(solver, saved.date) };
}

/** For a drawing of release 0.1.0. `preset` is the one with its title, which that release gave no way to change. */
export async function upgrade(solver: Solver, drawing: Drawing, preset: Drawing | undefined): Promise<Drawing> {
  // The pieces of a solid were only rotated, and those on blank paper are as the user drew them.
  if (drawing.solid || drawing.title === blank(drawing.grid as keyof typeof BLANKS).title) return drawing;
  return (preset && (await withPiecesOf(solver, preset, drawing))) ?? { ...drawing, doubtful: true };
}
