// The words on the calendar's cells.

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

/** As YYYY-MM-DD, in the user's time zone. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}
