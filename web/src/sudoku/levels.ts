// What a new game of each kind and level is like.

import type { Level, SudokuRequest } from "excover";

export type Kind = "classic" | "killer" | "jigsaw";

export function requestFor(difficulty: Level, kind: Kind): SudokuRequest {
  if (kind === "killer") return { difficulty, killer: true };
  return { difficulty, symmetry: "rotate180", jigsaw: kind === "jigsaw" };
}
