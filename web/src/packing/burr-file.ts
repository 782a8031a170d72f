// A BurrTools file that is open, and the menu of its problems.

import { byId, html } from "../shell/dom";
import type { Solver } from "../solver/client";
import type { Drawing } from "./drawing";
import { readDrawing } from "./reading";

export const problemMenu = byId<HTMLSelectElement>("problem");

export class BurrFile {
  /** For each problem that has been opened, its entry in the menu of puzzles. Problems are numbered from 1. */
  readonly entries = new Map<number, string>();

  constructor(
    readonly title: string,
    private readonly bytes: Uint8Array,
    readonly names: string[],
  ) {}

  async read(solver: Solver, number: number): Promise<Drawing> {
    const { toml, name, notice } = await solver.run("readBurrProblem", [this.bytes, number]);
    const title = this.names.length > 1 ? `${this.title}, ${name || `problem ${number}`}` : this.title;
    return { ...(await readDrawing(solver, toml, title)), notice };
  }

  /** The number of the problem that an entry of the menu of puzzles was made from. */
  numberOf(entry: string): number | undefined {
    return [...this.entries].find(([, known]) => known === entry)?.[0];
  }

  /** Shows the menu with this problem chosen, or with none, unless there is nothing to choose from. */
  offer(chosen: number | undefined): void {
    const label = (name: string, number: number) => `Problem ${number} of ${this.names.length}${name && `: ${name}`}`;
    const options = this.names.map((name, index) => html("option", { value: index + 1 }, label(name, index + 1)));
    const prompt = html("option", { value: "", disabled: true }, `Choose a problem of ${this.title}`);
    problemMenu.replaceChildren(...(chosen ? [] : [prompt]), ...options);
    problemMenu.value = String(chosen ?? "");
    problemMenu.hidden = this.names.length < 2;
  }
}
