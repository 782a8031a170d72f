// The ways to give a problem.

import { type Problem, Reader } from "../wasm/excover_bg.js";
import type { Part } from "../wasm/parts.js";
import { list, plain, refuse, settings } from "./arguments.js";
import { ExcoverError, type Remark } from "./error.js";
import { contents, type FileContents, TABLE_PROPERTIES } from "./files.js";
import { call, lend, load } from "./module.js";

/** The name of an item or a colour. A number is the same as its text. */
export type Name = string | number;

/** A number, or a string that keeps more digits than a number has. */
export type Decimal = number | string;

/** A primary item that is covered `min` to `max` times. `Infinity` or null is no limit. */
export interface BoundedItem {
  name: Name;
  min?: number;
  max?: number | null;
  /** The price of each unit below `min`, and of each above `max`. A bound without a price must be kept. */
  under?: Decimal;
  over?: Decimal;
}

/** An option with more than a list of items. */
export interface DetailedOption {
  name?: Name;
  items?: readonly Name[];
  /** Secondary items, each with the colour that the option gives it. */
  colors?: Readonly<Record<string, Name>>;
  /** Primary items, each with the number of times that the option covers it. */
  amounts?: Readonly<Record<string, number>>;
  /** How often a solution may take it. By default that is once, and `"*"` or `Infinity` is no limit. */
  repeats?: number | "*";
  /** Left out it is 0, and null means that it is unknown. */
  cost?: Decimal | null;
}

/** A problem as data, in the shape of the JSON format. */
export interface ProblemData {
  primary: readonly (Name | BoundedItem)[];
  secondary?: readonly Name[];
  options: readonly (readonly Name[] | DetailedOption)[];
}

/**
 * A rule of a list: how many of the chosen rows have each value of a column. With neither bound it is exactly one. With
 * only `max` it may be none, and with only `min` there is no limit.
 */
export interface Rule {
  /** A heading, or several for each combination of their values. Without one, the rule is about all rows together. */
  column?: string | readonly string[];
  min?: Decimal;
  max?: Decimal | null;
  /** The heading of a column to add up, in place of counting rows. */
  sum?: string;
  /** The price of each unit too few, and of each unit too many. A bound without a price must be kept. */
  under?: Decimal;
  over?: Decimal;
}

/** A problem's file. One that can be read two ways is refused, unless these properties say which is meant. */
export interface ProblemFile extends FileContents {
  /** The mark before a cost's decimals in a table. The other mark groups thousands. */
  decimal?: "point" | "comma";
  /** Whether a table or matrix starts with a row that names its columns. */
  header?: boolean;
  /** What an empty or null cost stands for. Without it, a solution with such an option has no `cost`. */
  emptyCost?: Decimal;
  /** The rules of a list with an option a row. A string is a rule as the command takes it, such as `Person=0:5`. */
  each?: readonly (Rule | string)[];
  /** The headings of a list's columns whose cells hold several values. */
  split?: readonly string[];
  /** Tables that give the values of a list their own bounds. */
  bounds?: readonly FileContents[];
  /** The headings of a table's columns of costs and of repeats. By default they are `cost` and `repeats`. */
  cost?: string;
  repeats?: string;
}

/** A problem. A string is DLX text. */
export type ProblemInput = string | ProblemData | ProblemFile;

const FILE_PROPERTIES = [
  ...TABLE_PROPERTIES,
  ...(["decimal", "header", "emptyCost", "each", "split", "bounds", "cost", "repeats"] as const),
];

const isData = (input: ProblemInput): input is ProblemData => typeof input !== "string" && !("text" in Object(input));

/** Whether an option needs no replacer, which makes `JSON.stringify` several times slower. */
const isNames = (option: unknown): boolean =>
  Array.isArray(option) && option.every((name) => typeof name === "string" || Number.isFinite(name));

/** JSON with the items on line 1 and then an option a line, so that a line number names the option at fault. */
function dataAsFile(data: ProblemData): ProblemFile {
  if (!Array.isArray(data?.options) || !Array.isArray(data.primary)) {
    refuse("a problem is DLX text, `{ text, format }`, or data with the arrays `primary` and `options`");
  }
  const { options, ...items } = data;
  const lines = options
    .map((option) => (isNames(option) ? JSON.stringify(option) : JSON.stringify(option, plain)))
    .join(",\n");
  return { text: `${JSON.stringify(items, plain).slice(0, -1)},"options":[\n${lines}]}`, format: "json" };
}

/** The remark, with its place in the terms of the input. */
export function locate(input: ProblemInput, remark: Remark): Remark {
  if (!isData(input)) return remark;
  const { line = 1, message, help } = remark;
  return { message: line > 1 ? `options[${line - 2}]: ${message}` : message, ...(help && { help }) };
}

/** @internal The same for an error. */
export function located(input: ProblemInput, error: unknown): unknown {
  return error instanceof ExcoverError ? new ExcoverError(locate(input, error.remark)) : error;
}

function addRule(reader: Reader, rule: string | Rule): void {
  if (typeof rule === "string") return reader.add_rule(rule);
  const { column = [], sum, under, over } = settings(rule, "column", "min", "max", "sum", "under", "over");
  const { min = rule.max === undefined ? 1 : 0, max = rule.min === undefined ? 1 : null } = rule;
  const prices = Object.entries({ under, over }).flatMap(([key, price]) =>
    price === undefined ? [] : `${key}=${price}`,
  );
  const bounds = `${min}:${max === Infinity ? "" : (max ?? "")}`;
  reader.add_rule([bounds, ...prices].join(), [column].flat().join("+"), sum?.toString());
}

/** @internal Reads a problem, and loads the `part` of the module that is to work on it. */
export async function read(input: ProblemInput, part: Part = "problem"): Promise<Problem> {
  const file: ProblemFile =
    typeof input === "string" ? { text: input, format: "dlx" } : isData(input) ? dataAsFile(input) : input;
  const { decimal, header, emptyCost, cost, repeats } = settings(file, ...FILE_PROPERTIES);
  const { each = [], split = [], bounds = [] } = file;
  if (header !== undefined && typeof header !== "boolean") refuse("`header` is true or false");
  const tables = list("`bounds`", bounds).map((table) => settings(table, ...TABLE_PROPERTIES));
  const [own, ofBounds] = await Promise.all([contents(file), Promise.all(tables.map(contents)), load(part)]);
  const [mark, empty, costs, times] = [decimal, emptyCost, cost, repeats].map((value) => value?.toString());
  try {
    const reader = call(() => new Reader(mark, header, empty, costs, times, list("`split`", split).map(String)));
    return lend(reader, () => {
      for (const rule of list("`each`", each)) addRule(reader, rule);
      for (const { bytes, sheet } of ofBounds) reader.add_bounds(bytes, sheet);
      return reader.read(own.bytes, own.sheet === undefined ? String(file.format) : "tsv", own.sheet);
    });
  } catch (error) {
    throw located(input, error);
  }
}
