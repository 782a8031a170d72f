// The `.xmpuzzle` files of BurrTools.

import { burr_problem, burr_problem_names, packing_is_burr_file } from "../wasm/excover_bg.js";
import { refuse, whole } from "./arguments.js";
import { call, load } from "./module.js";

/** The bytes of a file, or the XML that it holds. */
export type BurrFile = Uint8Array | ArrayBuffer | string;

export interface BurrProblem {
  /** It may be empty. */
  name: string;
  /** The problem as a packing puzzle. Its `distinct` solutions are what BurrTools calls assemblies. */
  toml: string;
  /** What the user should be told: that it is not tested whether a solution comes apart. */
  notice: string;
}

function bytesOf(file: BurrFile): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  return file instanceof ArrayBuffer ? new Uint8Array(file) : refuse("a BurrTools file is given as its bytes");
}

/** Whether a packing file is BurrTools', and not TOML. Only its start is looked at. */
export async function isBurrFile(file: BurrFile): Promise<boolean> {
  await load("packing");
  return packing_is_burr_file(bytesOf(file));
}

/** The name of each problem of a file. A name may be empty. */
export async function burrProblemNames(file: BurrFile): Promise<string[]> {
  await load("burrTools");
  return JSON.parse(call(() => burr_problem_names(bytesOf(file)))) as string[];
}

/** The problem with this number, from 1. */
export async function readBurrProblem(file: BurrFile, number = 1): Promise<BurrProblem> {
  await load("burrTools");
  const answer = call(() => burr_problem(bytesOf(file), whole("the number of a problem", number)));
  const [toml, name, notice] = JSON.parse(answer) as string[];
  return { name, toml, notice };
}
