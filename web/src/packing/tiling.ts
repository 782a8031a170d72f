// Where the layers of a picture go.

import type { Place } from "excover";

import { hasTriangles, SCALES, sphereShift, type Tiling } from "../shell/shapes";
import { corner, type Drawing } from "./drawing";

/** Layers lie in one line while that is at most so many squares long. In a longer one the cells would be too small. */
const LONGEST_LINE = 18;
/** The width of the room for a picture, over its height. */
const ASPECT = 1.3;

export function tilingOf({ grid, odd }: Pick<Drawing, "grid" | "odd">, places: Place[]): Tiling {
  const shifted = places.map(([l, r, c]): Place => [l, r + sphereShift(grid, l), c + sphereShift(grid, l)]);
  const [layers, rows, columns] = corner(shifted, Math.max);
  const pitch = columns + (hasTriangles(grid) ? 2 : 0.5);
  const [width, height] = [pitch * SCALES[grid][0], (rows + 1) * SCALES[grid][1]];
  const balanced = Math.max(1, Math.round(Math.sqrt((ASPECT * layers * height) / width)));
  const perLine = layers * width <= LONGEST_LINE ? layers : Math.min(layers, balanced);
  // The gap between lines holds the labels of the layers, whose size grows with the picture.
  return { grid, odd, pitch, perLine, linePitch: rows + Math.ceil((perLine * width) / 20) };
}
