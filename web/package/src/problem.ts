// Questions about an exact cover problem.

import type { Search } from "../wasm/excover.js";
import { settings, wholes } from "./arguments.js";
import type { Remark } from "./error.js";
import { locate, type ProblemInput, read } from "./input.js";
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
}

export interface ProblemOptions extends SearchOptions {
  /** The indices of options that every solution must have. */
  take?: readonly number[];
  /** The indices of options that none may have. */
  ban?: readonly number[];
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

async function begin(problem: ProblemInput, listing: boolean, options: ProblemOptions): Promise<Search> {
  await load();
  const { take = [], ban = [] } = settings(options, "take", "ban", "signal", "onProgress");
  return lend(read(problem), (handle) => handle.search(listing, wholes("`take`", take), wholes("`ban`", ban)));
}

/** The exact number of solutions. */
export async function count(problem: ProblemInput, options: ProblemOptions = {}): Promise<bigint> {
  return total(await begin(problem, false, options), options);
}

/** The solutions, each found when it is asked for, in an order that the problem fixes. */
export async function* solutions(problem: ProblemInput, options: ProblemOptions = {}): AsyncGenerator<Solution, void> {
  yield* answers<Solution>(await begin(problem, true, options), options);
}

/** A solution, or null if there is none. */
export function solve(problem: ProblemInput, options: ProblemOptions = {}): Promise<Solution | null> {
  return first(solutions(problem, options));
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
