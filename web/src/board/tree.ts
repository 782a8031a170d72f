// The search tree. It is laid out whole, and each node is shown from the step that makes it.

import type { TraceStep } from "excover";

import { byId, set, setText, svg } from "../shell/dom";
import { plural } from "../shell/words";
import type { Dance } from "./dance";
import { itemLabels } from "./names";
import { resize, textWidths } from "./view";

interface Branch {
  parent?: Branch;
  children: Branch[];
  depth: number;
  /** The step that leads here, and the position after it. */
  edge?: TraceStep & { option: number };
  born: number;
  /** What the search finds here, and the position after that. */
  outcome?: TraceStep;
  decided: number;
  row: number;
}

const MARGIN = 22;
/** The room for a name in a node. A wider one is squeezed. */
const LABEL_WIDTH = 30;
/** A tree with more leaves grows to the right, and not down, since the page has more room for it that way. */
const MOST_ABREAST = 6;

const SIGNS: Partial<Record<TraceStep["kind"], string>> = { solution: "✓", deadEnd: "✕" };

const lastRow = (branch: Branch): number =>
  branch.children.length > 0 ? lastRow(branch.children.at(-1)!) : branch.row;

/** The nodes in the order that they are made, and for each position the one where the search is. */
function grow(steps: TraceStep[]): { branches: Branch[]; at: Branch[] } {
  const branches: Branch[] = [{ children: [], depth: 0, born: 0, decided: Infinity, row: 0 }];
  const at = [branches[0]];
  let here = branches[0];
  steps.forEach((step, index) => {
    if (step.kind === "take" || step.kind === "ban") {
      const row = branches.at(-1)!.row + Number(here.children.length > 0);
      const parent = here;
      here = { parent, children: [], depth: parent.depth + 1, edge: step, born: index + 1, decided: Infinity, row };
      parent.children.push(here);
      branches.push(here);
    } else if (step.kind === "untake") {
      // Nothing is said when a ban ends.
      while (here.edge!.kind === "ban") here = here.parent!;
      here = here.parent!;
    } else if (step.kind === "choose" || step.kind === "deadEnd" || step.kind === "solution") {
      Object.assign(here, { outcome: step, decided: index + 1 });
    }
    at.push(here);
  });
  return { branches, at };
}

export class TreeView {
  private readonly picture = byId<SVGSVGElement>("tree");
  private readonly tree;
  private readonly upright: boolean;
  private readonly labels: string[];
  private readonly widths: number[];
  private drawn = { position: -1, path: new Set<Branch>() };
  private readonly parts = new Map<Branch, { group: SVGElement; box: SVGElement; label: SVGElement }>();

  constructor(
    private readonly dance: Dance,
    private readonly goTo: (position: number) => void,
  ) {
    this.tree = grow(dance.steps);
    this.labels = itemLabels(dance.matrix, 4);
    this.widths = textWidths(this.picture, this.labels);
    const { branches } = this.tree;
    const depth = branches.reduce((most, branch) => Math.max(most, branch.depth), 0);
    const rows = lastRow(branches[0]);
    this.upright = rows < MOST_ABREAST;
    const [right, bottom] = this.point(depth, rows, rows);
    resize(this.picture, right + MARGIN, bottom + MARGIN);
    this.picture.replaceChildren();
  }

  /** The middle of a node whose leaves are in these rows. */
  private point(depth: number, first: number, last: number): [number, number] {
    if (!this.upright) return [MARGIN + depth * 56, MARGIN + first * 32];
    const apart = Math.min(90, 220 / Math.max(1, lastRow(this.tree.branches[0])));
    return [MARGIN + (apart * (first + last)) / 2, MARGIN + depth * 64];
  }

  private make(branch: Branch) {
    const { parent, edge } = branch;
    const middle = (of: Branch) => this.point(of.depth, of.row, lastRow(of));
    const [x, y] = middle(branch);
    const box = svg("rect", { x: x - 18, y: y - 11, width: 36, height: 22, rx: 11 });
    const label = svg("text", { x, y, lengthAdjust: "spacingAndGlyphs" });
    const group = svg("g", {}, box, label);
    if (parent && edge) {
      const [a, b] = middle(parent);
      const sideways = b === y ? `M${a + 18} ${y}H${x - 18}` : `M${a} ${b + 11}V${y - 8}q0 8 8 8H${x - 18}`;
      const d = this.upright ? `M${a} ${b + 11}C${a} ${y - 24} ${x} ${b + 24} ${x} ${y - 11}` : sideways;
      const beside = this.upright ? { x: x + (x < a ? -11 : 11), y: y - 22 } : { x: x - 29, y: y - 8 };
      const option = `${edge.kind === "ban" ? "no " : ""}${this.dance.number(edge.option)}`;
      group.prepend(svg("path", { d }), svg("text", { class: "edge", ...beside }, option));
    }
    group.addEventListener("click", () => this.goTo(Math.min(branch.decided, this.dance.steps.length)));
    this.picture.append(group);
    return this.parts.set(branch, { group, box, label }).get(branch)!;
  }

  /** Returns the part to bring into sight. */
  draw(): Element {
    const { position, tally } = this.dance;
    const here = this.tree.at[position];
    const path = new Set<Branch>();
    for (let branch: Branch | undefined = here; branch; branch = branch.parent) path.add(branch);
    // A node that is on neither path looks as it did, unless it was made or unmade in between.
    const [from, to] = [Math.min(position, this.drawn.position), Math.max(position, this.drawn.position)];
    const between = this.tree.branches.filter(({ born }) => from < born && born <= to);
    const changed = new Set([...this.drawn.path, ...between, ...path]);
    this.drawn = { position, path };
    for (const branch of changed) {
      if (branch.born > position) {
        this.parts.get(branch)?.group.remove();
        this.parts.delete(branch);
        continue;
      }
      const { group, label } = this.parts.get(branch) ?? this.make(branch);
      const outcome = branch.decided <= position ? branch.outcome : undefined;
      set(group, {
        class: [outcome?.kind, path.has(branch) && "path", branch === here && "here"].filter(Boolean).join(" "),
      });
      const item = outcome?.kind === "choose" ? outcome.item : undefined;
      set(label, { textLength: item !== undefined && this.widths[item] > LABEL_WIDTH && LABEL_WIDTH });
      setText(label, item === undefined ? ((outcome && SIGNS[outcome.kind]) ?? "") : this.labels[item]);
    }
    const [nodes, solutions] = [plural(this.parts.size, "node"), plural(tally.solutions, "solution")];
    set(this.picture, { "aria-label": `${nodes} and ${solutions} so far. The search is at level ${here.depth}.` });
    setText(byId("found"), solutions);
    return this.parts.get(here)!.box;
  }
}
