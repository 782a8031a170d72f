// The colours of cells. A colour is a letter, and is shown as a badge with that letter.

import type { Place } from "excover";

import { html, svg } from "../shell/dom";
import { centre, hasTriangles, isUpright, paint, type Tiling } from "../shell/shapes";
import { type Drawing, lettered } from "./drawing";

/** The letters that suggest a colour. Any other letter gets one of the pieces' paints. */
const NAMED: Partial<Record<string, { name: string; fill: string }>> = {
  r: { name: "red", fill: "#ff6b6b" },
  g: { name: "green", fill: "#4cc96f" },
  b: { name: "blue", fill: "#5c9dff" },
  y: { name: "yellow", fill: "#ffe14d" },
  w: { name: "white", fill: "#fff" },
  k: { name: "black", fill: "#1d2233" },
};

const fillOf = (letter: string): string => NAMED[letter]?.fill ?? paint(letter.codePointAt(0)!);

const colored = (cells: [Place, string][]) => cells.filter(([, letter]) => letter !== "#");

/** The badges of some cells. Each is off its cell's middle, which has a label or a name. */
export function badges(tiling: Tiling, cells: [Place, string][]): SVGElement[] {
  return colored(cells).map(([place, letter]) => {
    const [across, down] = !hasTriangles(tiling.grid) ? [25, 25] : [32, isUpright(tiling, place) ? 18 : -18];
    const [x, y] = [centre(tiling, place)[0] + across, centre(tiling, place)[1] + down];
    const parts = [svg("circle", { cx: x, cy: y, r: 17, fill: fillOf(letter) }), svg("text", { x, y }, letter)];
    return svg("g", { class: "badge", "data-color": letter }, ...parts);
  });
}

/** The same for a picture that is too small for letters. */
export function dots(tiling: Tiling, cells: [Place, string][]): SVGElement[] {
  return colored(cells).map(([place, letter]) => {
    const [cx, cy] = centre(tiling, place);
    return svg("circle", { class: "dot", cx, cy, r: 30, fill: fillOf(letter) });
  });
}

/** Fills a menu of the colours to paint with: the named ones, and those that the drawing has. */
export function offerColors(menu: HTMLSelectElement, { colors, pieces }: Drawing): void {
  const used = colored([...colors, ...pieces.flatMap(lettered)]).map(([, letter]) => letter);
  const [letters, chosen] = [[...new Set([...Object.keys(NAMED), ...used])], menu.value];
  const option = (value: string) => html("option", { value }, NAMED[value] ? `${value}, ${NAMED[value].name}` : value);
  menu.replaceChildren(html("option", { value: "" }, "None"), ...letters.map(option));
  menu.value = letters.includes(chosen) ? chosen : "";
}
