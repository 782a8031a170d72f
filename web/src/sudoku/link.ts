// A puzzle in a link: `#v1=` and its cells, then perhaps `&symbols=` and `&box=`. A blank is 0, since programs that
// show links cut dots off their ends.

import { Refused } from "../solver/errors";
import { type Givens, isConsistent } from "./puzzle";
import { STANDARD } from "./symbols";

export const CUT_SHORT = "it is damaged, perhaps cut short";

const LINK = /^#v1=([0-9A-P]+)(?:&symbols=([^&]+))?(?:&box=([^&]+))?$/i;
/** What is left of a link that was cut anywhere, perhaps with an ellipsis in place of the rest. */
const START_OF_A_LINK = /^#(v(1(=[0-9A-P]*(&[\w=-]*)*)?)?)?(\.{3}|%E2%80%A6)?$/i;

export function linkTo({ puzzle, symbols, box }: Givens): string {
  return `#v1=${puzzle.replaceAll(".", "0")}${symbols ? `&symbols=${symbols}` : ""}${box ? `&box=${box}` : ""}`;
}

export function givensIn(hash: string): Givens {
  if (Number(/^#v(\d+)=/.exec(hash)?.[1]) > 1) throw new Refused({ message: "it is from a later release" });
  const [, cells = "", symbols, box]: (string | undefined)[] = LINK.exec(hash) ?? [];
  const givens = { puzzle: cells.toUpperCase().replaceAll("0", "."), symbols, box };
  // The start of a large grid may have as many cells as a smaller one, but then it has digits that are too large.
  const size = Math.sqrt(cells.length);
  const isGrid = Number.isInteger(size) && [...givens.puzzle].every((symbol) => STANDARD.indexOf(symbol) <= size);
  if (cells && isGrid && isConsistent(givens)) return givens;
  throw new Refused({ message: START_OF_A_LINK.test(hash) ? CUT_SHORT : "it is damaged" });
}
