// The Packing page: its buttons and keys.

import "../shell";
import "../styles/packing.css";

import { byId, isTyping, onClick } from "../shell/dom";
import { download, onFile } from "../shell/files";
import { Solver } from "../solver/client";
import { Editor } from "./editor";
import { Library } from "./library";
import { toPuzzle, toSolver } from "./pictures";
import { editPiece } from "./piece-dialog";

/** For quick questions. Searches have their own. */
const solver = new Solver();
const editor: Editor = new Editor(solver, (drawing) => void library.save(drawing));
const library = new Library(solver, (drawing) => editor.open(drawing));
const { inquiry } = editor;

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

async function saveSvg(): Promise<void> {
  const { drawing } = editor;
  const pieces = toSolver(drawing, inquiry.solution ?? drawing.fixed);
  download("packing.svg", "image/svg+xml", await solver.run("drawPacking", [toPuzzle(drawing), pieces]));
}

async function saveToml(): Promise<void> {
  download("packing.toml", "application/toml", (await solver.run("readPacking", [toPuzzle(editor.drawing)])).toml);
}

onClick({
  "mode-place": () => editor.setMode(false),
  "mode-draw": () => editor.setMode(true),
  undo: () => editor.undo(),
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
  const [letter, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  if (!isTyping(event) && letter === (command ? "z" : "r")) byId(command ? "undo" : "turn").click();
});
// The page is inert until there is a drawing to act on, and a file that is dropped early waits its turn.
const begun = library.begin().finally(() => (document.querySelector("main")!.inert = false));
onFile((file) => begun.then(() => library.openFile(file)));
