// The pieces beside the board.

import { button, byId, html, set, svg } from "../shell/dom";
import { bounds, outline, paint, studs, UNIT } from "../shell/shapes";
import { type Drawing, type Piece, range, tilingOf } from "./drawing";
import type { Hand } from "./hand";

/** Small pieces are not drawn larger than others. */
const LEAST_VIEW = 4.4 * UNIT;

export function copiesLeft({ fixed }: Drawing, { name, count }: Piece): [number, number] {
  const used = fixed.filter((piece) => piece.name === name).length;
  return range(count).map((copies) => Math.max(0, copies - used)) as [number, number];
}

function inWords([least, most]: [number, number]): string {
  if (most === Infinity) return least ? `×${least}+` : "×any";
  return least < most ? `×${least}–${most}` : most === 0 ? "✓" : most === 1 ? "" : `×${most}`;
}

const tray = byId("tray");
let drawn = "";

export function drawTray(drawing: Drawing, hand: Hand | undefined, pick: (name: string) => unknown): void {
  const look = JSON.stringify([drawing.grid, drawing.pieces, drawing.fixed, hand?.name, hand?.shape]);
  if (look === drawn) return;
  drawn = look;
  const focused = [...tray.children].indexOf(document.activeElement!);
  const buttons = drawing.pieces.map((piece, index) => {
    const [held, left] = [hand?.name === piece.name, copiesLeft(drawing, piece)];
    const cells = (held && hand?.shape) || piece.cells;
    const tiling = tilingOf({ grid: drawing.grid, odd: false }, cells);
    const [x, y, width, height] = bounds(tiling, cells);
    const side = Math.max(width, height, LEAST_VIEW);
    const viewBox = [x - (side - width) / 2, y - (side - height) / 2, side, side].join(" ");
    const shape = svg("path", { d: outline(tiling, cells, 0, 20), fill: paint(index) });
    const picture = svg(
      "svg",
      { viewBox, "aria-hidden": "true" },
      shape,
      svg("path", { class: "studs", d: studs(tiling, cells) }),
    );
    const caption = html("span", {}, `${piece.name} ${inWords(left)}`.trim());
    const made = button({ "aria-pressed": String(held) }, () => pick(piece.name), picture, caption);
    return set(made, { class: left[1] === 0 && "spent" });
  });
  tray.replaceChildren(...(buttons.length > 0 ? buttons : [html("p", { class: "muted" }, "Add a piece to begin.")]));
  if (focused >= 0) buttons.at(focused)?.focus();
}
