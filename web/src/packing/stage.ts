// Drawing the board and the pieces on it.

import type { Place, Placed } from "excover";

import { set, svg } from "../shell/dom";
import { centre, middleCell, outline, paint, studs, type Tiling } from "../shell/shapes";
import { CALENDAR } from "./calendar";
import { board, corner, type Drawing, key, MOST_ALONG, tilingOf } from "./drawing";
import { type Cell, paper, type Surface } from "./surface";

export const paintOf = ({ pieces }: Drawing, name: string): string =>
  paint(
    Math.max(
      0,
      pieces.findIndex((piece) => piece.name === name),
    ),
  );

/** The board with room to grow: to the right, below, and for a solid by a layer. */
export function sheetFor(drawing: Drawing): Place {
  const [layers, rows, columns] = corner(board(drawing), Math.max);
  const wide = drawing.grid === "square" ? 1 : 2;
  const [leastRows, leastColumns] = layers > 1 ? [0, 0] : [6, 8 * wide];
  const sheet = [layers + Number(layers > 1), Math.max(leastRows, rows + 1), Math.max(leastColumns, columns + wide)];
  return sheet.map((length) => Math.min(length, MOST_ALONG)) as Place;
}

function cellsOf(drawing: Drawing, pieces: Placed[], sheet: Place | undefined): Cell[] {
  const [must, may] = [new Set(drawing.cells.map(key)), new Set(drawing.optional.map(key))];
  const owners = new Map(pieces.flatMap(({ name, cells }) => cells.map((place) => [key(place), name] as const)));
  const labels = new Map(drawing.date ? CALENDAR.map(({ place, label }) => [key(place), label]) : []);
  const places = sheet ? paper(drawing, sheet) : drawing.date ? CALENDAR.map(({ place }) => place) : board(drawing);
  return places.map((place) => {
    const [label, owner] = [labels.get(key(place)), owners.get(key(place))];
    const kind = must.has(key(place)) ? "must" : may.has(key(place)) ? "may" : label ? "open" : "paper";
    const state = { must: "empty", may: "may stay empty", open: "left open", paper: "not on the board" }[kind];
    return { place, kind, label, about: [label, owner === undefined ? state : `piece ${owner}`].join(" ").trim() };
  });
}

function pieceOn(drawing: Drawing, tiling: Tiling, { name, cells, fixed }: Placed): SVGElement {
  const layers = [...new Set(cells.map(([layer]) => layer))];
  const marks = layers.flatMap((layer) => {
    const [x, y] = centre(
      tiling,
      middleCell(
        tiling,
        cells.filter((place) => place[0] === layer),
      ),
    );
    const pin = fixed ? [svg("circle", { cx: x, cy: y, r: 26 })] : [];
    return [...pin, svg("text", { x, y }, [...name].slice(0, 2).join(""))];
  });
  const shape = svg("path", { d: outline(tiling, cells), fill: paintOf(drawing, name) });
  return svg(
    "g",
    { class: "piece", "data-piece": JSON.stringify([name, cells, fixed, tiling]) },
    shape,
    svg("path", { class: "studs", d: studs(tiling, cells) }),
    ...marks,
  );
}

/** With a `sheet`, the board is shown on paper, to be drawn on. Returns how its cells are laid out. */
export function drawStage(surface: Surface, drawing: Drawing, pieces: Placed[], sheet?: Place): Tiling {
  const cells = cellsOf(drawing, pieces, sheet);
  const tiling = tilingOf(
    drawing,
    cells.map(({ place }) => place),
  );
  surface.draw(tiling, cells, sheet !== undefined);
  // Pieces that stay are left alone, so that only new ones fade in.
  const old = new Map([...surface.pieces.children].map((piece) => [piece.getAttribute("data-piece"), piece]));
  for (const piece of pieces.map((piece) => pieceOn(drawing, tiling, piece))) {
    const id = piece.getAttribute("data-piece");
    if (old.has(id)) set(old.get(id)!.firstElementChild!, { fill: piece.firstElementChild!.getAttribute("fill")! });
    if (!old.delete(id)) surface.pieces.append(piece);
  }
  old.forEach((piece) => piece.remove());
  return tiling;
}
