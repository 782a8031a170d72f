// The dialog in which a piece is drawn.

import type { Place } from "excover";

import { byId, onClick, setText } from "../shell/dom";
import { type Drawing, key, type Piece, range, tilingOf } from "./drawing";
import { cornered } from "./hand";
import { paper, sheetFor } from "./paper";
import { Surface } from "./surface";

const dialog = byId<HTMLDialogElement>("piece-dialog");
const [name, least, most] = ["name", "least", "most"].map((field) => byId<HTMLInputElement>(`piece-${field}`));
const cells = new Map<string, Place>();
let editing: { drawing: Drawing; piece?: Piece; keep: (piece: Piece | undefined) => void };
let sheet: Place[] = [];
let adding = true;

const surface = new Surface(byId("piece-cells"), "Cells of the piece", {
  tap: (place) => {
    adding = !cells.has(key(place));
    paintCell(place);
  },
  drag: paintCell,
  lift: fitPaper,
});

function paintCell(place: Place): void {
  if (adding) cells.set(key(place), place);
  else cells.delete(key(place));
  draw();
}

/** The paper grows between strokes, never under the pointer. */
function fitPaper(): void {
  const { drawing } = editing;
  const size = sheetFor(drawing, [...cells.values()], [1, 5, drawing.grid === "square" ? 7 : 13]);
  sheet = paper({ grid: drawing.grid, odd: false }, size);
  draw();
}

function draw(): void {
  const { drawing } = editing;
  const cell = (place: Place) =>
    cells.has(key(place))
      ? ({ place, kind: "must", about: "drawn" } as const)
      : ({ place, kind: "paper", about: "blank" } as const);
  surface.draw(tilingOf({ grid: drawing.grid, odd: false }, sheet), sheet.map(cell), true);
}

function fault(): string {
  const { drawing, piece } = editing;
  if (cells.size === 0) return "Tap some cells to draw the piece.";
  if (drawing.pieces.some((other) => other !== piece && other.name === name.value))
    return "Another piece has this name.";
  return most.valueAsNumber < least.valueAsNumber ? "The range of copies must go up." : "";
}

byId("piece-form").addEventListener("submit", (event) => {
  event.preventDefault();
  setText(byId("piece-verdict"), fault());
  if (fault()) return;
  dialog.close();
  const shape = cornered({ grid: editing.drawing.grid, odd: false }, [...cells.values()]);
  editing.keep({ name: name.value, cells: shape, count: [least.valueAsNumber, most.valueAsNumber || "any"] });
});
least.addEventListener("input", () => most.valueAsNumber < least.valueAsNumber && (most.value = least.value));
onClick({ "piece-close": () => dialog.close(), "piece-remove": () => [dialog.close(), editing.keep(undefined)] });

/** Opens the dialog for a piece, or for a new one. `keep` is given the result, or nothing if the piece is removed. */
export function editPiece(drawing: Drawing, piece: Piece | undefined, keep: (piece: Piece | undefined) => void): void {
  editing = { drawing, piece, keep };
  cells.clear();
  piece?.cells.forEach((place) => cells.set(key(place), place));
  const names = drawing.pieces.map((other) => other.name);
  name.value = piece?.name ?? [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => !names.includes(letter)) ?? "";
  [least.value, most.value] = range(piece?.count ?? 1).map((copies) => (copies === Infinity ? "" : String(copies)));
  byId("piece-remove").hidden = !piece;
  setText(byId("piece-verdict"), "");
  fitPaper();
  dialog.showModal();
}
