// Loading the parts of the WebAssembly module, and calling it. The parts share one memory.

import * as glue from "../wasm/excover_bg.js";
import { type Part, PARTS } from "../wasm/parts.js";
import { ExcoverError, type Remark } from "./error.js";

type Exports = Record<string, (...values: unknown[]) => unknown>;

/** The exports of all parts that are loaded. */
const loaded: Exports = {};
const loading = new Map<Part, Promise<void>>();

/** What the parts import from each other. Sudoku imports from the solver, which is loaded later if at all. */
const shared = new Proxy(loaded, {
  get: (_, name: string) => loaded[name] ?? ((...values: unknown[]) => loaded[name](...values)),
});

async function download(url: URL): Promise<Uint8Array> {
  // Node's fetch reads no files, and importing its file system would trouble bundlers.
  if (url.protocol === "file:") return globalThis.process.getBuiltinModule("node:fs/promises").readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.href} could not be loaded: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function instantiate(part: Part): Promise<void> {
  const { url, needs } = PARTS[part];
  const isLoader = part === "loader";
  const [file] = await Promise.all([download(url), ...needs.map(load), isLoader || load("loader")]);
  const wasm = isLoader ? file : glue.unpack(file);
  if (!wasm) throw new Error(`${url.href} is damaged`);
  const imports = { "": shared, glue } as unknown as WebAssembly.Imports;
  Object.assign(loaded, (await WebAssembly.instantiate(wasm as BufferSource, imports)).instance.exports);
  if (!isLoader) return;
  (glue as unknown as Exports).__wbg_set_wasm(loaded);
  loaded.__wbindgen_start();
}

/** @internal Loads a part and those that it needs, unless they are loaded. After a failure, the next call tries again. */
export function load(part: Part): Promise<void> {
  const forget = (error: unknown) => {
    loading.delete(part);
    throw error;
  };
  if (!loading.has(part)) loading.set(part, instantiate(part).catch(forget));
  return loading.get(part)!;
}

/** Calls into the module, which throws its errors as JSON. */
export function call<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw typeof error === "string" ? new ExcoverError(JSON.parse(error) as Remark) : error;
  }
}

/** Frees something that lives in the module's memory, unless a trap left it in use. */
export function release(handle: { free(): void }): void {
  try {
    handle.free();
  } catch {
    // This error would hide the trap, which is on its way to the caller.
  }
}

/** Works with something that lives in the module's memory, and then frees it. */
export function lend<H extends { free(): void }, T>(handle: H, work: (handle: H) => T): T {
  try {
    return call(() => work(handle));
  } finally {
    release(handle);
  }
}
