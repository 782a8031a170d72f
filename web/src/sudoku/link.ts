// A puzzle in a link: `#v1=` and its cells. A blank is 0, since programs that show links cut dots off their ends.

import { Refused } from "../solver/errors";

export const linkTo = (puzzle: string): string => `#v1=${puzzle.replaceAll(".", "0")}`;

export function puzzleIn(hash: string): string {
  const [, version, cells] = /^#v(\d+)=(.*)$/.exec(hash) ?? [];
  if (Number(version) > 1) throw new Refused({ message: "it is from a later release" });
  if (version !== "1" || !/^[0-9A-P]+$/i.test(cells)) throw new Refused({ message: "it is damaged" });
  if (!Number.isInteger(Math.sqrt(cells.length))) throw new Refused({ message: "it is damaged, perhaps cut short" });
  return cells.toUpperCase().replaceAll("0", ".");
}
