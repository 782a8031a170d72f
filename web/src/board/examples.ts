// The problems that the board offers.

import type { PackingData } from "excover";

/** DLX text, or a packing. */
export const EXAMPLES: Record<string, string | PackingData> = {
  "Seven items": "a b c d e f g\nc e\na d g\nb c f\na d f\nb g\nd e g\n",
  "Three polyominoes": { board: "###/###/##.", pieces: { O: "##/##", I: "###", M: "#" } },
  "Dominoes on 3×4": { box: [3, 4], pieces: { D: { shape: "##", count: "any" } } },
  Colours: "a b c | x\na x:red\na b x:blue\nb x:red\nc x:red\nc x:blue\nb c\n",
};
