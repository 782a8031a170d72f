// The best solution of a problem.

import type { Search } from "../wasm/excover_bg.js";
import { settings } from "./arguments.js";
import type { ProblemInput } from "./input.js";
import { ask, type SymmetryOptions } from "./questions.js";
import { answers, type Progress } from "./search.js";
import { completer, type Solution } from "./solution.js";

/** The least cost, the greatest cost, or the fewest options. With `fewest`, a cost is a number of options. */
export type Objective = "least" | "greatest" | "fewest";

/** The best solution found, and what is proved of it. Costs are exact decimals. */
export interface Optimum<S = Solution> {
  /** `infeasible` means that there is no solution, and `stopped` that there may be a better one. */
  status: "optimal" | "infeasible" | "stopped";
  cost: string | null;
  /** No solution is better than this. */
  bound: string | null;
  /** How far apart the cost and the bound are, as a share of the one that is further from zero. */
  gap: number | null;
  solution: S | null;
}

export interface BestOptions<S = Solution> {
  /** Ends the search, which then gives the best solution so far. */
  signal?: AbortSignal;
  /** Called about ten times a second during a long search. `best` is what stopping now would give. */
  onProgress?: (progress: Progress & { best: Optimum<S> }) => void;
}

export interface OptimizeOptions extends BestOptions, Pick<SymmetryOptions, "take" | "ban" | "group"> {
  /** By default `least`. */
  objective?: Objective;
  /** Gives the solution a `table`. */
  table?: boolean;
}

/** The best solution, with a proof unless the search is aborted. */
export async function optimize(problem: ProblemInput, options: OptimizeOptions = {}): Promise<Optimum> {
  const known = settings(options, "objective", "take", "ban", "group", "table", "signal", "onProgress");
  const { objective = "least", table, signal, onProgress } = known;
  const search = await ask(problem, known, (handle) => handle.optimize(String(objective), Boolean(table)));
  return improve(search, { signal, onProgress }, completer());
}

/** @internal Follows an optimisation until it ends or is aborted. `complete` is given each new solution. */
export async function improve<Sent, S>(
  search: Search,
  { signal, onProgress }: BestOptions<S>,
  complete: (sent: Sent) => S,
): Promise<Optimum<S>> {
  let best: Optimum<S> = { status: "stopped", cost: null, bound: null, gap: null, solution: null };
  const report = onProgress && ((progress: Progress) => onProgress({ ...progress, best }));
  try {
    // The module sends a solution only if it is a new one.
    for await (const sent of answers<Optimum<Sent>>(search, { signal, onProgress: report })) {
      best = { ...sent, solution: sent.solution ? complete(sent.solution) : best.solution };
      if (best.status !== "stopped") break;
    }
  } catch (error) {
    if (!signal?.aborted || error !== signal.reason) throw error;
  }
  return best;
}
