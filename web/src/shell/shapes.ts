// Cells and pieces as SVG paths, for squares, hexagons and triangles. Layers lie side by side.

import type { Grid, Place } from "excover";

export interface Tiling {
  grid: Grid;
  /** Whether hexagons, or triangles that point up, are where row and column add up to an odd number. */
  odd: boolean;
  /** The columns from one layer to the next. */
  pitch: number;
}

export type Point = [x: number, y: number];

/** The side of a square. Browsers place text badly at sizes below 1. */
export const UNIT = 100;

const SCALES: Record<Grid, Point> = {
  square: [1, 1],
  hexagonal: [0.55, 0.55 / Math.sqrt(3)],
  triangular: [0.7, 0.7 * Math.sqrt(3)],
};

export const isUpright = ({ odd }: Pick<Tiling, "odd">, [, row, column]: Place): boolean =>
  (row + column) % 2 === Number(odd);

/** Clockwise. They are whole numbers before they are scaled, so two cells agree exactly on the edge they share. */
export function corners(tiling: Tiling, place: Place): Point[] {
  const [layer, y, column] = place;
  const x = column + (layer - 1) * tiling.pitch;
  // prettier-ignore
  const points =
    tiling.grid === "square" ? [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]]
    : tiling.grid === "hexagonal" ? [[1, 0], [2, 1], [2, 3], [1, 4], [0, 3], [0, 1]].map(([a, b]) => [x + a, 3 * y + b])
    : isUpright(tiling, place) ? [[x + 1, y], [x + 2, y + 1], [x, y + 1]]
    : [[x, y], [x + 2, y], [x + 1, y + 1]];
  const [across, down] = SCALES[tiling.grid];
  return points.map(([a, b]) => [a * across * UNIT, b * down * UNIT]);
}

const mean = (points: Point[]): Point =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length) as Point;

export const centre = (tiling: Tiling, place: Place): Point => mean(corners(tiling, place));

/** The layers that the cells are in, and the x of the middle of each. */
export function layersOf(tiling: Tiling, cells: Place[]): { layer: number; middle: number }[] {
  const layers = [...new Set(cells.map(([layer]) => layer))];
  return layers.map((layer) => ({ layer, middle: centre(tiling, [layer, 1, (tiling.pitch + 0.5) / 2])[0] }));
}

/** How far each of the cells is from the middle of them all. */
export function distances(tiling: Tiling, cells: Place[]): number[] {
  const centres = cells.map((place) => centre(tiling, place));
  const [x, y] = mean(centres);
  return centres.map(([a, b]) => Math.hypot(a - x, b - y));
}

export function middleCell(tiling: Tiling, cells: Place[]): Place {
  const all = distances(tiling, cells);
  return cells[all.reduce((best, distance, index) => (distance < all[best] - 1e-6 ? index : best), 0)];
}

/** The x, y, width and height of a box around the cells. */
export function bounds(tiling: Tiling, cells: Place[], margin = 10): number[] {
  const points = cells.length > 0 ? cells.flatMap((place) => corners(tiling, place)) : [[0, 0]];
  const extreme = (axis: number, pick: (a: number, b: number) => number) =>
    points.reduce((best, point) => pick(best, point[axis]), points[0][axis]);
  const [left, top] = [extreme(0, Math.min) - margin, extreme(1, Math.min) - margin];
  return [left, top, extreme(0, Math.max) + margin - left, extreme(1, Math.max) + margin - top];
}

/** The closed lines around some cells: the edges that no two of them share, joined up. */
function loops(tiling: Tiling, cells: Place[]): Point[][] {
  const edges = new Map<string, Map<string, Point>>();
  for (const points of cells.map((place) => corners(tiling, place))) {
    points.forEach((from, index) => {
      const to = points[(index + 1) % points.length];
      if (edges.get(to.join())?.delete(from.join())) return;
      edges.set(from.join(), (edges.get(from.join()) ?? new Map<string, Point>()).set(to.join(), to));
    });
  }
  const found: Point[][] = [];
  for (const [start, exits] of edges) {
    while (exits.size > 0) {
      const loop: Point[] = [];
      let at = start;
      do {
        const [[next, point]] = edges.get(at)!;
        edges.get(at)!.delete(next);
        loop.push(point);
        at = next;
      } while (at !== start);
      found.push(loop);
    }
  }
  return found;
}

/** The outline of some cells, drawn in by `inset` and with round corners. */
export function outline(tiling: Tiling, cells: Place[], inset = 3.5, radius = 16): string {
  const direction = ([x, y]: Point, [a, b]: Point) => [a - x, b - y].map((part) => part / Math.hypot(a - x, b - y));
  const text = (x: number, y: number) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const corner = (point: Point, index: number, loop: Point[]) => {
    const [[ax, ay], [bx, by]] = [
      direction(loop.at(index - 1)!, point),
      direction(point, loop[(index + 1) % loop.length]),
    ];
    const mitre = inset / (1 + ax * bx + ay * by);
    const [x, y] = [point[0] - (ay + by) * mitre, point[1] + (ax + bx) * mitre];
    const [before, after] = [text(x - ax * radius, y - ay * radius), text(x + bx * radius, y + by * radius)];
    return `${index ? "L" : "M"}${before}Q${text(x, y)} ${after}`;
  };
  return loops(tiling, cells)
    .map((loop) => `${loop.map(corner).join("")}Z`)
    .join("");
}

/** A small copy of each cell, by which the cells of a piece can be counted. */
export function studs(tiling: Tiling, cells: Place[]): string {
  return cells.map((place) => outline(tiling, [place], 15, 12)).join("");
}

/** One of the colours for pieces. */
export const paint = (index: number): string => `var(--paint-${index % 12})`;
