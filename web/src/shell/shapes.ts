// Cells and pieces as SVG paths, for squares, hexagons, triangles and spheres. Layers lie side by side, in lines.

import type { Grid, Place } from "excover";

export interface Tiling {
  grid: Grid;
  /** Whether hexagons, or triangles that point up, are where row and column add up to an odd number. */
  odd: boolean;
  /** The columns from one layer to the next. */
  pitch: number;
  /** The layers in a line, and the rows from one line to the next. */
  perLine: number;
  linePitch: number;
}

export type Point = [x: number, y: number];

/** The side of a square. Browsers place text badly at sizes below 1. */
export const UNIT = 100;

const SQUARES: Point = [1, 1];
const TRIANGLES: Point = [0.7, 0.7 * Math.sqrt(3)];

/** The width of a column and the height of a row, in sides of a square. Only the library draws the last two grids. */
export const SCALES: Record<Grid, Point> = {
  square: SQUARES,
  hexagonal: [0.55, 0.55 / Math.sqrt(3)],
  triangular: TRIANGLES,
  prisms: TRIANGLES,
  spheres: SQUARES,
  rhombic: SQUARES,
  "tetra-octa": SQUARES,
};

export const hasTriangles = (grid: Grid): boolean => grid === "triangular" || grid === "prisms";

/** Whether only every other place of a picture is like the first. */
export const isStaggered = (grid: Grid): boolean => grid === "hexagonal" || hasTriangles(grid);

/** Each layer of spheres lies half a row and half a column further than the last. */
export const sphereShift = (grid: Grid, layer: number): number => (grid === "spheres" ? (layer - 1) / 2 : 0);

/** The column and the row after which a layer begins. */
function origin({ pitch, perLine, linePitch }: Tiling, layer: number): Point {
  return [((layer - 1) % perLine) * pitch, Math.floor((layer - 1) / perLine) * linePitch];
}

/** The column and the row of a place among all layers. */
export function position(tiling: Tiling, [layer, row, column]: Place): Point {
  const [[x, y], shift] = [origin(tiling, layer), sphereShift(tiling.grid, layer)];
  return [x + column + shift, y + row + shift];
}

export const isUpright = ({ odd }: Pick<Tiling, "odd">, [, row, column]: Place): boolean =>
  (row + column) % 2 === Number(odd);

/** Clockwise. They are whole numbers before they are scaled, so two cells agree exactly on the edge they share. */
function corners(tiling: Tiling, place: Place): Point[] {
  const [x, y] = position(tiling, place);
  // prettier-ignore
  const points =
    !isStaggered(tiling.grid) ? [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]]
    : tiling.grid === "hexagonal" ? [[1, 0], [2, 1], [2, 3], [1, 4], [0, 3], [0, 1]].map(([a, b]) => [x + a, 3 * y + b])
    : isUpright(tiling, place) ? [[x + 1, y], [x + 2, y + 1], [x, y + 1]]
    : [[x, y], [x + 2, y], [x + 1, y + 1]];
  const [across, down] = SCALES[tiling.grid];
  return points.map(([a, b]) => [a * across * UNIT, b * down * UNIT]);
}

const mean = (points: Point[]): Point =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length) as Point;

export const centre = (tiling: Tiling, place: Place): Point => mean(corners(tiling, place));

/** The layers that the cells are in, each with the x of its middle, and how much lower than the first it is drawn. */
export function layersOf(tiling: Tiling, cells: Place[]): { layer: number; middle: number; lower: number }[] {
  const [across, down] = SCALES[tiling.grid];
  return [...new Set(cells.map(([layer]) => layer))].map((layer) => {
    const [x, y] = origin(tiling, layer);
    return { layer, middle: (x + 0.75 + tiling.pitch / 2) * across * UNIT, lower: y * down * UNIT };
  });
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

function circle([x, y]: Point, radius: number): string {
  const half = (across: number) => `a${radius} ${radius} 0 0 0 ${across} 0`;
  return `M${x - radius} ${y}${half(2 * radius)}${half(-2 * radius)}Z`;
}

/** The outline of some cells, drawn in by `inset` and with round corners. */
export function outline(tiling: Tiling, cells: Place[], inset = 3.5, radius = 16): string {
  if (tiling.grid === "spheres") return cells.map((place) => circle(centre(tiling, place), UNIT / 2 - inset)).join("");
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

export const PAINTS = 12;

/** One of the colours for pieces. */
export const paint = (index: number): string => `var(--paint-${index % PAINTS})`;
