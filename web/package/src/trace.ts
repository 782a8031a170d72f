// Watching the links dance.

import type { Trace } from "../wasm/excover_bg.js";
import { type ProblemInput, read } from "./input.js";
import { lend, release } from "./module.js";
import type { Matrix } from "./problem.js";

/** One step of Algorithm X with dancing links. Items and options are indices into the problem's `traceMatrix`. */
export type TraceStep =
  /** The search branches on the item, which has `count` options; or the item now needs `count` more. */
  | { kind: "choose" | "need"; item: number; count: number }
  /** The item has too few options; leaves or rejoins the open items; or has its options hidden or brought back next. */
  | { kind: "deadEnd" | "close" | "reopen" | "cover" | "uncover"; item: number }
  /** The options that give the item another colour are hidden or brought back next. */
  | { kind: "purify" | "unpurify"; item: number; color: string }
  /** The option joins the solution, leaves it, or is done without. */
  | { kind: "take" | "untake" | "ban"; option: number }
  /** The option's node leaves the item's list, or returns to it. */
  | { kind: "unlink" | "relink"; option: number; item: number }
  | { kind: "solution" };

/** The items and options of a trace. Each option has the `number` by which people know it, such as `7` or `7*4`. */
export interface TraceMatrix extends Matrix {
  options: (Matrix["options"][number] & { number: string })[];
}

const BATCH = 1024;

async function begin(problem: ProblemInput): Promise<Trace> {
  return lend(await read(problem), (handle) => handle.trace());
}

/**
 * The problem that `trace` searches. It is the problem's `matrix`, but an option that may be taken several times is
 * replaced by options for 1, 2, 4 and more copies, and an item of their own counts the copies.
 */
export async function traceMatrix(problem: ProblemInput): Promise<TraceMatrix> {
  return JSON.parse(lend(await begin(problem), (handle) => handle.matrix())) as TraceMatrix;
}

/** Every step that the `links` engine takes on a problem, each made when it is asked for. */
export async function* trace(problem: ProblemInput): AsyncGenerator<TraceStep, void> {
  const watched = await begin(problem);
  try {
    for (;;) {
      const steps = JSON.parse(watched.steps(BATCH)) as TraceStep[];
      if (steps.length === 0) return;
      yield* steps;
    }
  } finally {
    release(watched);
  }
}
