// Questions about the drawing as it stands, and their answers in words.

import type { Placed } from "excover";

import { track } from "../shell/activity";
import { byId } from "../shell/dom";
import { dropComplaints } from "../shell/notice";
import { drawPager, say, sayCount } from "../shell/verdict";
import { capital } from "../shell/words";
import { Solver } from "../solver/client";
import { type Drawing, key } from "./drawing";
import { fromSolver, toPuzzle } from "./pictures";

const distinct = byId<HTMLInputElement>("distinct");

/** The solver doesn't tell pieces of one shape apart. This gives those in place the names that the user gave them. */
function renamed(solution: Placed[], fixed: Placed[]): Placed[] {
  const settled = new Set<Placed>();
  for (const { name, cells } of fixed) {
    const piece = solution.find((piece) => piece.cells.map(key).includes(key(cells[0])))!;
    const namesake = solution.find((other) => other.name === name && !settled.has(other));
    if (namesake) namesake.name = piece.name;
    settled.add(Object.assign(piece, { name }));
  }
  return solution;
}

export class Inquiry {
  /** The solution on show, and its index. */
  solution?: Placed[];
  index = 0;
  private total?: bigint;
  /** A count has a worker of its own, so that solutions can be paged through meanwhile. */
  private readonly counter = new Solver();
  private readonly lister = new Solver();

  /** Drops every question, answer and error, since the drawing has changed. */
  forget(): void {
    this.counter.cancel();
    this.lister.cancel();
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
    if (found) [this.solution, this.index] = [found, index];
    else this.total = BigInt(index);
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
    byId("pager").hidden = !this.solution;
    drawPager(this.index, this.total);
  }

  private async find(drawing: Drawing, index: number): Promise<Placed[] | undefined> {
    this.lister.cancel();
    const input = [toPuzzle(drawing), distinct.checked, index] as const;
    const found = await track(this.lister, "Searching", () => this.lister.run("packing", [...input]));
    if (!found && index === 0) await this.explain(drawing);
    return found ? renamed(fromSolver(drawing, found), drawing.fixed) : undefined;
  }

  private async explain(drawing: Drawing): Promise<void> {
    const none = drawing.fixed.length > 0 ? "No solution with the pieces that are in place." : "No solution.";
    say(none, "bad");
    const why = await this.lister.run("whyNoPacking", [toPuzzle(drawing)]);
    if (why) say(`${none} ${capital(why).replace("with flips = true", "if pieces may be turned over")}.`, "bad");
  }
}
