// The ways to give a problem.

import { Problem } from "../wasm/excover.js";
import { plain, refuse } from "./arguments.js";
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
  /** Give a string to keep more digits than a number has. */
  cost?: number | string;
}

/** A problem as data, in the shape of the JSON format. */
export interface ProblemData {
  primary: readonly (Name | BoundedItem)[];
  secondary?: readonly Name[];
  options: readonly (readonly Name[] | DetailedOption)[];
}

export type Format = "dlx" | "json" | "csv" | "tsv" | "matrix" | "orlib";

/** The contents of a file. Bytes are UTF-8. */
export interface ProblemFile {
  text: string | Uint8Array | ArrayBuffer;
  format: Format;
}

/** A problem. A string is DLX text. */
export type ProblemInput = string | ProblemData | ProblemFile;

const isData = (input: ProblemInput): input is ProblemData => typeof input !== "string" && !("text" in Object(input));

/** JSON with the items on line 1 and then an option a line, so that a line number names the option at fault. */
function dataAsFile(data: ProblemData): ProblemFile {
  if (!Array.isArray(data?.options) || !Array.isArray(data.primary)) {
    refuse("a problem is DLX text, `{ text, format }`, or data with the arrays `primary` and `options`");
  }
  const { options, ...items } = data;
  const lines = options.map((option) => JSON.stringify(option, plain)).join(",\n");
  return { text: `${JSON.stringify(items, plain).slice(0, -1)},"options":[\n${lines}]}`, format: "json" };
}

/** The remark, with its place in the terms of the input. */
export function locate(input: ProblemInput, remark: Remark): Remark {
  if (!isData(input)) return remark;
  const { line = 1, message, help } = remark;
  return { message: line > 1 ? `options[${line - 2}]: ${message}` : message, ...(help && { help }) };
}

/** @internal */
export function read(input: ProblemInput): Problem {
  const file = typeof input === "string" ? { text: input, format: "dlx" } : isData(input) ? dataAsFile(input) : input;
  const bytes = typeof file.text === "string" ? new TextEncoder().encode(file.text) : new Uint8Array(file.text);
  try {
    return call(() => new Problem(bytes, String(file.format)));
  } catch (error) {
    throw error instanceof ExcoverError ? new ExcoverError(locate(input, error.remark)) : error;
  }
}
