// The pieces beside the board.

import { button, byId, html, set, svg } from "../shell/dom";
import { bounds, layersOf, outline, paint, studs, UNIT } from "../shell/shapes";
import { list } from "../shell/words";
import { dots } from "./colors";
import { type Drawing, hasLayers, lettered, type Piece, range, type Shape } from "./drawing";
import type { Hand } from "./hand";
import { tilingOf } from "./tiling";

/** Small pieces are not drawn larger than others. */
const LEAST_VIEW = 4.4 * UNIT;

/** The tray's columns widen for a name or a count of up to so many characters. A longer one is broken. */
const LONGEST_WORD = 12;

/** Of a puzzle that is only pictured, so many pieces are named. */
const MOST_LISTED = 30;

export function copiesLeft({ fixed }: Drawing, { name, count }: Piece): [number, number] {
  const used = fixed.filter((piece) => piece.name === name).length;
  return range(count).map((copies) => Math.max(0, copies - used)) as [number, number];
}

export const hasMoreOf = (drawing: Drawing, name: string): boolean =>
  drawing.pieces.some((piece) => piece.name === name && copiesLeft(drawing, piece)[1] > 0);

function inWords([least, most]: [number, number]): string {
  if (most === Infinity) return least ? `×${least}+` : "×any";
  return least < most ? `×${least}–${most}` : most === 0 ? "✓" : most === 1 ? "" : `×${most}`;
}

/** The layers of a solid piece lie side by side, each with its number beneath it. */
function pictureOf({ grid }: Drawing, piece: Shape, fill: string): SVGElement {
  const { cells } = piece;
  const tiling = tilingOf({ grid, odd: false }, cells);
  const [x, y, width, height] = bounds(tiling, cells);
  const numbered = hasLayers(cells) ? layersOf(tiling, cells) : [];
  const lowest = Math.max(0, ...numbered.map(({ lower }) => lower));
  const numbers = numbered.map(({ layer, middle, lower }) =>
    svg("text", { x: middle, y: y + height + lower - lowest + UNIT }, String(layer)),
  );
  const whole = height + (numbers.length > 0 ? UNIT : 0);
  const side = Math.max(width, whole, LEAST_VIEW);
  const viewBox = [x - (side - width) / 2, y - (side - whole) / 2, side, side].join(" ");
  const shape = svg("path", { d: outline(tiling, cells, 0, 20), fill });
  const marks = svg("path", { class: "studs", d: studs(tiling, cells) });
  return svg("svg", { viewBox, "aria-hidden": "true" }, shape, marks, ...dots(tiling, lettered(piece)), ...numbers);
}

const tray = byId("tray");
let drawn = "";

export function drawTray(drawing: Drawing, hand: Hand | undefined, pick: (name: string) => unknown): void {
  const look = JSON.stringify([drawing.grid, drawing.pictured, drawing.pieces, drawing.fixed, hand?.name, hand?.shape]);
  if (look === drawn) return;
  drawn = look;
  if (drawing.pictured) {
    const names = drawing.pieces.map(({ name, count }) => `${name} ${inWords(range(count))}`.trim());
    return tray.replaceChildren(html("p", { class: "muted" }, list(names, MOST_LISTED)));
  }
  const focused = [...tray.children].indexOf(document.activeElement!);
  const buttons = drawing.pieces.map((piece, index) => {
    const [held, left] = [hand?.name === piece.name, copiesLeft(drawing, piece)];
    const picture = pictureOf(drawing, (held && hand?.shape) || piece, paint(index));
    const caption = html("span", {}, `${piece.name} ${inWords(left)}`.trim());
    const made = button({ "aria-pressed": String(held) }, () => pick(piece.name), picture, caption);
    return set(made, { class: left[1] === 0 && "spent" });
  });
  // By the full counts, so that the pieces don't move as copies are placed.
  const lengths = drawing.pieces.flatMap(({ name, count }) => [name.length, inWords(range(count)).length]);
  tray.style.setProperty("--caption", `${Math.min(LONGEST_WORD, Math.max(0, ...lengths))}ch`);
  tray.replaceChildren(...(buttons.length > 0 ? buttons : [html("p", { class: "muted" }, "Add a piece to begin.")]));
  if (focused >= 0) buttons.at(focused)?.focus();
}
