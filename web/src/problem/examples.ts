// Problems to start from, and a few words on each format.

import roster from "../../../examples/roster.csv?raw";
import json from "../../../examples/problem.json?raw";
import toy from "../../../examples/toy.dlx?raw";
import type { Format } from "../solver/formats";
import { NO_MEANING } from "./columns";
import { onceEach } from "./rules";
import type { Contents } from "./source";

const SHIFTS = `Person,Day,Hours,Cost
Ada,Mon,8,3
Ada,Tue,6,1
Ada,Wed,8,2
Ben,Mon,6,2
Cy,Mon,8,4
Cy,Tue,8,2
Cy,Wed,6,6
`;

/** Nobody works more than 14 hours, and each person that a day lacks of its two costs 10. */
const SHIFT_RULES = [
  { ...onceEach("Person"), sum: "Hours", min: "0", max: "14" },
  { ...onceEach("Day"), min: "2", max: "2", under: "10" },
];

export const EXAMPLES: Record<string, Contents> = {
  "Seven items": { format: "dlx", text: toy },
  "Bounds and colours": { format: "json", text: json },
  "A week’s roster": { format: "csv", text: roster },
  "A list of shifts": { format: "csv", text: SHIFTS, meaning: { ...NO_MEANING, layout: "list", rules: SHIFT_RULES } },
};

const TABLE = "A column for each item and a row for each option, with 1 or an amount where it covers the item.";

export const HELP: Record<Format | "list", string> = {
  dlx: "The first line lists the items, with secondary ones after a bar. Each further line is an option.",
  json: "An object with primary, secondary and options.",
  matrix: "Zeros and ones, with a column for each item and a row for each option.",
  csv: TABLE,
  tsv: TABLE,
  list: "Each row is an option. The rules say how many of the chosen rows have each value of a column.",
};
