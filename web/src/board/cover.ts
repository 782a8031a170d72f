// The board: what the options taken have covered. Items named like `r2c3` are cells, and the others are listed.

import type { Place } from "excover";

import { byId, html, set, svg } from "../shell/dom";
import { bounds, centre, middleCell, outline, paint, type Tiling } from "../shell/shapes";
import type { Dance } from "./dance";
import { itemLabels } from "./names";

const SQUARES: Tiling = { grid: "square", odd: false, pitch: 0, perLine: 1, linePitch: 0 };

function placeOf(name: string): Place | undefined {
  const [, row, column] = /^r(\d\d?)c(\d\d?)$/.exec(name) ?? [];
  return row ? [1, Number(row), Number(column)] : undefined;
}

function painted<E extends HTMLElement>(element: E, level: number): E {
  if (level >= 0) set(element, { class: "painted" }).style.background = paint(level);
  return element;
}

export function drawCover(dance: Dance): void {
  const { matrix, taken, heads } = dance;
  const { items, options } = matrix;
  const places = items.map(({ name }) => placeOf(name));
  const cells = places.filter((place) => place !== undefined);
  const shape = (cells: Place[], text: string, kind: string, fill?: string) => {
    const [x, y] = centre(SQUARES, middleCell(SQUARES, cells));
    const path = svg("path", { d: outline(SQUARES, cells), fill });
    return svg("g", { class: kind }, path, svg("text", { x, y }, text));
  };
  const pieces = taken.flatMap((option, level) => {
    const own = options[option].items.map((item) => places[item]).filter((place) => place !== undefined);
    return own.length > 0 ? shape(own, dance.number(option), "painted", paint(level)) : [];
  });
  const covered = new Set(taken.flatMap((option) => options[option].items));
  const bare = places.flatMap((place, item) =>
    place && !covered.has(item) ? shape([place], items[item].name, heads[item].out ? "bare closed" : "bare") : [],
  );
  const picture = set(byId("cells"), { viewBox: bounds(SQUARES, cells, 0).join(" "), hidden: cells.length === 0 });
  picture.replaceChildren(...bare, ...pieces);

  const labels = itemLabels(matrix, 10);
  const chip = (item: number) => {
    const owners = taken.filter((option) => options[option].items.includes(item));
    const by = html("small", {}, owners.map((option) => dance.number(option)).join(" "));
    return painted(
      html("li", { title: items[item].name, class: heads[item].out && "closed" }, labels[item], by),
      taken.indexOf(owners[0]),
    );
  };
  byId("items").replaceChildren(...places.flatMap((place, item) => (place ? [] : chip(item))));
  const entry = (option: number, level: number) =>
    html("li", {}, painted(html("b", {}, dance.number(option)), level), options[option].label);
  byId("taken").replaceChildren(
    ...(taken.length > 0 ? taken.map(entry) : [html("li", { class: "muted" }, "None yet.")]),
  );
}
