// The dates of calendars. A date is written as YYYY-MM-DD. Which cells it leaves open is for the library to say.

import type { PackingLabel, Place } from "excover";

import type { Solver } from "../solver/client";
import { type Drawing, key, openCells, withoutFixed } from "./drawing";
import { toPuzzle, writtenDate } from "./pictures";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** The library reads no board without a piece. */
const ANY_PIECE = { A: "#" };

/** In the user's time zone. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

/** The date of a packing file, which may have no year. That is then this year, or for 29 February the last leap year. */
export function fullDate(written: string): string {
  const [day, month, given = new Date().getFullYear()] = written.split("-").reverse().map(Number);
  let year = given;
  while (new Date(year, month - 1, day).getDate() !== day) year--;
  return [year, month, day].map((part, index) => String(part).padStart(index === 0 ? 4 : 2, "0")).join("-");
}

/** Such as "6 Oct". */
export function dayInWords(date: string): string {
  const [month, day] = date.split("-").slice(-2).map(Number);
  return `${day} ${MONTHS[month - 1]}`;
}

/** The labels of a calendar that has none of its own. A board of 7x7 has room for them all. */
export async function usualLabels(solver: Solver, date: string): Promise<PackingLabel[]> {
  return (await solver.run("readPacking", [{ box: [7, 7], date: writtenDate(date), pieces: ANY_PIECE }])).labels;
}

/** The same calendar on another day, with no piece in place. */
export async function withDate(solver: Solver, drawing: Drawing, date: string): Promise<Drawing> {
  const moved = { ...drawing, ...withoutFixed(drawing), date };
  const puzzle = toPuzzle(moved);
  const { labels } = await solver.run("readPacking", [
    drawing.pictured ? puzzle : { ...puzzle, pieces: ANY_PIECE, goal: undefined },
  ]);
  if (drawing.pictured) return moved;
  const open = new Set(openCells({ labels }).map(key));
  const covered = (cells: Place[], optional: boolean) => {
    const returning = drawing.labels.filter((label) => label.open && label.optional === optional);
    return [...cells, ...returning.map(({ place }) => place)].filter((place) => !open.has(key(place)));
  };
  return { ...moved, labels, cells: covered(drawing.cells, false), optional: covered(drawing.optional, true) };
}
