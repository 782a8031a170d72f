// The Sudoku page: which game is on the table, and where it comes from.

import "../shell";
import "../styles/sudoku.css";

import type { Level } from "excover";

import { track } from "../shell/activity";
import { byId, onClick } from "../shell/dom";
import { tell, warn } from "../shell/notice";
import { openInTab, recall, remember } from "../shell/preferences";
import { Saves } from "../shell/saves";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { type Entry, isGame, line, move, newGame, redo, undo } from "./game";
import { findHint } from "./hint";
import { listenToKeys } from "./keys";
import { requestFor } from "./levels";
import { linkTo, puzzleIn } from "./link";
import { offerPasting } from "./paste";
import { examine, type Puzzle } from "./puzzle";
import { showShelf } from "./shelf";
import { Table } from "./table";

const solver = new Solver();
const saves = new Saves("games", isGame);
const level = byId<HTMLSelectElement>("level");
let table: Table | undefined;
/** Counts changes, so that an answer about an earlier position is dropped. */
let changes = 0;

function save(): void {
  changes++;
  if (table && table.game.past.length + table.game.future.length > 0) void saves.save(table.id, table.game);
}

/** Opens a puzzle, with the moves saved for it. A game's id is its puzzle, or for a second copy starts with it. */
async function play(puzzle: Puzzle, wantedId?: string): Promise<void> {
  const givens = line(puzzle.cells);
  const id = wantedId?.startsWith(givens) ? wantedId : givens;
  const saved = await saves.open(id);
  changes++;
  table = new Table(id, puzzle, saved?.puzzle === givens ? saved : newGame(puzzle.cells, puzzle.level), save);
  history.replaceState(id, "", linkTo(givens));
  level.value = puzzle.level ?? level.value;
}

async function open(text: string, id?: string): Promise<void> {
  solver.cancel();
  await play(await track(solver, "Checking the puzzle", () => examine(solver, text)), id);
}

async function deal(): Promise<void> {
  solver.cancel();
  remember("level", level.value);
  const request = requestFor(level.value as Level);
  const { puzzle } = await track(solver, "Making a puzzle", () => solver.run("generateSudoku", [request]));
  await open(puzzle);
}

/** Returns whether it opened. If not, the user is told why. */
async function tryToOpen(what: string, attempt: () => Promise<void>): Promise<boolean> {
  try {
    await attempt();
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    warn(`${what} can't be opened: ${error.message}.`);
    if (table) history.replaceState(table.id, "", linkTo(table.game.puzzle));
    return false;
  }
}

const followLink = () => tryToOpen("This link", () => open(puzzleIn(location.hash), openInTab()));

async function begin(): Promise<void> {
  level.value = recall("level") ?? "";
  level.value ||= "easy";
  if (location.hash && (await followLink())) return;
  const latest = (await saves.list()).at(0);
  const resume = latest && !latest.data.solved;
  if (!resume || !(await tryToOpen("Your last game", () => open(latest.data.puzzle, latest.id)))) await deal();
}

async function hint(on: Table): Promise<void> {
  if (on.takeHint()) return;
  const asked = changes;
  solver.cancel();
  const found = await track(solver, "Looking for a step", () => findHint(solver, on.puzzle, on.game));
  if (asked === changes) on.showHint(found);
}

async function fillMarks(on: Table): Promise<void> {
  const asked = changes;
  const { marks, cells } = await solver.run("readSudoku", [line(on.game.digits)]);
  const entries = marks.map((mask, cell): Entry => [cell, cells[cell], mask]);
  if (asked === changes) on.change((game) => move(game, entries));
}

async function share(): Promise<void> {
  try {
    await navigator.clipboard.writeText(location.href);
    tell("The link to this puzzle is copied. It holds none of your moves.");
  } catch {
    warn(`Copy this link to share the puzzle: ${location.href}`);
  }
}

onClick({
  new: deal,
  undo: () => table?.change(undo),
  redo: () => table?.change(redo),
  erase: () => table?.enter(0),
  pencil: () => table?.switchPencil(),
  fill: () => table && fillMarks(table),
  hint: () => table && hint(table),
  share,
  print: () => print(),
  games: () => showShelf(saves, ({ id, data }) => open(data.puzzle, id)),
});
level.addEventListener("change", () => void deal());
for (const type of ["pointerdown", "click"]) {
  byId("grid").addEventListener(type, ({ target }) => {
    const cell = (target as Element).closest<HTMLElement>("[data-cell]")?.dataset.cell;
    if (cell) table?.select(Number(cell));
  });
}
addEventListener("hashchange", () => void (location.hash && followLink()));
// The time played is saved with each move, and when the player looks away.
document.addEventListener("visibilitychange", () => {
  if (document.hidden && table && !table.game.solved) void saves.update(table.id, table.game);
});
saves.watch(
  () => table?.id,
  (game) => {
    changes++;
    table?.adopt(game);
  },
);
listenToKeys(() => table);
offerPasting(play);
void begin();
