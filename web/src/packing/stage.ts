// Drawing the board and the pieces on it.

import type { Place, Placed } from "excover";

import { set, svg } from "../shell/dom";
import { centre, middleCell, outline, paint, PAINTS, studs, type Tiling } from "../shell/shapes";
import { badges } from "./colors";
import { type Drawing, type FixedPiece, hasLayers, key, lettered, openCells, wholeBoard } from "./drawing";
import { paper } from "./paper";
import type { Cell, Surface } from "./surface";
import { tilingOf } from "./tiling";

export const paintOf = ({ pieces }: Drawing, name: string): string =>
  paint(
    Math.max(
      0,
      pieces.findIndex((piece) => piece.name === name),
    ),
  );

/** The paint of each piece. In a solid only that shows what belongs together, so no two share one while any is free. */
function paintsOf(drawing: Drawing, pieces: Placed[]): string[] {
  const own = pieces.map(({ name }) => paintOf(drawing, name));
  if (!hasLayers(wholeBoard(drawing))) return own;
  const free = Array.from({ length: PAINTS }, (_, index) => paint(index)).filter((fill) => !own.includes(fill));
  return own.map((fill, index) => (own.indexOf(fill) === index ? fill : (free.pop() ?? fill)));
}

/** BurrTools has names such as S1 and S12, which two letters would not tell apart. */
const shortName = (name: string): string => [...name].slice(0, [...name].length === 3 ? 3 : 2).join("");

const inReadingOrder = (one: Place, other: Place) => one[0] - other[0] || one[1] - other[1] || one[2] - other[2];

/** The colours of the pieces, and those of the cells that no piece covers. */
function colorsOnShow(drawing: Drawing, pieces: Placed[]): [Place, string][] {
  const covered = new Set(pieces.flatMap(({ cells }) => cells.map(key)));
  const own = pieces.flatMap(lettered).filter(([, letter]) => letter !== "#");
  return [...drawing.colors.filter(([place]) => !covered.has(key(place))), ...own];
}

function cellsOf(drawing: Drawing, pieces: Placed[], sheet: Place | undefined): Cell[] {
  const [must, may, open] = [drawing.cells, drawing.optional, openCells(drawing)].map((all) => new Set(all.map(key)));
  const owners = new Map(pieces.flatMap(({ name, cells }) => cells.map((place) => [key(place), name] as const)));
  const labels = new Map(drawing.labels.map(({ place, text }) => [key(place), text]));
  const colors = new Map(colorsOnShow(drawing, pieces).map(([place, letter]) => [key(place), `, colour ${letter}`]));
  const places = sheet ? paper(drawing, sheet) : wholeBoard(drawing).sort(inReadingOrder);
  return places.map((place) => {
    const [label, owner] = [labels.get(key(place)), owners.get(key(place))];
    const kind = must.has(key(place)) ? "must" : may.has(key(place)) ? "may" : open.has(key(place)) ? "open" : "paper";
    const state = { must: "empty", may: "may stay empty", open: "left open", paper: "not on the board" }[kind];
    const about = [label, owner === undefined ? state : `piece ${owner}`].join(" ").trim();
    return { place, kind, label, about: about + (colors.get(key(place)) ?? "") };
  });
}

function pieceOn(tiling: Tiling, { name, cells, fixed, given }: FixedPiece, fill: string): SVGElement {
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
    return [...pin, svg("text", { x, y }, shortName(name))];
  });
  const shape = svg("path", { d: outline(tiling, cells), fill });
  return svg(
    "g",
    { class: given ? "piece given" : "piece", "data-piece": JSON.stringify([name, cells, fixed, tiling, given]) },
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
  surface.badges.replaceChildren(...badges(tiling, colorsOnShow(drawing, pieces)));
  // Pieces that stay are left alone, so that only new ones fade in.
  const old = new Map([...surface.pieces.children].map((piece) => [piece.getAttribute("data-piece"), piece]));
  const paints = paintsOf(drawing, pieces);
  for (const piece of pieces.map((piece, index) => pieceOn(tiling, piece, paints[index]))) {
    const id = piece.getAttribute("data-piece");
    if (old.has(id)) set(old.get(id)!.firstElementChild!, { fill: piece.firstElementChild!.getAttribute("fill")! });
    if (!old.delete(id)) surface.pieces.append(piece);
  }
  old.forEach((piece) => piece.remove());
  return tiling;
}
