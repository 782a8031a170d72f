// Watching the links dance.

import { type ProblemInput, read } from "./input.js";
import { lend, load, release } from "./module.js";

/** One step of Algorithm X with dancing links. Items and options are indices into the problem's `matrix`. */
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

const BATCH = 1024;

/** Every step that the `links` engine takes on a problem, each made when it is asked for. */
export async function* trace(problem: ProblemInput): AsyncGenerator<TraceStep, void> {
  await load();
  const watched = lend(read(problem), (handle) => handle.trace());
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
