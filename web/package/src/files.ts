// The contents of files: text in its encoding, the sheets of workbooks, and the columns of tables.

import { reader_columns, workbook_sheet, workbook_sheet_names } from "../wasm/excover_bg.js";
import { refuse, settings } from "./arguments.js";
import { call, load } from "./module.js";

/** `xlsx` and `ods` are the bytes of a workbook, and `sheet` is the text that `readSheet` gives. */
export type Format = "dlx" | "json" | "csv" | "tsv" | "matrix" | "orlib" | "xlsx" | "ods" | "sheet";

export interface FileContents {
  text: string | Uint8Array | ArrayBuffer;
  format: Format;
  /** That of a text's bytes, such as `windows-1252`. By default UTF-8, or UTF-16 with a byte order mark. */
  encoding?: string;
  /** The name of a workbook's sheet. A workbook with one sheet needs none. */
  sheet?: string;
}

/** A workbook's sheet as text, with a line for each row and a tab between cells. */
export interface Sheet extends FileContents {
  text: string;
  format: "sheet";
  sheet: string;
}

export interface Columns {
  headings: string[];
  /** If the table looks like a list with an option a row: the columns that are likely to be of each kind. */
  list: { each: string[]; split: string[]; cost: string | null } | null;
}

/** @internal */
export const TABLE_PROPERTIES = ["text", "format", "encoding", "sheet"] as const;

/** The encodings that a byte order mark names, by its first two bytes. */
const MARKED: Partial<Record<string, string>> = { "255,254": "utf-16le", "254,255": "utf-16be", "239,187": "utf-8" };

/** The file's text in UTF-8. A byte order mark has the last word on its encoding. */
function utf8({ text, encoding }: FileContents): Uint8Array {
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

async function askWorkbook<T>(file: FileContents["text"], question: (bytes: Uint8Array) => string): Promise<T> {
  if (typeof file === "string") refuse("a workbook is given as its bytes, not as a string");
  await load("workbook");
  return JSON.parse(call(() => question(new Uint8Array(file)))) as T;
}

/** The names of the sheets of an `.xlsx` or `.ods` file that are visible and have cells. */
export function sheetNames(workbook: Uint8Array | ArrayBuffer): Promise<string[]> {
  return askWorkbook(workbook, workbook_sheet_names);
}

/** The sheet with this name, or else the only one. It can be given as a problem, without unpacking the workbook again. */
export async function readSheet(workbook: Uint8Array | ArrayBuffer, name?: string): Promise<Sheet> {
  const [sheet, text] = await askWorkbook<string[]>(workbook, (bytes) => workbook_sheet(bytes, name?.toString()));
  return { text, format: "sheet", sheet };
}

/** @internal A file's text in UTF-8, and the name of its sheet if it is from a workbook. */
export async function contents(file: FileContents): Promise<{ bytes: Uint8Array; sheet?: string }> {
  const { text, format, sheet } = file;
  if (format === "xlsx" || format === "ods") return contents(await readSheet(text as Uint8Array, sheet));
  if (format === "sheet") return { bytes: utf8(file), sheet: String(sheet ?? "") };
  if (sheet !== undefined) refuse("only a workbook has a `sheet`: give it the `format` `xlsx` or `ods`");
  return { bytes: utf8(file) };
}

/** A table's headings, and for a list a suggestion for reading it. */
export async function tableColumns(table: FileContents): Promise<Columns> {
  const [{ bytes, sheet }] = await Promise.all([contents(settings(table, ...TABLE_PROPERTIES)), load("problem")]);
  return JSON.parse(call(() => reader_columns(bytes, sheet))) as Columns;
}
