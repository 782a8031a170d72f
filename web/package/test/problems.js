// Problems that the tests of the package and of the site share.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

export const example = (name) => readFileSync(new URL(`../../../examples/${name}`, import.meta.url));

/** A workbook, `xlsx` or `ods`, with the list `Shifts` and the table of bounds `People`. */
export const workbook = (format) => readFileSync(new URL(`files/sample.${format}`, import.meta.url));

export const range = (length) => Array.from({ length }, (_, index) => index);

/** A function that gives whole numbers below a limit, always the same ones. */
export const randomNumbers = (seed) => (limit) => (seed = (seed * 48271) % 2147483647) % limit;

/** A set cover problem whose solutions are easy to find, and whose best solution is far too hard to prove. */
export function endlessCover() {
  const below = randomNumbers(7);
  const option = () => ({ items: [...new Set(range(12).map(() => below(400)))], cost: 100 + below(10) });
  return { primary: range(400).map((name) => ({ name, max: null })), options: range(3000).map(option) };
}

/** A BurrTools file with three problems, of which the last has no result. */
export const burrFile = () => gzipSync(readFileSync(new URL("files/bars.xml", import.meta.url)));
