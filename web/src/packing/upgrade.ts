// Drawings that release 0.1.0 saved. Of each piece from a preset or a file it kept one orientation, which may be the
// mirror image. That changes the puzzle once pieces may not be turned over.

import type { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { blank, board, type Drawing, hasLayers, type OldDrawing, type Piece } from "./drawing";
import { toPuzzle } from "./pictures";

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

/** `preset` is the one with the drawing's title, which 0.1.0 gave no way to change. */
export async function upgrade(solver: Solver, old: OldDrawing, preset: Drawing | undefined): Promise<Drawing> {
  const drawing = { ...old, solid: hasLayers(board(old)), doubtful: false };
  // The pieces of a solid were only rotated, and those on blank paper are as the user drew them.
  if (drawing.solid || old.title === blank(old.grid).title) return drawing;
  return (preset && (await withPiecesOf(solver, preset, drawing))) ?? { ...drawing, doubtful: true };
}
