// The Sudoku page: which game is on the table, and where it comes from.

import "../shell";
import "../styles/sudoku.css";

import type { Level } from "excover";

import { track } from "../shell/activity";
import { byId, onClick } from "../shell/dom";
import { tell, warn } from "../shell/notice";
import { CUT_SHORT } from "../shell/packed";
import { openInTab, recall, remember } from "../shell/preferences";
import { Saves } from "../shell/saves";
import { Solver } from "../solver/client";
import { Cancelled, Refused } from "../solver/errors";
import { kindOf } from "./about";
import { checkRules, findLevel } from "./background";
import { noteTime, timePlayed } from "./clock";
import { focusGrid, returnFocusToGrid } from "./focus";
import { type Entry, isGame, move, newGame, redo, undo, versionOf } from "./game";
import { findHint } from "./hint";
import { listenToKeys } from "./keys";
import { type Kind, requestFor } from "./levels";
import { givensIn, linkTo } from "./link";
import { offerPasting } from "./paste";
import { type Givens, givensOf, haveSameRules, keyOf, playable, positionInput, type Puzzle } from "./puzzle";
import { showShelf } from "./shelf";
import { Table } from "./table";

const solver = new Solver();
const saves = new Saves("games", isGame, versionOf);
const level = byId<HTMLSelectElement>("level");
const kind = byId<HTMLSelectElement>("kind");
let table: Table | undefined;
/** The link to the puzzle on the table. */
let link = "";
/** Counts changes, so that an answer about an earlier position is dropped. */
let changes = 0;
/** Counts the games asked for, so that only the last one reaches the table. */
let requests = 0;

function save(): void {
  changes++;
  if (!table) return;
  void checkRules(table);
  noteTime(table.id, table.game);
  if (table.game.past.length + table.game.future.length > 0) void saves.save(table.id, table.game);
}

/** The time played is saved with each move, and by this when the player turns to something else. */
function saveTime(): void {
  if (!table || table.game.solved) return;
  noteTime(table.id, table.game);
  void saves.update(table.id, table.game);
}

/**
 * Opens the puzzle that `find` gives, with the moves saved for it, in place of any game that is still on its way. A
 * game's id is its puzzle's key, or for a second copy starts with that.
 */
async function play(find: () => Puzzle | Promise<Puzzle>, wantedId?: string): Promise<Table> {
  solver.cancel();
  const request = ++requests;
  const puzzle = await find();
  const givens = givensOf(puzzle);
  const key = keyOf(givens);
  const id = wantedId?.startsWith(key) ? wantedId : key;
  const [saved, hash] = await Promise.all([saves.open(id), linkTo(givens)]);
  if (request !== requests) throw new Cancelled();

  // The same puzzle may have been saved in other symbols.
  const isSaved = saved?.puzzle === givens.puzzle && haveSameRules(saved, givens);
  const game = isSaved ? Object.assign(saved, givens) : newGame(puzzle);
  saveTime();
  game.seconds = timePlayed(id, game);
  const hadFocus = byId("grid").contains(document.activeElement);
  changes++;
  table = new Table(id, puzzle, game, save);
  if (hadFocus) focusGrid();
  link = hash;
  history.replaceState(id, "", link);
  level.value = game.level ?? level.value;
  const own = kindOf(givens.rules);
  kind.value = own === "killer" || own === "jigsaw" ? own : "classic";
  void checkRules(table);
  void findLevel(table, (rated) => saves.update(id, rated));
  return table;
}

function open(givens: Givens, id?: string): Promise<Table> {
  return play(() => track(solver, "Checking the puzzle", () => playable(solver, givens)), id);
}

function deal(): Promise<Table> {
  remember("level", level.value);
  remember("kind", kind.value);
  const difficulty = level.value as Level;
  const request = requestFor(difficulty, kind.value as Kind);
  const make = async () => {
    const { puzzle, rules } = await solver.run("generateSudoku", [request]);
    return { ...(await playable(solver, { puzzle, rules })), level: difficulty };
  };
  return play(() => track(solver, "Making a puzzle", make));
}

/** A pasted puzzle is saved before its first move, since the player may have no other copy. */
async function playPasted(puzzle: Puzzle): Promise<void> {
  focusGrid();
  const { id, game } = await play(() => puzzle);
  await saves.save(id, game);
}

/** Returns whether it opened. If not, the user is told why. */
async function tryToOpen(what: string, attempt: () => Promise<unknown>): Promise<boolean> {
  try {
    await attempt();
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    warn(`${what} can't be opened: ${error.message}.`);
    if (table) history.replaceState(table.id, "", link);
    return false;
  }
}

async function openLink(): Promise<void> {
  const id = openInTab();
  const givens = await givensIn(location.hash);
  try {
    await open(givens, id);
  } catch (error) {
    // The start of a 9x9 puzzle can look like a whole smaller one.
    const mayBeCut = !givens.rules && givens.puzzle.length < 81;
    throw error instanceof Refused && mayBeCut ? new Refused({ message: CUT_SHORT }) : error;
  }
}

const followLink = () => tryToOpen("This link", openLink);

async function begin(): Promise<void> {
  level.value = recall("level") ?? "";
  level.value ||= "easy";
  kind.value = recall("kind") ?? "";
  kind.value ||= "classic";
  if (location.hash && (await followLink())) return;
  const asked = requests;
  const latest = (await saves.list()).find(({ data }) => !data.solved);
  if (asked !== requests) return;
  if (!latest || !(await tryToOpen("Your last game", () => open(latest.data, latest.id)))) await deal();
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
  const { marks, cells } = await solver.run("readSudoku", [positionInput(on.puzzle, on.game.digits)]);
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

function printBlank(): void {
  const sheet = byId("grid").parentElement!;
  sheet.classList.add("blank");
  addEventListener("afterprint", () => sheet.classList.remove("blank"), { once: true });
  print();
}

onClick({
  new: () => [focusGrid(), deal()],
  restart: () => table?.restart(),
  undo: () => table?.change(undo),
  redo: () => table?.change(redo),
  erase: () => table?.enter(0),
  pencil: () => table?.switchPencil(),
  fill: () => table && fillMarks(table),
  hint: () => table && hint(table),
  share,
  print: () => print(),
  "print-blank": printBlank,
  games: () => showShelf(saves, table, ({ id, data }) => [focusGrid(), open(data, id)]),
});
for (const menu of [kind, level]) menu.addEventListener("change", () => void deal());
for (const type of ["pointerdown", "click"]) {
  byId("grid").addEventListener(type, ({ target }) => {
    const cell = (target as Element).closest<HTMLElement>("[data-cell]")?.dataset.cell;
    if (cell) table?.select(Number(cell));
  });
}
addEventListener("hashchange", () => void (location.hash && followLink()));
document.addEventListener("visibilitychange", () => void (document.hidden && saveTime()));
addEventListener("pagehide", saveTime);
// A hint shows its own marks in place of the player's.
addEventListener("beforeprint", () => table?.showHint(undefined));
saves.watch(
  () => table?.id,
  (game) => {
    changes++;
    table?.adopt(game);
    if (table) void checkRules(table);
  },
);
listenToKeys(() => table);
returnFocusToGrid([kind, level]);
offerPasting(playPasted);
void begin();
