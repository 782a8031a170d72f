// The links as they stand after some of the engine's steps. This only replays steps, and decides nothing.

import type { TraceMatrix, TraceStep } from "excover";

/** Node `i` is the head of item `i`'s list, and has no option. */
export interface Node {
  item: number;
  option?: number;
  color?: string | null;
  /** How many times the option covers the item. */
  amount?: number;
  up: number;
  down: number;
  out: boolean;
}

/** The root of the list of open items comes after the items. */
export interface Head {
  left: number;
  right: number;
  size: number;
  /** An item that needs no option is never in that list. */
  listed: boolean;
  out: boolean;
}

const TWINS = [
  ["unlink", "relink"],
  ["close", "reopen"],
  ["take", "untake"],
];
const UNDOING = new Map(TWINS.flatMap(([one, other]) => [[one, other] as const, [other, one] as const]));
const CHOICES = ["take", "ban", "deadEnd", "solution"];

export class Dance {
  readonly steps: TraceStep[];
  readonly nodes: Node[];
  readonly heads: Head[];
  /** The nodes of each option. */
  readonly rows: number[][];
  readonly taken: number[] = [];
  readonly tally = { unlinks: 0, relinks: 0, solutions: 0 };
  /** How many steps have been made. */
  position = 0;

  /** Unless it is `whole`, the search goes on after the last of the steps. */
  constructor(
    readonly matrix: TraceMatrix,
    steps: TraceStep[],
    readonly whole: boolean,
  ) {
    const { items, options } = matrix;
    // Of an item that is needed once, "close" and "reopen" say it all.
    this.steps = steps.filter((step) => step.kind !== "need" || items[step.item].min > 1);
    this.nodes = items.map((_, item) => ({ item, up: item, down: item, out: false }));
    const listed = [...items.map(({ min }) => min > 0), true];
    this.heads = listed.map((listed, item) => ({ left: item, right: item, size: 0, listed, out: false }));
    const ring = listed.flatMap((listed, item) => (listed ? item : []));
    ring.forEach((item, index) =>
      Object.assign(this.heads[item], { left: ring.at(index - 1), right: ring[(index + 1) % ring.length] }),
    );
    this.rows = options.map((row, option) =>
      row.items.map((item, index) => {
        const node = this.nodes.length;
        const [color, amount] = [row.colors[index], row.amounts?.[index]];
        this.nodes.push({ item, option, color, amount, up: this.nodes[item].up, down: item, out: true });
        this.link(node, true);
        return node;
      }),
    );
  }

  get root(): number {
    return this.heads.length - 1;
  }

  /** The step that was made last. */
  get step(): TraceStep | undefined {
    return this.steps[this.position - 1];
  }

  /** The number by which people know an option, such as `7`, or `7×4` for four copies of option 7. */
  number(option: number): string {
    return this.matrix.options[option].number.replace("*", "×");
  }

  nodeOf({ option, item }: { option: number; item: number }): number {
    return this.rows[option].find((node) => this.nodes[node].item === item)!;
  }

  seek(position: number): void {
    while (this.position < Math.min(position, this.steps.length)) this.apply(this.steps[this.position++], 1);
    while (this.position > Math.max(position, 0)) this.apply(this.steps[--this.position], -1);
  }

  /** The position just after the next or the previous choice, or its outcome. */
  choice(direction: 1 | -1): number {
    let position = this.position + direction;
    while (this.steps[position - 1] && !CHOICES.includes(this.steps[position - 1].kind)) position += direction;
    return position;
  }

  private apply(step: TraceStep, sign: 1 | -1): void {
    const kind = sign > 0 ? step.kind : UNDOING.get(step.kind);
    if (step.kind === "unlink" || step.kind === "relink") this.link(this.nodeOf(step), kind === "relink");
    if (step.kind === "close" || step.kind === "reopen") this.linkHead(step.item, kind === "reopen");
    if (kind === "take" && "option" in step) this.taken.push(step.option);
    if (kind === "untake") this.taken.pop();
    if (step.kind === "unlink" || step.kind === "close") this.tally.unlinks += sign;
    if (step.kind === "relink" || step.kind === "reopen") this.tally.relinks += sign;
    if (step.kind === "solution") this.tally.solutions += sign;
  }

  private link(index: number, within: boolean): void {
    const node = this.nodes[index];
    this.nodes[node.up].down = within ? index : node.down;
    this.nodes[node.down].up = within ? index : node.up;
    this.heads[node.item].size += within ? 1 : -1;
    node.out = !within;
  }

  private linkHead(item: number, within: boolean): void {
    const head = this.heads[item];
    this.heads[head.left].right = within ? item : head.right;
    this.heads[head.right].left = within ? item : head.left;
    head.out = !within;
  }
}
