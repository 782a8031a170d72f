// What a new game of each level is like.

import type { Level, SudokuRequest } from "excover";

/** With as few givens as it takes, even a puzzle of singles is a long hunt. */
const CLUES: Partial<Record<Level, [number, number]>> = { easy: [36, 40], medium: [30, 34] };

export const requestFor = (difficulty: Level): SudokuRequest => ({
  difficulty,
  symmetry: "rotate180",
  clues: CLUES[difficulty],
});
