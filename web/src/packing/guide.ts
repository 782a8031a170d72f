// The line below the board that says what can be done next.

import { BLANKS, type Drawing } from "./drawing";
import type { Hand } from "./hand";
import { hasMoreOf } from "./tray";

export function guideFor(drawing: Drawing, hand: Hand | undefined, isDrawing: boolean, showsSolution: boolean): string {
  if (drawing.pictured) {
    const what = drawing.grid in BLANKS ? "This puzzle" : `A puzzle on the ${drawing.grid} grid`;
    return `${what} can't be edited here. You can solve it, count it and save it.`;
  }
  if (isDrawing) return "Tap or drag to add cells to the board, or to take them away.";
  if (hand?.shape) return `Tap the board to put ${hand.name} there, or the piece to turn it.`;
  if (hand && !hasMoreOf(drawing, hand.name)) return `${hand.name} is on the board. Tap it there to lift it.`;
  if (hand) return `There is no place for ${hand.name}.`;
  if (showsSolution) return "Tap a piece to keep it in place. Those that are kept have a ring.";
  const goal = drawing.date ? "Cover all but the date. " : "";
  const mayLift = drawing.fixed.some(({ given }) => !given);
  return goal + (mayLift ? "Pick a piece, or tap one on the board to lift it." : "Pick a piece to place.");
}
