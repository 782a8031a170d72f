// The paper on which a board or a piece is drawn. It grows with what is on it.

import type { Grid, Place } from "excover";

import { isStaggered, isUpright } from "../shell/shapes";
import { corner, type Drawing, hasLayers, MOST_ALONG } from "./drawing";

/** The layers, rows and columns that blank paper for a solid has: enough for a small cube, and fit for a phone. */
const LEAST_SOLID: Place = [3, 4, 4];

/** The size of paper that has room beyond the places: to the right, below, and for a solid by a layer. */
export function sheetFor({ grid, solid }: Drawing, places: Place[], leastFlat: Place): Place {
  const layered = solid || hasLayers(places);
  const [layers, rows, columns] = corner(places, Math.max);
  const grown: Place = [layers + Number(layered), rows + 1, columns + (isStaggered(grid) ? 2 : 1)];
  const sheet = corner([grown, layered ? LEAST_SOLID : leastFlat], Math.max);
  return sheet.map((length) => Math.min(length, MOST_ALONG)) as Place;
}

/** Every place of a sheet of paper. */
export function paper(shape: { grid: Grid; odd: boolean }, [layers, rows, columns]: Place): Place[] {
  const upTo = (length: number) => Array.from({ length }, (_, index) => index + 1);
  const all = upTo(layers).flatMap((l) => upTo(rows).flatMap((r) => upTo(columns).map((c): Place => [l, r, c])));
  return all.filter((place) => shape.grid !== "hexagonal" || isUpright(shape, place));
}
