// Drawing the board and the pieces on it.

import type { Place, Placed } from "excover";

import { set, svg } from "../shell/dom";
import { centre, middleCell, outline, paint, studs, type Tiling } from "../shell/shapes";
import { CALENDAR, openCells } from "./calendar";
import { type Drawing, key, tilingOf, wholeBoard } from "./drawing";
import { paper } from "./paper";
import type { Cell, Surface } from "./surface";

export const paintOf = ({ pieces }: Drawing, name: string): string =>
  paint(
    Math.max(
      0,
      pieces.findIndex((piece) => piece.name === name),
    ),
  );

const inReadingOrder = (one: Place, other: Place) => one[0] - other[0] || one[1] - other[1] || one[2] - other[2];

function cellsOf(drawing: Drawing, pieces: Placed[], sheet: Place | undefined): Cell[] {
  const [must, may, open] = [drawing.cells, drawing.optional, openCells(drawing.date)].map(
    (all) => new Set(all.map(key)),
  );
  const owners = new Map(pieces.flatMap(({ name, cells }) => cells.map((place) => [key(place), name] as const)));
  const labels = new Map(drawing.date ? CALENDAR.map(({ place, label }) => [key(place), label]) : []);
  const places = sheet ? paper(drawing, sheet) : wholeBoard(drawing).sort(inReadingOrder);
  return places.map((place) => {
    const [label, owner] = [labels.get(key(place)), owners.get(key(place))];
    const kind = must.has(key(place)) ? "must" : may.has(key(place)) ? "may" : open.has(key(place)) ? "open" : "paper";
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
