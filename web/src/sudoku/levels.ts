// What a new game of each level is like.

import type { Level, SudokuRequest } from "excover";

export const requestFor = (difficulty: Level): SudokuRequest => ({ difficulty, symmetry: "rotate180" });
