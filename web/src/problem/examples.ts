// Problems to start from, and a few words on each format.

import roster from "../../../examples/roster.csv?raw";
import json from "../../../examples/problem.json?raw";
import toy from "../../../examples/toy.dlx?raw";
import type { Format } from "../solver/formats";

export const EXAMPLES: Record<string, { format: Format; text: string }> = {
  "Seven items": { format: "dlx", text: toy },
  "Bounds and colours": { format: "json", text: json },
  "A week’s roster": { format: "csv", text: roster },
};

const TABLE = "A column for each item and a row for each option, with 1 where it covers the item.";

export const HELP: Record<Format, string> = {
  dlx: "The first line lists the items, with secondary ones after a bar. Each further line is an option.",
  json: "An object with primary, secondary and options.",
  matrix: "Zeros and ones, with a column for each item and a row for each option.",
  csv: TABLE,
  tsv: TABLE,
};
