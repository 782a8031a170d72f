// The questions about one problem: its best solution, its solutions in turn, their number, and why there is none.

import type { Objective, Optimum, ProblemFile, Solution, Summary } from "excover";

import { track } from "../shell/activity";
import { byId, html, prose, setText } from "../shell/dom";
import { drawPager, say, sayCount } from "../shell/verdict";
import { list } from "../shell/words";
import { Solver } from "../solver/client";
import { Cancelled, Refused } from "../solver/errors";
import { hideSolution, showSolution } from "./solution";

/** An explanation repeats the search that found no solution, and may take so many seconds more than thrice as long. */
const EXPLANATION_SECONDS = 10;

const WORDS: Record<Objective, { title: string; cost: string; bound: string }> = {
  least: { title: "Cheapest solution", cost: "Cost", bound: "None below" },
  greatest: { title: "Dearest solution", cost: "Cost", bound: "None above" },
  fewest: { title: "Solution with the fewest options", cost: "Options", bound: "None below" },
};

const [counter, searcher] = [new Solver(), new Solver()];

/** Ends the searches, and takes their answers off the page. */
export function forgetAnswers(): void {
  counter.cancel();
  searcher.cancel();
  say("");
  hideSolution();
}

/** It is rounded up, so that a gap never looks closed when it isn't. */
const percent = (gap: number): string => `${Math.max(0, Math.ceil(1000 * gap - 1e-9)) / 10}%`;

function showBest({ status, cost, bound, gap, solution }: Optimum, objective: Objective): void {
  if (!solution) return;
  const words = WORDS[objective];
  const proof = bound !== null && gap !== null && { [words.bound]: bound, Gap: percent(gap) };
  setText(byId("page"), status === "optimal" ? words.title : "Best so far");
  showSolution(solution, { [words.cost]: cost!, ...proof }, false);
}

function describeBest({ status, cost, bound, gap }: Optimum, objective: Objective): string {
  const figure = objective === "fewest" ? `has ${cost}` : `costs ${cost}`;
  if (status === "optimal")
    return `The ${WORDS[objective].title.toLowerCase()} ${figure}. It is proved to be the best.`;
  if (cost === null) return "Stopped before a solution was found. There may still be one.";
  const limit = gap === null ? "" : ` None is better than ${bound}, so the gap is ${percent(gap)}.`;
  return `Stopped. The best solution found ${figure}.${limit}`;
}

export class Inquiry {
  /** The solution that is shown, of those in the order of the search. */
  private listed?: { solution: Solution; index: number };
  private total?: bigint;

  constructor(
    private readonly problem: ProblemFile,
    readonly summary: Summary,
  ) {}

  async count(): Promise<void> {
    counter.cancel();
    say("");
    const started = performance.now();
    this.total = await track(counter, "Counting", (report) => counter.run("count", [this.problem], report));
    if (this.total === 0n) return this.sayNone(counter, started);
    sayCount(this.total, "solution", started);
    if (this.listed) drawPager(this.listed.index, this.total);
  }

  /** Shows the solution so many places after the one that is shown, or else the first. */
  async turn(places: number): Promise<void> {
    const [index, started] = [(this.listed?.index ?? 0) + places, performance.now()];
    searcher.cancel();
    const found = await track(searcher, "Searching", () => searcher.run("solution", [this.problem, index]));
    if (!found && index === 0) return this.sayNone(searcher, started);
    if (found) this.listed = { solution: found, index };
    else this.total = BigInt(index);
    const { solution, index: place } = this.listed!;
    showSolution(solution, solution.cost ? { Cost: solution.cost } : {}, true);
    drawPager(place, this.total);
  }

  async optimize(objective: Objective): Promise<void> {
    searcher.cancel();
    say("");
    hideSolution();
    this.listed = undefined;
    const started = performance.now();
    let best: Optimum = { status: "stopped", cost: null, bound: null, gap: null, solution: null };
    let isStopped = false;
    const search = () =>
      searcher.run("optimize", [this.problem, objective], ({ best: now }) => {
        best = { ...now!, solution: now!.solution ?? best.solution };
        showBest(best, objective);
      });
    try {
      best = await track(searcher, "Looking for the best solution", search, () => (isStopped = true));
    } catch (error) {
      if (!(error instanceof Cancelled && isStopped)) throw error;
    }
    if (best.status === "infeasible") return this.sayNone(searcher, started);
    showBest(best, objective);
    say(describeBest(best, objective), best.status === "optimal" ? "good" : undefined);
  }

  /** Says at once that there is no solution, and then why. */
  private async sayNone(solver: Solver, started: number): Promise<void> {
    const { starved } = this.summary;
    if (starved.length > 0) return say(`No solution: there are too few options for ${list(starved)}.`, "bad");
    say("No solution.", "bad");
    const seconds = EXPLANATION_SECONDS + (3 * (performance.now() - started)) / 1000;
    try {
      const reason = await track(solver, "Looking for the reason", () =>
        solver.run("explain", [this.problem, seconds]),
      );
      const { message, argument } = reason!;
      say(`No solution: ${message}.`, "bad");
      // The sentence about one item has its numbers already.
      if (!argument || argument.weights.length < 2 || argument.message === message) return;
      byId("verdict").append(html("span", { class: "argument" }, " ", ...prose(`In numbers: ${argument.message}.`)));
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      say("No solution. No reason was found in the time allowed.", "bad");
    }
  }
}
