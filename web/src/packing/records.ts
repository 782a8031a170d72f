// Drawings as they are saved.

import { type Check, isFlag, isList, isObject, isText, isTuple, isWhole } from "../shell/checks";
import { type Drawing, MOST_ALONG } from "./drawing";

type FirstField = "title" | "grid" | "odd" | "flips" | "cells" | "optional" | "pieces" | "fixed" | "date";

/** A record of version 1 may lack the fields that release 0.1.0 didn't have. */
export type SavedDrawing = Pick<Drawing, FirstField> & Partial<Drawing>;

const FIRST_GRIDS: unknown[] = ["square", "hexagonal", "triangular"];
const GRIDS = [...FIRST_GRIDS, "prisms", "spheres", "rhombic", "tetra-octa"];

/** Whether the fields of release 0.1.0 say all that there is to say of a drawing. */
export function isPlain(drawing: SavedDrawing): boolean {
  const { grid, flips, colors = [], labels = [], keys = {}, pieces, fixed } = drawing;
  const extras = [
    ...Object.values<unknown>({ ...keys }),
    ...pieces.flatMap(({ colors, rotations, flips, cost }) => [colors, rotations, flips, cost]),
    ...fixed.map(({ given }) => given),
  ];
  const hasPlainCells =
    colors.length === 0 && !drawing.ownLabels && !labels.some(({ open, optional }) => open && optional);
  const hasPlainRules = flips !== null && !drawing.notice && extras.every((extra) => extra === undefined);
  return FIRST_GRIDS.includes(grid) && hasPlainCells && hasPlainRules;
}

/** An earlier release leaves version 2 alone, and would otherwise open it as another puzzle. */
export const versionOf = (drawing: SavedDrawing): number => (isPlain(drawing) ? 1 : 2);

const orNull =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);
const orMissing =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);

const isPlace = isList(isWhole(1, MOST_ALONG), 3);
const isLimit: Check = (value) => value === "any" || isWhole(0)(value);
const isCopies: Check = (value) => isLimit(value) || isTuple(isWhole(0), isLimit)(value);
const isDate: Check = (value) => typeof value === "string" && /^\d+-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/.test(value);
const isFixed = (place: Check) => isList(isObject({ name: isText, cells: isList(place), colors: orMissing(isText) }));

const hasFields = isObject({
  title: isText,
  grid: (grid) => GRIDS.includes(grid),
  odd: isFlag,
  flips: orNull(isFlag),
  cells: isList(isPlace),
  optional: isList(isPlace),
  pieces: isList(isObject({ name: isText, count: isCopies, cells: isList(isPlace), colors: orMissing(isText) })),
  date: orNull(isDate),
  colors: orMissing(isList(isTuple(isPlace, isText))),
  labels: orMissing(isList(isObject({ place: isPlace, text: isText, open: isFlag, optional: isFlag }))),
  span: orMissing(isPlace),
  keys: orMissing(isObject({ holes: orMissing(isCopies) })),
  notice: orMissing(orNull(isText)),
  ...Object.fromEntries(
    ["ownLabels", "calendar", "pictured", "solid", "doubtful"].map((name) => [name, orMissing(isFlag)]),
  ),
});

export function isDrawing(data: unknown): data is SavedDrawing {
  if (!hasFields(data)) return false;
  const { pictured, fixed } = data as SavedDrawing;
  return isFixed(pictured ? isList(isWhole(1), 3) : isPlace)(fixed);
}
