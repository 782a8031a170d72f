// The ways to give a problem.

import { Problem } from "../wasm/excover.js";
import { plain, refuse, settings } from "./arguments.js";
import { ExcoverError, type Remark } from "./error.js";
import { call } from "./module.js";

/** The name of an item or a colour. A number is the same as its text. */
export type Name = string | number;

/** A primary item that is covered `min` to `max` times. `Infinity` or null is no limit. */
export interface BoundedItem {
  name: Name;
  min?: number;
  max?: number | null;
}

/** An option with more than a list of items. */
export interface DetailedOption {
  name?: Name;
  items?: readonly Name[];
  /** Secondary items, each with the colour that the option gives it. */
  colors?: Readonly<Record<string, Name>>;
  /** Give a string to keep more digits than a number has. Left out it is 0, and null means that it is unknown. */
  cost?: number | string | null;
}

/** A problem as data, in the shape of the JSON format. */
export interface ProblemData {
  primary: readonly (Name | BoundedItem)[];
  secondary?: readonly Name[];
  options: readonly (readonly Name[] | DetailedOption)[];
}

export type Format = "dlx" | "json" | "csv" | "tsv" | "matrix" | "orlib";

/** The contents of a file. One that can be read two ways is refused, unless these properties say which is meant. */
export interface ProblemFile {
  text: string | Uint8Array | ArrayBuffer;
  format: Format;
  /** That of the bytes, such as `windows-1252`. By default UTF-8, or UTF-16 with a byte order mark. */
  encoding?: string;
  /** The mark before a cost's decimals in a table. The other mark groups thousands. */
  decimal?: "point" | "comma";
  /** Whether a table or matrix starts with a row that names its columns. */
  header?: boolean;
  /** What an empty or null cost stands for. Without it, a solution with such an option has no `cost`. */
  emptyCost?: number | string;
}

/** A problem. A string is DLX text. */
export type ProblemInput = string | ProblemData | ProblemFile;

const FILE_PROPERTIES = ["text", "format", "encoding", "decimal", "header", "emptyCost"] as const;

/** The encodings that a byte order mark names, by its first two bytes. */
const MARKED: Partial<Record<string, string>> = { "255,254": "utf-16le", "254,255": "utf-16be", "239,187": "utf-8" };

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

/** The file's text in UTF-8. A byte order mark has the last word on its encoding. */
function utf8({ text, encoding }: ProblemFile): Uint8Array {
  if (typeof text === "string") return new TextEncoder().encode(text);
  const bytes = new Uint8Array(text);
  const used = MARKED[bytes.subarray(0, 2).join()] ?? encoding;
  if (used === undefined) return bytes;
  try {
    return new TextEncoder().encode(new TextDecoder(used, { fatal: true }).decode(bytes));
  } catch (error) {
    refuse(error instanceof RangeError ? `\`${used}\` is no encoding that is known` : `this is not ${used} text`);
  }
}

/** @internal */
export function read(input: ProblemInput): Problem {
  const file: ProblemFile =
    typeof input === "string" ? { text: input, format: "dlx" } : isData(input) ? dataAsFile(input) : input;
  const { format, decimal, header, emptyCost } = settings(file, ...FILE_PROPERTIES);
  if (header !== undefined && typeof header !== "boolean") refuse("`header` is true or false");
  const bytes = utf8(file);
  try {
    return call(() => new Problem(bytes, String(format), decimal?.toString(), header, emptyCost?.toString()));
  } catch (error) {
    throw error instanceof ExcoverError ? new ExcoverError(locate(input, error.remark)) : error;
  }
}
