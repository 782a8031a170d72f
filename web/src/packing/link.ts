// A packing puzzle in a link: `#v1=` and its title, its TOML and its notice as JSON, packed.

import { isObject, isText } from "../shell/checks";
import { CUT_SHORT, pack, unpack } from "../shell/packed";
import { Refused } from "../solver/errors";

export interface Linked {
  title: string;
  toml: string;
  notice: string | null;
}

const isLinked = isObject({ title: isText, toml: isText, notice: (notice) => notice === null || isText(notice) });

export const linkTo = async (puzzle: Linked): Promise<string> => `#v1=${await pack(puzzle)}`;

export async function puzzleIn(hash: string): Promise<Linked> {
  const [, version, packed = ""]: (string | undefined)[] = /^#v(\d+)=(.*)/.exec(hash) ?? [];
  if (Number(version) > 1) throw new Refused({ message: "it is from a later release" });
  const held = await unpack(packed).catch(() => undefined);
  if (!isLinked(held)) throw new Refused({ message: CUT_SHORT });
  return held as Linked;
}
