// A problem's solutions.

/** A solution with a row for each option that it takes. For a list these are the list's own rows. */
export interface Table {
  /** The text of the cells. The first row has the headings. */
  rows: string[][];
  /** The file that the command writes, which also has a column that numbers the solutions. */
  csv: string;
  /** The rows as text to paste into a spreadsheet. Here and in `csv`, no cell would be run as a formula. */
  tsv: string;
}

export interface Solution {
  /** The indices of its options, from 0, ascending. An option is there as often as it is taken. */
  options: number[];
  /** For each of those, its name, or else its items, as in `a b x:red`. */
  labels: string[];
  /** Its exact cost as a decimal with the prices of its misses, if the problem has costs and those of its options are known. */
  cost?: string;
  /** With `distinct`: how many symmetries leave it unchanged. Its class has the group's order over this many members. */
  stabilizer?: bigint;
  /** A sentence for each soft bound that it misses, if there are any. */
  misses?: string[];
  /** It is there if `table` was asked for. */
  table?: Table;
}

/** @internal Completes the solutions of one search. The module sends a label only with the first that has its option. */
export function completer(): (sent: Solution) => Solution {
  const known = new Map<number, string>();
  return (sent) => {
    let next = 0;
    for (const option of sent.options) if (!known.has(option)) known.set(option, sent.labels[next++]);
    const solution = { ...sent, labels: sent.options.map((option) => known.get(option)!) };
    return solution.stabilizer === undefined ? solution : { ...solution, stabilizer: BigInt(solution.stabilizer) };
  };
}
