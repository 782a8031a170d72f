// The dialog in which a piece is drawn.

import type { Place } from "excover";

import { byId, onClick, setText } from "../shell/dom";
import { isStaggered } from "../shell/shapes";
import { badges, offerColors } from "./colors";
import { type Drawing, key, lettered, type Piece, range } from "./drawing";
import { cornered } from "./hand";
import { paper, sheetFor } from "./paper";
import { type Cell, Surface } from "./surface";
import { tilingOf } from "./tiling";

const dialog = byId<HTMLDialogElement>("piece-dialog");
const [name, least, most, cost] = ["name", "least", "most", "cost"].map((field) =>
  byId<HTMLInputElement>(`piece-${field}`),
);
const [color, rotations, flips] = ["color", "rotations", "flips"].map((field) =>
  byId<HTMLSelectElement>(`piece-${field}`),
);
/** Each cell with the letter of its colour, or `#`. */
const cells = new Map<string, [Place, string]>();
let editing: { drawing: Drawing; piece?: Piece; keep: (piece: Piece | undefined) => void };
let sheet: Place[] = [];
let adding = true;

const brush = () => color.value || "#";
const places = () => [...cells.values()].map(([place]) => place);
const ruleIn = ({ value }: HTMLSelectElement) => (value ? value === "true" : undefined);

const surface = new Surface(byId("piece-cells"), "Cells of the piece", {
  tap: (place) => {
    adding = cells.get(key(place))?.[1] !== brush();
    paintCell(place);
  },
  drag: paintCell,
  lift: fitPaper,
});

function paintCell(place: Place): void {
  if (adding) cells.set(key(place), [place, brush()]);
  else cells.delete(key(place));
  draw();
}

/** The paper grows between strokes, never under the pointer. */
function fitPaper(): void {
  const { drawing } = editing;
  const size = sheetFor(drawing, places(), [1, 5, isStaggered(drawing.grid) ? 13 : 7]);
  sheet = paper({ grid: drawing.grid, odd: false }, size);
  draw();
}

function draw(): void {
  const { drawing } = editing;
  const cell = (place: Place): Cell => {
    const letter = cells.get(key(place))?.[1];
    if (!letter) return { place, kind: "paper", about: "blank" };
    return { place, kind: "must", about: letter === "#" ? "drawn" : `drawn, colour ${letter}` };
  };
  const tiling = tilingOf({ grid: drawing.grid, odd: false }, sheet);
  surface.draw(tiling, sheet.map(cell), true);
  surface.badges.replaceChildren(...badges(tiling, [...cells.values()]));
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
  const letters = [...cells.values()].map(([, letter]) => letter).join("");
  editing.keep({
    name: name.value,
    cells: cornered({ grid: editing.drawing.grid, odd: false }, places()),
    count: [least.valueAsNumber, most.valueAsNumber || "any"],
    colors: /[^#]/.test(letters) ? letters : undefined,
    rotations: ruleIn(rotations),
    flips: ruleIn(flips),
    cost: cost.value || undefined,
  });
});
least.addEventListener("input", () => most.valueAsNumber < least.valueAsNumber && (most.value = least.value));
onClick({ "piece-close": () => dialog.close(), "piece-remove": () => [dialog.close(), editing.keep(undefined)] });

/** Opens the dialog for a piece, or for a new one. `keep` is given the result, or nothing if the piece is removed. */
export function editPiece(drawing: Drawing, piece: Piece | undefined, keep: (piece: Piece | undefined) => void): void {
  editing = { drawing, piece, keep };
  cells.clear();
  for (const cell of piece ? lettered(piece) : []) cells.set(key(cell[0]), cell);
  offerColors(color, drawing);
  color.value = "";
  [rotations.value, flips.value, cost.value] = [piece?.rotations, piece?.flips, piece?.cost].map((rule) =>
    String(rule ?? ""),
  );
  byId<HTMLDetailsElement>("piece-more").open = Boolean(rotations.value || flips.value || cost.value || piece?.colors);
  const names = drawing.pieces.map((other) => other.name);
  name.value = piece?.name ?? [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => !names.includes(letter)) ?? "";
  [least.value, most.value] = range(piece?.count ?? 1).map((copies) => (copies === Infinity ? "" : String(copies)));
  byId("piece-remove").hidden = !piece;
  setText(byId("piece-verdict"), "");
  fitPaper();
  dialog.showModal();
}
