// Questions about an exact cover problem.

import type { Search } from "../wasm/excover_bg.js";
import { refuse, settings } from "./arguments.js";
import type { Remark } from "./error.js";
import { locate, type ProblemInput, read } from "./input.js";
import { lend } from "./module.js";
import { ask, type SymmetryOptions } from "./questions.js";
import { answers, first, total } from "./search.js";
import { completer, type Solution } from "./solution.js";

export type {
  BoundedItem,
  Decimal,
  DetailedOption,
  Name,
  ProblemData,
  ProblemFile,
  ProblemInput,
  Rule,
} from "./input.js";
export type { Generator, SymmetryOptions } from "./questions.js";

export interface ProblemOptions extends SymmetryOptions {
  /** One solution of each class under the symmetries. */
  distinct?: boolean;
  /** Only the solutions that the whole group leaves unchanged. */
  invariant?: boolean;
  /** Gives each solution a `table`. */
  table?: boolean;
}

export interface ExplainOptions extends Pick<SymmetryOptions, "take" | "ban"> {
  seconds?: number;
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

/** Why a problem has no solution. */
export interface Reason {
  /** The reason in the problem's own names. */
  message: string;
  /** The items whose demands can't be met together, and the other items whose upper bounds are to blame. */
  items: string[];
  contested: string[];
  /** Whether the rest could be met without the demand of any one of `items`. */
  minimal: boolean;
  argument: Argument | null;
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
  /** It is there if options have costs or bounds have prices. */
  hasCosts?: true;
}

export interface Matrix {
  items: { name: string; primary: boolean; min: number; max: number | null }[];
  options: {
    label: string;
    /** Its items by index, in the order given, and the colour that it gives each. */
    items: number[];
    colors: (string | null)[];
    /** How many times it covers each, unless all are 1. */
    amounts?: number[];
    /** How often it may be taken, unless that is once. With no limit it is as often as its items allow. */
    repeats?: number;
  }[];
}

function search(problem: ProblemInput, listing: boolean, options: ProblemOptions): Promise<Search> {
  const known = settings(options, "take", "ban", "group", "distinct", "invariant", "table", "signal", "onProgress");
  const [distinct, invariant, table] = [known.distinct, known.invariant, known.table].map(Boolean);
  return ask(problem, known, (handle) => handle.search(listing, distinct, invariant, table));
}

/** The exact number of solutions. */
export async function count(problem: ProblemInput, options: ProblemOptions = {}): Promise<bigint> {
  return total(await search(problem, false, options), options);
}

/** The solutions, each found when it is asked for, in an order that the problem fixes. */
export async function* solutions(problem: ProblemInput, options: ProblemOptions = {}): AsyncGenerator<Solution, void> {
  const complete = completer();
  for await (const sent of answers<Solution>(await search(problem, true, options), options)) yield complete(sent);
}

/** The permutations of the options that come from renaming items and colours, and keep `take` and `ban`. */
export async function symmetries(problem: ProblemInput, options: SymmetryOptions = {}): Promise<Symmetries> {
  const known = settings(options, "take", "ban", "group", "signal", "onProgress");
  const found = (await first(answers<Symmetries>(await ask(problem, known, (own) => own.symmetries()), options)))!;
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
  const found = await ask(problem, settings(options, "take", "ban"), (handle) => handle.refute());
  return JSON.parse(found) as Argument | null;
}

/**
 * Why there is no solution, or null if there is one. It does not let the event loop turn. After about so many `seconds`
 * it gives the reason so far, or rejects if it does not yet know that there is no solution.
 */
export async function explain(problem: ProblemInput, options: ExplainOptions = {}): Promise<Reason | null> {
  const { seconds = Infinity } = settings(options, "take", "ban", "seconds");
  if (typeof seconds !== "number" || !(seconds >= 0)) refuse("`seconds` is a number from 0");
  return JSON.parse(await ask(problem, options, (handle) => handle.explain(seconds))) as Reason | null;
}

/** Reads a problem without searching it. */
export async function inspect(problem: ProblemInput): Promise<Summary> {
  const summary = JSON.parse(lend(await read(problem), (handle) => handle.summary())) as Summary;
  return { ...summary, warnings: summary.warnings.map((warning) => locate(problem, warning)) };
}

/** A problem's items and options, whatever its format. */
export async function matrix(problem: ProblemInput): Promise<Matrix> {
  return JSON.parse(lend(await read(problem), (handle) => handle.matrix())) as Matrix;
}
