// A puzzle in a link. A classic one is `#v1=` and its cells, then perhaps `&symbols=` and `&box=`. A blank is 0, since
// programs that show links cut dots off their ends. A variant is `#v2=` and its cells and rules as JSON, packed.

import { isObject, isText } from "../shell/checks";
import { CUT_SHORT, pack, unpack } from "../shell/packed";
import { Refused } from "../solver/errors";
import { areRules, type Givens, isConsistent } from "./puzzle";
import { STANDARD } from "./symbols";

const LINK = /^#v1=([0-9A-P]+)(?:&symbols=([^&]+))?(?:&box=([^&]+))?$/i;
/** What is left of a link that was cut anywhere, perhaps with an ellipsis in place of the rest. */
const START_OF_A_LINK = /^#(v(2|1(=[0-9A-P]*(&[\w=-]*)*)?)?)?(\.{3}|%E2%80%A6)?$/i;

export async function linkTo({ puzzle, symbols, box, rules }: Givens): Promise<string> {
  if (rules) return `#v2=${await pack({ puzzle, rules })}`;
  return `#v1=${puzzle.replaceAll(".", "0")}${symbols ? `&symbols=${symbols}` : ""}${box ? `&box=${box}` : ""}`;
}

async function variantIn(packed: string): Promise<Givens> {
  const held = await unpack(packed).catch(() => undefined);
  const isCells = (cells: unknown) => isText(cells) && /^[.1-9A-P]+$/.test(cells as string);
  if (!isObject({ puzzle: isCells, rules: areRules })(held)) throw new Refused({ message: CUT_SHORT });
  const { puzzle, rules } = held as Givens;
  return { puzzle, rules };
}

export async function givensIn(hash: string): Promise<Givens> {
  const version = Number(/^#v(\d+)=/.exec(hash)?.[1]);
  if (version > 2) throw new Refused({ message: "it is from a later release" });
  if (version === 2) return variantIn(hash.slice(hash.indexOf("=") + 1));
  const [, cells = "", symbols, box]: (string | undefined)[] = LINK.exec(hash) ?? [];
  const givens = { puzzle: cells.toUpperCase().replaceAll("0", "."), symbols, box };
  // The start of a large grid may have as many cells as a smaller one, but then it has digits that are too large.
  const size = Math.sqrt(cells.length);
  const isGrid = Number.isInteger(size) && [...givens.puzzle].every((symbol) => STANDARD.indexOf(symbol) <= size);
  if (cells && isGrid && isConsistent(givens)) return givens;
  throw new Refused({ message: START_OF_A_LINK.test(hash) ? CUT_SHORT : "it is damaged" });
}
