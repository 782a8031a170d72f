// Driving a search in slices, so that the event loop keeps turning.

import type { Search } from "../wasm/excover_bg.js";
import { call, release } from "./module.js";

/** How far a search has come. */
export interface Progress {
  /** The estimated share of the work that is done, from 0 to 1. It falls when the estimate of the whole grows. */
  fraction: number;
  /** The nodes visited. */
  nodes: number;
}

export interface SearchOptions {
  /** Ends the search, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called about ten times a second during a long search. */
  onProgress?: (progress: Progress) => void;
}

/** The work of one call into the module: about a millisecond. */
const TICKS = 2_000_000;
/** How long the thread is held, and the time between reports, in milliseconds. */
const SLICE = 6;
const REPORT = 100;

/** @internal Lets the event loop turn once. A timer would wait some milliseconds, and a whole second in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** @internal The answers of a search: a count, or solutions. */
export async function* answers<T>(search: Search, { signal, onProgress }: SearchOptions): AsyncGenerator<T, void> {
  let turned = performance.now();
  let reported = turned;
  try {
    for (;;) {
      signal?.throwIfAborted();
      const answer = call(() => search.advance(TICKS));
      if (answer === "null") return;
      if (answer !== undefined) yield JSON.parse(answer) as T;
      if (performance.now() - turned < SLICE) continue;
      await nextTask();
      turned = performance.now();
      if (onProgress && turned - reported >= REPORT) {
        reported = turned;
        const [fraction, nodes] = JSON.parse(search.progress()) as [number, number];
        onProgress({ fraction, nodes });
      }
    }
  } finally {
    release(search);
  }
}

/** The first of some answers. It ends their search. */
export async function first<T>(all: AsyncGenerator<T, void>): Promise<T | null> {
  for await (const answer of all) return answer;
  return null;
}

/** @internal The answer of a search that counts. */
export async function total(search: Search, options: SearchOptions): Promise<bigint> {
  return BigInt((await first(answers<string>(search, options)))!);
}
