// A game as it is saved, and the moves that change it.

import type { Level } from "excover";

import { isList, isObject, isText, isTuple, isWhole } from "../shell/checks";
import { areRules, type Givens, givensOf, isConsistent, type Puzzle } from "./puzzle";
import { STANDARD } from "./symbols";

/** A cell with a digit and marks. In marks, bit `d - 1` stands for digit `d`. */
export type Entry = [cell: number, digit: number, marks: number];

export interface Game extends Givens {
  level: Level | null;
  /** How many places lie between the overlapping grids of a variant. Their digits stay 0. */
  gaps?: number;
  /** For each cell, givens included. */
  digits: number[];
  marks: number[];
  /** For each move, the entries that undo it; and the same for the moves undone. */
  past: Entry[][];
  future: Entry[][];
  seconds: number;
  solved: boolean;
}

const MOST_MOVES = 1000;

export const bit = (digit: number): number => 1 << (digit - 1);

export const cellName = (size: number, cell: number): string => `r${Math.floor(cell / size) + 1}c${(cell % size) + 1}`;

/** The marks of each cell. A cell without any of the player's has those that came with the puzzle. */
export const shownMarks = ({ givenMarks }: Puzzle, { marks }: Game): number[] =>
  marks.map((mask, cell) => mask || givenMarks[cell]);

export const blanks = ({ digits, gaps = 0 }: Game): number => digits.filter((digit) => digit === 0).length - gaps;

export function newGame(puzzle: Puzzle): Game {
  const { cells, level, gaps } = puzzle;
  const [digits, marks] = [[...cells], cells.map(() => 0)];
  const game: Game = { ...givensOf(puzzle), level, digits, marks, past: [], future: [], seconds: 0, solved: false };
  if (gaps.length > 0) game.gaps = gaps.length;
  game.solved = blanks(game) === 0;
  return game;
}

/** The version of a game's save. A release that knows only version 1 would take a variant for a classic puzzle. */
export const versionOf = ({ rules }: Game): number => (rules ? 2 : 1);

export function isGame(data: unknown): data is Game {
  if (!isObject({ puzzle: isText })(data)) return false;
  const { puzzle, digits } = data as Game;
  const [cells, size] = [puzzle.length, Math.sqrt(puzzle.length)];
  const [isDigit, isMarks] = [isWhole(0, size), isWhole(0, 2 ** size - 1)];
  const isBlank = (cell: unknown) => isWhole(0)(cell) && puzzle[cell as number] === ".";
  const isMoves = isList(isList(isTuple(isBlank, isDigit, isMarks)));
  const isShaped = isObject({
    level: (level) => level === null || isText(level),
    box: (box) => box === undefined || isText(box),
    rules: (rules) => rules === undefined || areRules(rules),
    gaps: (gaps) => gaps === undefined || isWhole(0, cells)(gaps),
    digits: isList(isDigit, cells),
    marks: isList(isMarks, cells),
    past: isMoves,
    future: isMoves,
    seconds: isWhole(0),
  });
  const keepsGivens = () => digits.every((digit, cell) => isBlank(cell) || puzzle[cell] === STANDARD[digit]);
  return isWhole(4, 25)(size) && isShaped(data) && keepsGivens() && isConsistent(data as Game);
}

/** Writes the entries, and returns those that they replace. */
function swap({ digits, marks }: Game, entries: Entry[]): Entry[] {
  return entries.map(([cell, digit, mask]) => {
    const before: Entry = [cell, digits[cell], marks[cell]];
    [digits[cell], marks[cell]] = [digit, mask];
    return before;
  });
}

/** Makes one move of the entries that change something. Givens never change. */
export function move(game: Game, entries: Entry[]): void {
  const { puzzle, digits, marks } = game;
  const changes = entries.filter(([cell, digit, mask]) => {
    return puzzle[cell] === "." && (digits[cell] !== digit || marks[cell] !== mask);
  });
  if (changes.length === 0) return;
  game.past = [...game.past.slice(1 - MOST_MOVES), swap(game, changes)];
  game.future = [];
}

/** Writes a digit, and rubs it out of the marks of the cell's peers. */
export function place(game: Game, cell: number, digit: number, peers: number[]): void {
  if (game.puzzle[cell] !== ".") return;
  const rubbed = peers.map((peer): Entry => [peer, game.digits[peer], game.marks[peer] & ~bit(digit)]);
  move(game, [[cell, digit, 0], ...rubbed]);
}

/** Clears every cell in one move, which can be undone, and starts the time again. */
export function restart(game: Game): void {
  move(
    game,
    game.digits.map((_, cell) => [cell, 0, 0]),
  );
  game.seconds = 0;
}

export function undo(game: Game): void {
  if (game.past.length > 0) game.future.push(swap(game, game.past.pop()!));
}

export function redo(game: Game): void {
  if (game.future.length > 0) game.past.push(swap(game, game.future.pop()!));
}
