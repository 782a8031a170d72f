// Questions about an exact cover problem.

import type { Problem, Search } from "../wasm/excover.js";
import { list, settings, wholes } from "./arguments.js";
import type { Remark } from "./error.js";
import { locate, type Name, type ProblemInput, read } from "./input.js";
import { lend, load } from "./module.js";
import { answers, first, type SearchOptions, total } from "./search.js";

export type { BoundedItem, DetailedOption, Format, Name, ProblemData, ProblemFile, ProblemInput } from "./input.js";

export interface Solution {
  /** The indices of its options, from 0, ascending. */
  options: number[];
  /** For each of those, its name, or else its items, as in `a b x:red`. */
  labels: string[];
  /** Its exact cost as a decimal, if the problem has costs and those of its options are known. */
  cost?: string;
  /** With `distinct`: how many symmetries leave it unchanged. Its class has the group's order over this many members. */
  stabilizer?: bigint;
}

/** A symmetry: a line of a group file, such as `(a b c)(d e)`, or cycles of the names of items. */
export type Generator = string | readonly (readonly Name[])[];

export interface SymmetryOptions extends SearchOptions {
  /** The indices of options that every solution must have. */
  take?: readonly number[];
  /** The indices of options that none may have. */
  ban?: readonly number[];
  /** Symmetries to use in place of those that are found: generators, or the text of a group file. */
  group?: string | readonly Generator[];
}

export interface ProblemOptions extends SymmetryOptions {
  /** One solution of each class under the symmetries. */
  distinct?: boolean;
  /** Only the solutions that the whole group leaves unchanged. */
  invariant?: boolean;
}

export interface Symmetries {
  /** The number of different permutations of the options. */
  order: bigint;
  /** The items by name, and the options by index. */
  itemOrbits: string[][];
  optionOrbits: number[][];
  /** Each as cycles, such as `(a b c)(d e)`. */
  generators: string[];
}

/** Weights for some items which show that there is no solution. An option weighs what its items do together. */
export interface Argument {
  /** The argument in words. */
  message: string;
  /** The items whose weight is not zero, by name. */
  weights: [string, number][];
  /** Every option weighs a multiple of this, and the items can't. If it is null, the items outweigh the options. */
  modulus: number | null;
  /** The weights of a count without slack that comes first. There are usually none. */
  tight: [string, number][];
}

export interface Summary {
  /** How many there are of each. */
  primary: number;
  secondary: number;
  options: number;
  /** What is allowed but probably not meant. */
  warnings: Remark[];
  /** The items that have fewer options than they need. With one, there is no solution. */
  starved: string[];
}

export interface Matrix {
  items: { name: string; primary: boolean; min: number; max: number | null }[];
  /** Each option's items by index, in the order given, and the colour it gives each. */
  options: { label: string; items: number[]; colors: (string | null)[] }[];
}

function quoted(name: Name): string {
  return JSON.stringify(String(name));
}

/** The text of a group file. With no generator it is `()`, the identity. */
function groupText(group: string | readonly Generator[]): string {
  if (typeof group === "string") return group;
  const line = (generator: Generator): string =>
    typeof generator === "string"
      ? generator
      : list("a generator", generator)
          .map((cycle) => `(${list("a cycle", cycle).map(quoted).join(" ")})`)
          .join("");
  return list("`group`", group).map(line).join("\n") || "()";
}

async function begin(
  problem: ProblemInput,
  { take = [], ban = [], group }: SymmetryOptions,
  start: (handle: Problem) => Search,
): Promise<Search> {
  await load();
  return lend(read(problem), (handle) => {
    handle.assume(wholes("`take`", take), wholes("`ban`", ban), group === undefined ? group : groupText(group));
    return start(handle);
  });
}

function search(problem: ProblemInput, listing: boolean, options: ProblemOptions): Promise<Search> {
  const known = settings(options, "take", "ban", "group", "distinct", "invariant", "signal", "onProgress");
  return begin(problem, known, (handle) => handle.search(listing, Boolean(known.distinct), Boolean(known.invariant)));
}

/** The exact number of solutions. */
export async function count(problem: ProblemInput, options: ProblemOptions = {}): Promise<bigint> {
  return total(await search(problem, false, options), options);
}

/** The solutions, each found when it is asked for, in an order that the problem fixes. */
export async function* solutions(problem: ProblemInput, options: ProblemOptions = {}): AsyncGenerator<Solution, void> {
  // The module sends each option's label only with the first solution that has it.
  const known = new Map<number, string>();
  for await (const sent of answers<Solution>(await search(problem, true, options), options)) {
    let next = 0;
    for (const option of sent.options) if (!known.has(option)) known.set(option, sent.labels[next++]);
    const solution = { ...sent, labels: sent.options.map((option) => known.get(option)!) };
    yield solution.stabilizer === undefined ? solution : { ...solution, stabilizer: BigInt(solution.stabilizer) };
  }
}

/** The permutations of the options that come from renaming items and colours, and keep `take` and `ban`. */
export async function symmetries(problem: ProblemInput, options: SymmetryOptions = {}): Promise<Symmetries> {
  const known = settings(options, "take", "ban", "group", "signal", "onProgress");
  const found = (await first(answers<Symmetries>(await begin(problem, known, (own) => own.symmetries()), options)))!;
  return { ...found, order: BigInt(found.order) };
}

/** A solution, or null if there is none. */
export function solve(problem: ProblemInput, options: ProblemOptions = {}): Promise<Solution | null> {
  return first(solutions(problem, options));
}

/** An argument by arithmetic that there is no solution. It looks briefly and does not search, so null proves nothing. */
export async function refute(
  problem: ProblemInput,
  options: Pick<SymmetryOptions, "take" | "ban"> = {},
): Promise<Argument | null> {
  const { take = [], ban = [] } = settings(options, "take", "ban");
  await load();
  const found = lend(read(problem), (handle) => {
    handle.assume(wholes("`take`", take), wholes("`ban`", ban), undefined);
    return handle.refute();
  });
  return JSON.parse(found) as Argument | null;
}

/** Reads a problem without searching it. */
export async function inspect(problem: ProblemInput): Promise<Summary> {
  await load();
  const summary = JSON.parse(lend(read(problem), (handle) => handle.summary())) as Summary;
  return { ...summary, warnings: summary.warnings.map((warning) => locate(problem, warning)) };
}

/** A problem's items and options, whatever its format. */
export async function matrix(problem: ProblemInput): Promise<Matrix> {
  await load();
  return JSON.parse(lend(read(problem), (handle) => handle.matrix())) as Matrix;
}
