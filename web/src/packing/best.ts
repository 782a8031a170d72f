// The goals of a search for the best packing, and its result in words.

import type { Optimum, PackingGoal, Placed } from "excover";

import { plural } from "../shell/words";
import { board, type Drawing, range } from "./drawing";

export type Best = Optimum<Placed[]>;

/** Whether a goal gains by cells that stay empty and pieces that stay out. */
export const wantsMost = (goal: string): boolean => goal.startsWith("most");

/** The drawing in which any cell may stay empty, and any piece may stay out. */
export function loosened(drawing: Drawing): Drawing {
  const pieces = drawing.pieces.map((piece) => {
    const most = range(piece.count)[1];
    return { ...piece, count: [0, most === Infinity ? "any" : most] as const };
  });
  return { ...drawing, cells: [], optional: board(drawing), pieces, keys: { ...drawing.keys, holes: undefined } };
}

function figure(goal: PackingGoal, cost: string): string {
  if (goal === "least-cost") return `costs ${cost}`;
  return goal === "most-cells" ? `covers ${plural(Number(cost), "cell")}` : `has ${plural(Number(cost), "piece")}`;
}

export function describeBest({ status, cost, bound }: Best, goal: PackingGoal): string {
  if (cost === null) return "No packing has been found yet. There may still be one.";
  if (status === "optimal") return `The best packing ${figure(goal, cost)}. It is proved to be the best.`;
  return `The best packing so far ${figure(goal, cost)}.${bound === null ? "" : ` None is better than ${bound}.`}`;
}
