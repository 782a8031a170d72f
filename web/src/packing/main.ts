// The Packing page: its buttons and keys.

import "../shell";
import "../styles/packing.css";

import { byId, onClick } from "../shell/dom";
import { aboutFile, download, onFile } from "../shell/files";
import { Solver } from "../solver/client";
import type { Drawing } from "./drawing";
import { Editor } from "./editor";
import { Library } from "./library";
import { labelOf } from "./menu";
import { toPuzzle } from "./pictures";
import { editPiece } from "./piece-dialog";
import { snapshot } from "./snapshot";

/** For quick questions. Searches have their own. */
const solver = new Solver();
const editor: Editor = new Editor(solver, (drawing) => void library.save(drawing));
const library = new Library(solver, show);
const { inquiry } = editor;
const [title, date] = ["title", "date"].map((id) => byId<HTMLInputElement>(id));

function show(drawing: Drawing): void {
  title.value = drawing.title;
  date.hidden = !drawing.date;
  // Writing the same date again would disturb one who is typing it.
  if (drawing.date && drawing.date !== date.value) date.value = drawing.date;
  editor.open(drawing);
  acceptInput();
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
  editor.hand = undefined;
  editor.setMode(false);
}

async function hint(): Promise<void> {
  const piece = await inquiry.hint(editor.drawing);
  editor.setMode(false);
  if (piece) editor.fix(piece);
}

function clear(): void {
  if (!inquiry.solution) return editor.change({ fixed: [] });
  inquiry.solution = undefined;
  editor.draw();
}

function drawPiece(name?: string): void {
  const old = editor.drawing.pieces.find((piece) => piece.name === name);
  editPiece(editor.drawing, old, (piece) => editor.replacePiece(old, piece));
}

const fileName = (extension: string) => `${editor.drawing.title.replace(/(.)\.toml$/i, "$1")}.${extension}`;

function saveSvg(): void {
  editor.setMode(false);
  download(fileName("svg"), "image/svg+xml", snapshot(editor.surface.root, labelOf(editor.drawing)));
}

async function saveToml(): Promise<void> {
  download(fileName("toml"), "application/toml", (await solver.run("readPacking", [toPuzzle(editor.drawing)])).toml);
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
  flips: () => editor.change({ flips: !editor.drawing.flips, ...(editor.drawing.flips && { fixed: [] }) }),
  distinct: () => [inquiry.forget(), editor.draw()],
  svg: saveSvg,
  toml: saveToml,
  delete: () => library.remove(editor.drawing),
});
addEventListener("keydown", (event) => {
  const id = buttonFor(event);
  if (!id || (event.target as Element).closest("dialog, #title, #date")) return;
  event.preventDefault();
  byId(id).click();
});
title.addEventListener("change", rename);
date.addEventListener("change", () => void (date.value && library.pickDay(editor.drawing, date.value)));
// A file that is dropped early waits until the first drawing is open.
const begun = library.begin().finally(acceptInput);
onFile(async (file) => {
  await begun;
  await library.openFile(file).catch((error) => {
    throw aboutFile(file.name, error);
  });
});
