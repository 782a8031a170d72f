// The Packing page: its buttons and keys.

import "../shell";
import "../styles/packing.css";

import type { PackingGoal } from "excover";

import { byId, onClick, setText } from "../shell/dom";
import { aboutFile, download, onFile } from "../shell/files";
import { tell, warn } from "../shell/notice";
import { Solver } from "../solver/client";
import { loosened, wantsMost } from "./best";
import { playCard, printCards } from "./cards";
import { offerColors } from "./colors";
import { type Drawing, withoutFixed } from "./drawing";
import { Editor } from "./editor";
import { Library } from "./library";
import { linkTo } from "./link";
import { labelOf } from "./menu";
import { toPuzzle } from "./pictures";
import { editPiece } from "./piece-dialog";
import { onRuleChange, revealRules } from "./rules";
import { snapshot } from "./snapshot";

/** For quick questions. Searches have their own. */
const solver = new Solver();
const editor: Editor = new Editor(solver, (drawing) => void library.save(drawing));
const library = new Library(solver, show);
const { inquiry } = editor;
const [title, date, loose] = ["title", "date", "loose"].map((id) => byId<HTMLInputElement>(id));
const goal = byId<HTMLSelectElement>("goal");

function show(drawing: Drawing): void {
  title.value = drawing.title;
  date.hidden = !drawing.calendar;
  // Writing the same date again would disturb one who is typing it.
  if (drawing.date !== date.value) date.value = drawing.date ?? "";
  byId("origin").hidden = !drawing.notice;
  setText(byId("origin"), `From BurrTools: ${drawing.notice}.`);
  offerColors(byId("color"), drawing);
  revealRules(drawing);
  editor.open(drawing);
  offerLoosening();
  acceptInput();
}

function offerLoosening(): void {
  loose.parentElement!.hidden = editor.drawing.pictured || !wantsMost(goal.value);
}

/** The page is inert until it shows a drawing, or has failed to. */
function acceptInput(): void {
  document.querySelector("main")!.inert = false;
}

function rename(): void {
  title.value = title.value.trim() || editor.drawing.title;
  editor.rename(title.value);
}

async function turnTo(index: number): Promise<void> {
  await inquiry.turnTo(editor.drawing, index);
  showSolution();
}

function showSolution(): void {
  editor.hand = undefined;
  editor.setMode(false);
}

function findBest(): Promise<void> {
  const isLoose = loose.checked && !loose.parentElement!.hidden;
  return inquiry.optimize(isLoose ? loosened(editor.drawing) : editor.drawing, goal.value as PackingGoal, showSolution);
}

async function hint(): Promise<void> {
  const piece = await inquiry.hint(editor.drawing);
  editor.setMode(false);
  if (piece) await editor.fix(piece);
}

/** Takes away the solution on show, or else the user's pieces, or else those of a card. */
function clear(): void {
  if (inquiry.solution) {
    inquiry.solution = undefined;
    return editor.draw();
  }
  const { fixed } = editor.drawing;
  const given = fixed.filter(({ given }) => given);
  editor.change(given.length > 0 && given.length < fixed.length ? { fixed: given } : withoutFixed(editor.drawing));
}

function drawPiece(name?: string): void {
  const old = editor.drawing.pieces.find((piece) => piece.name === name);
  editPiece(editor.drawing, old, (piece) => editor.replacePiece(old, piece));
}

const fileName = (extension: string) => `${editor.drawing.title.replace(/(.)\.toml$/i, "$1")}.${extension}`;

async function saveSvg(): Promise<void> {
  editor.setMode(false);
  const { drawing } = editor;
  const picture = drawing.pictured
    ? await solver.run("drawPacking", [toPuzzle(drawing), inquiry.solution ?? drawing.fixed])
    : snapshot(editor.surface.root, labelOf(drawing));
  download(fileName("svg"), "image/svg+xml", picture);
}

const toml = async () => (await solver.run("readPacking", [toPuzzle(editor.drawing)])).toml;

async function share(): Promise<void> {
  const { title, notice } = editor.drawing;
  const link = new URL(await linkTo({ title, toml: await toml(), notice }), location.href).href;
  try {
    await navigator.clipboard.writeText(link);
    tell("The link to this puzzle is copied. It holds the pieces that are in place.");
  } catch {
    warn(`Copy this link to share the puzzle: ${link}`);
  }
}

async function pickDay(day: string): Promise<void> {
  try {
    await library.pickDay(editor.drawing, day);
  } catch (error) {
    date.value = editor.drawing.date ?? "";
    throw error;
  }
}

/** The id of the button that a key stands for. */
function buttonFor({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string | undefined {
  const keys: Partial<Record<string, string>> =
    ctrlKey || metaKey ? { z: shiftKey ? "redo" : "undo", y: "redo" } : { r: "turn" };
  return keys[key.toLowerCase()];
}

onClick({
  "mode-place": () => editor.setMode(false),
  "mode-draw": () => editor.setMode(true),
  undo: () => editor.undo(),
  redo: () => editor.redo(),
  solve: () => turnTo(inquiry.index),
  previous: () => turnTo(inquiry.index - 1),
  next: () => turnTo(inquiry.index + 1),
  count: () => inquiry.count(editor.drawing),
  hint,
  clear,
  turn: () => editor.turn(),
  edit: () => drawPiece(editor.hand?.name),
  add: () => drawPiece(),
  best: findBest,
  "play-card": () => playCard(editor),
  "print-cards": () => printCards(editor),
  distinct: () => [inquiry.forget(), editor.draw()],
  svg: saveSvg,
  toml: async () => download(fileName("toml"), "application/toml", await toml()),
  link: share,
  delete: () => library.remove(editor.drawing),
});
onRuleChange(
  () => editor.drawing,
  (changes) => editor.change(changes),
);
goal.addEventListener("change", offerLoosening);
addEventListener("keydown", (event) => {
  const id = buttonFor(event);
  if (!id || (event.target as Element).closest("dialog, #title, #date, #color")) return;
  event.preventDefault();
  byId(id).click();
});
title.addEventListener("change", rename);
date.addEventListener("change", () => void (date.value && pickDay(date.value)));
// A file that is dropped early waits until the first drawing is open.
const begun = library.begin().finally(acceptInput);
addEventListener("hashchange", () => void begun.then(() => location.hash !== "" && library.followLink()));
onFile(async (file) => {
  await begun;
  await library.openFile(file).catch((error) => {
    throw aboutFile(file.name, error);
  });
});
