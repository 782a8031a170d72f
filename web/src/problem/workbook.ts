// Workbooks, which are unpacked in a worker of their own so that typing doesn't cancel it.

import type { Sheet } from "excover";

import { track } from "../shell/activity";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";

export interface Workbook {
  name: string;
  bytes: Uint8Array;
  /** There is at least one. */
  sheets: string[];
}

const unpacker = new Solver();

/** Whether a file is a zip archive, as every .xlsx and .ods file is. */
export const isArchive = (bytes: Uint8Array): boolean => bytes.subarray(0, 4).join() === "80,75,3,4";

export async function openWorkbook(name: string, bytes: Uint8Array): Promise<Workbook> {
  const sheets = await track(unpacker, "Opening", () => unpacker.run("sheetNames", [bytes]));
  if (sheets.length === 0) throw new Refused({ message: "the workbook has no visible sheet with anything in it" });
  return { name, bytes, sheets };
}

export function openSheet({ bytes }: Workbook, sheet: string): Promise<Sheet> {
  return track(unpacker, "Opening", () => unpacker.run("readSheet", [bytes, sheet]));
}
