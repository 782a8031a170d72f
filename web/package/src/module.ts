// Loading the WebAssembly module, and calling it.

import init from "../wasm/excover.js";
import { ExcoverError, type Remark } from "./error.js";

let loading: Promise<unknown> | undefined;

async function instantiate(): Promise<unknown> {
  const url = new URL("../wasm/excover_bg.wasm", import.meta.url);
  // Node's fetch reads no files, and importing its file system would trouble bundlers.
  const files = url.protocol === "file:" ? globalThis.process?.getBuiltinModule("node:fs/promises") : undefined;
  return init({ module_or_path: files ? await files.readFile(url) : url });
}

/** Loads the module, unless it is loaded. After a failure, the next call tries again. */
export function load(): Promise<unknown> {
  return (loading ??= instantiate().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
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
