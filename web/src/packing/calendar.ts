// The calendar: the words on its cells, and its dates. A date is written as YYYY-MM-DD.

import type { Place } from "excover";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** Six months to a row, and then seven days. */
export const CALENDAR: { place: Place; label: string }[] = [
  ...MONTHS.map((label, index) => ({ place: [1, 1 + Math.floor(index / 6), 1 + (index % 6)] as Place, label })),
  ...Array.from({ length: 31 }, (_, index) => ({
    place: [1, 3 + Math.floor(index / 7), 1 + (index % 7)] as Place,
    label: String(index + 1),
  })),
];

/** In the user's time zone. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

/** The cells of a date's month and day. A drawing that is no calendar has none. */
export function openCells(date: string | null): Place[] {
  if (!date) return [];
  const [month, day] = date.split("-").slice(-2).map(Number);
  return [CALENDAR[month - 1].place, CALENDAR[MONTHS.length + day - 1].place];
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
