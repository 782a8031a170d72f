// Questions about the drawing as it stands, and their answers in words.

import type { PackingData, PackingGoal, Placed } from "excover";

import { track } from "../shell/activity";
import { byId } from "../shell/dom";
import { dropComplaints } from "../shell/notice";
import { drawPager, say, sayCount } from "../shell/verdict";
import { capital } from "../shell/words";
import { Solver } from "../solver/client";
import { Cancelled } from "../solver/errors";
import { type Best, describeBest } from "./best";
import { type Drawing, type FixedPiece, key } from "./drawing";
import { fromSolver, toPuzzle } from "./pictures";

const distinct = byId<HTMLInputElement>("distinct");

/** The solver doesn't tell pieces of one shape apart. This gives those in place the names that the user gave them. */
function renamed(solution: Placed[], fixed: FixedPiece[]): Placed[] {
  const settled = new Set<Placed>();
  for (const { name, cells, given } of fixed) {
    const piece = solution.find((piece) => piece.cells.map(key).includes(key(cells[0])))!;
    const namesake = solution.find((other) => other.name === name && !settled.has(other));
    if (namesake) namesake.name = piece.name;
    settled.add(Object.assign(piece, { name, given }));
  }
  return solution;
}

export class Inquiry {
  /** The solution on show, and its index. */
  solution?: Placed[];
  index = 0;
  private total?: bigint;
  /** Whether the solution on show is the best one, and not one of those in the order of the search. */
  private isBest = false;
  /** A count has a worker of its own, so that solutions can be paged through meanwhile. */
  private readonly counter = new Solver();
  private readonly lister = new Solver();
  readonly cardMaker = new Solver();

  /** Drops every question, answer and error, since the drawing has changed. */
  forget(): void {
    this.counter.cancel();
    this.lister.cancel();
    this.cardMaker.cancel();
    [this.solution, this.index, this.total] = [undefined, 0, undefined];
    say("");
    dropComplaints();
  }

  async count(drawing: Drawing): Promise<void> {
    this.counter.cancel();
    say("");
    const [started, input] = [performance.now(), [toPuzzle(drawing), distinct.checked] as const];
    this.total = await track(this.counter, "Counting", (report) =>
      this.counter.run("countPackings", [...input], report),
    );
    if (this.total === 0n) return this.explain(drawing);
    sayCount(this.total, distinct.checked ? "distinct solution" : "solution", started);
    this.drawPager();
  }

  /** Makes the solution at `index` the one on show, if there is one. */
  async turnTo(drawing: Drawing, index: number): Promise<void> {
    const found = await this.find(drawing, index);
    if (found && this.isBest) say("");
    if (found) [this.solution, this.index, this.isBest] = [found, index, false];
    else this.total = BigInt(index);
  }

  /** Looks for the best packing, and calls `show` whenever a better one has become the solution on show. */
  async optimize(drawing: Drawing, goal: PackingGoal, show: () => void): Promise<void> {
    this.lister.cancel();
    say("");
    const puzzle = { ...toPuzzle(drawing), goal };
    let best: Best = { status: "stopped", cost: null, bound: null, gap: null, solution: null };
    const adopt = (now: Best) => {
      const [better, isNews] = [
        now.cost !== best.cost && now.solution,
        describeBest(now, goal) !== describeBest(best, goal),
      ];
      best = now;
      if (isNews) say(describeBest(best, goal), best.status === "optimal" ? "good" : undefined);
      if (!better) return;
      [this.solution, this.isBest] = [renamed(fromSolver(drawing, better), drawing.fixed), true];
      show();
    };
    let isStopped = false;
    const search = () => this.lister.run("optimizePacking", [puzzle], ({ bestPacking }) => adopt(bestPacking!));
    try {
      adopt(await track(this.lister, "Looking for the best packing", search, () => (isStopped = true)));
    } catch (error) {
      if (!(error instanceof Cancelled && isStopped)) throw error;
      say(`Stopped. ${describeBest(best, goal)}`);
    }
    if (best.status === "infeasible") await this.explain(drawing, puzzle);
  }

  /** A piece of some solution that is not yet in place: the one nearest the top left. */
  async hint(drawing: Drawing): Promise<Placed | undefined> {
    const solution = this.solution ?? (await this.find(drawing, 0));
    const first = ({ cells: [[layer, row, column]] }: Placed) => (layer * 1000 + row) * 1000 + column;
    const loose = solution?.filter(({ fixed }) => !fixed).sort((one, other) => first(one) - first(other));
    if (loose?.length === 0) say("Solved: no piece is left to place.", "good");
    return loose?.at(0);
  }

  drawPager(): void {
    byId("pager").hidden = !this.solution || this.isBest;
    drawPager(this.index, this.total);
  }

  private async find(drawing: Drawing, index: number): Promise<Placed[] | undefined> {
    this.lister.cancel();
    const input = [toPuzzle(drawing), distinct.checked, index] as const;
    const found = await track(this.lister, "Searching", () => this.lister.run("packing", [...input]));
    if (!found && index === 0) await this.explain(drawing);
    return found ? renamed(fromSolver(drawing, found), drawing.fixed) : undefined;
  }

  private async explain(drawing: Drawing, puzzle: PackingData = toPuzzle(drawing)): Promise<void> {
    const none = drawing.fixed.length > 0 ? "No solution with the pieces that are in place." : "No solution.";
    say(none, "bad");
    const why = await this.lister.run("whyNoPacking", [puzzle]);
    if (!why) return;
    const inTermsOfPage = capital(why)
      .replace("with flips = true", "if pieces may be turned over")
      .replace(/`(holes|count) = .*/, (advice) =>
        drawing.pictured ? advice : "tick “Allow empty cells and spare pieces” to fit what can be fitted",
      );
    say(`${none} ${inTermsOfPage}.`, "bad");
  }
}
