// The picture of the linked matrix.

import { byId, set, setText, svg } from "../shell/dom";
import { paint } from "../shell/shapes";
import { plural } from "../shell/words";
import { aim, arrowheads, type End, type Tone } from "./arrows";
import type { Dance } from "./dance";
import { abbreviate, itemLabels } from "./names";
import { resize, textWidths, tooltip } from "./view";

const HEAD_Y = 52;
/** The least size of a head. Heads grow wider for names of up to `MOST_LETTERS`, and longer names are shortened. */
const HEAD = { width: 34, height: 36 };
const MOST_LETTERS = 10;
/** How far a node moves right, and a head up, to leave its list. */
const ASIDE = 18;
const LIFT = 28;

export class MatrixView {
  private readonly picture = byId<SVGSVGElement>("matrix");
  /** From one column or row to the next, and a node's radius. */
  private readonly across: number;
  private readonly down: number;
  private readonly radius: number;
  private readonly headWidth: number;
  private readonly nodes: SVGElement[];
  private readonly sizes: SVGElement[];
  private readonly bands: SVGElement[];
  /** For each node: up, down, left and right. The root's follow the last node's. */
  private readonly arrows: SVGElement[][];

  constructor(private readonly dance: Dance) {
    const { items, options } = dance.matrix;
    const labels = itemLabels(dance.matrix, MOST_LETTERS);
    this.headWidth = Math.ceil(Math.max(HEAD.width, ...textWidths(this.picture, labels).map((width) => width + 6)));
    const [gap, down, radius] = options.length > 12 ? [24, 25, 5.5] : [30, 46, 8];
    [this.across, this.down, this.radius] = [this.headWidth + gap, down, radius];
    const colors = [...new Set(dance.nodes.flatMap(({ color }) => color ?? []))];
    const tints = abbreviate(colors, 6);
    const [width, foot] = [this.x(items.length) + 24, this.y(options.length)];
    resize(this.picture, width, foot + 14);
    const box = () =>
      svg("rect", { x: -this.headWidth / 2, y: -HEAD.height / 2, width: this.headWidth, height: HEAD.height, rx: 8 });
    this.sizes = items.map(() => svg("text", { class: "size", y: 9 }));
    this.nodes = dance.nodes.map(({ item, option, color, amount = 1 }) => {
      const { name } = items[item];
      if (option === undefined)
        return svg("g", {}, tooltip(name), box(), svg("text", { y: -6 }, labels[item]), this.sizes[item]);
      const note = typeof color === "string" ? tints[colors.indexOf(color)] : amount > 1 ? String(amount) : "";
      const tint = note ? [svg("text", { class: "size color", x: 8, y: -13 }, note)] : [];
      return svg(
        "g",
        {},
        tooltip(`Option ${dance.number(option)}, item ${name}`),
        svg("circle", { r: this.radius }),
        ...tint,
      );
    });
    this.bands = options.map((_, option) =>
      svg("rect", {
        class: "band",
        x: 2,
        y: this.y(option) - this.down / 2 + 1,
        width: width - 4,
        height: this.down - 2,
        rx: 8,
      }),
    );
    this.arrows = [...dance.nodes, "root"].map(() => [0, 1, 2, 3].map(() => svg("path")));
    const word = (text: string, x: number, y: number, kind: string) => svg("text", { x, y, class: kind }, text);
    this.picture.replaceChildren(
      arrowheads(),
      ...this.bands,
      ...options.map((_, option) => word(dance.number(option), this.x(-1), this.y(option), "number")),
      ...labels.map((label, item) => word(label, this.x(item), foot, "again")),
      word("root", this.x(-1), HEAD_Y, "root"),
      word("root", this.x(items.length), HEAD_Y, "again"),
      ...this.arrows.flat(),
      ...this.nodes,
    );
  }

  private x(item: number): number {
    return 24 + this.across * (item + 1);
  }

  private y(option: number): number {
    return HEAD_Y + HEAD.height / 2 + 8 + this.down * (option + 0.8);
  }

  private end(index: number, axis: 0 | 1): End {
    const { item, option, out } = this.dance.nodes[index];
    if (option !== undefined) return { at: [this.x(item) + (out ? ASIDE : 0), this.y(option)], reach: this.radius };
    const at: End["at"] = [this.x(item), HEAD_Y - (this.dance.heads[item].out ? LIFT : 0)];
    return { at, reach: (axis ? HEAD.height : this.headWidth) / 2 };
  }

  /** Returns the part to bring into sight. */
  draw(): Element | undefined {
    const { dance } = this;
    const { step, nodes, heads, taken } = dance;
    const moved = step?.kind === "unlink" || step?.kind === "relink" ? dance.nodeOf(step) : undefined;
    const active = moved ?? (step && "item" in step ? step.item : undefined);
    nodes.forEach((node, index) => {
      const isHead = node.option === undefined;
      const kinds = [
        isHead ? "head" : "node",
        (isHead ? heads[index] : node).out && "out",
        index === active && "active",
      ];
      if (isHead && !heads[index].listed) kinds.push("unlisted");
      const [element, look] = [this.nodes[index], kinds.filter(Boolean).join(" ")];
      if (element.getAttribute("class") !== look) {
        set(element, { class: look }).style.translate = `${this.end(index, 0).at.join("px ")}px`;
      }
      if (isHead) setText(this.sizes[index], String(heads[index].size));
      this.drawColumnLinks(index, moved);
    });
    this.drawHeadLinks(step?.kind === "close" || step?.kind === "reopen" ? step.item : undefined);
    dance.rows.forEach((row, option) => {
      this.drawRowLinks(row);
      set(this.bands[option], { fill: taken.includes(option) ? paint(taken.indexOf(option)) : "transparent" });
    });
    const out = nodes.filter((node) => node.out).length;
    set(this.picture, { "aria-label": `${plural(out, "node")} of ${nodes.length - dance.root} out of their lists` });
    return active === undefined ? undefined : this.nodes[active];
  }

  private drawColumnLinks(index: number, moved: number | undefined): void {
    const { nodes, rows } = this.dance;
    const { item, up, down, out } = nodes[index];
    const foot: End = { at: [this.x(item), this.y(rows.length)], reach: 9 };
    const tone = (side: "up" | "down"): Tone => {
      if (index === moved) return "used";
      return moved !== undefined && nodes[moved][side] === index ? "changed" : out ? "kept" : "live";
    };
    aim(this.arrows[index][0], 1, index === item ? foot : this.end(index, 1), this.end(up, 1), tone("down"));
    aim(this.arrows[index][1], 1, this.end(index, 1), down === item ? foot : this.end(down, 1), tone("up"));
  }

  private drawHeadLinks(moved: number | undefined): void {
    const { heads, root } = this.dance;
    const end = (item: number, rootAt: number): End =>
      item === root ? { at: [this.x(rootAt), HEAD_Y], reach: 17 } : this.end(item, 0);
    heads.forEach(({ left, right, listed, out }, item) => {
      if (!listed) return;
      const arrows = this.arrows.at(item === root ? -1 : item)!;
      const tone = (side: "left" | "right"): Tone => {
        if (item === moved) return "used";
        return moved !== undefined && heads[moved][side] === item ? "changed" : out ? "kept" : "live";
      };
      aim(arrows[2], 0, end(item, root), end(left, -1), tone("right"));
      aim(arrows[3], 0, end(item, -1), end(right, root), tone("left"));
    });
  }

  /** The engine keeps an option's nodes side by side, and needs no such links. They never change. */
  private drawRowLinks(row: number[]): void {
    const sorted = row.toSorted((one, other) => this.dance.nodes[one].item - this.dance.nodes[other].item);
    sorted.forEach((node, place) => {
      const from = this.end(node, 0);
      for (const [arrow, sign] of [
        [2, -1],
        [3, 1],
      ]) {
        const next = sorted[place + sign] as number | undefined;
        const to: End = next === undefined ? { at: [from.at[0] + sign * 21, from.at[1]], reach: 0 } : this.end(next, 0);
        aim(this.arrows[node][arrow], 0, from, to, "implicit");
      }
    });
  }
}
