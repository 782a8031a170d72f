// Drawing the grid. Only cells whose look has changed are touched.

import type { Candidate } from "excover";

import { byId, html, set } from "../shell/dom";
import { drawChains, INSETS, type Insets, markLayout } from "./chains";
import { bit, type Game, shownMarks } from "./game";
import type { Hint } from "./hint";
import { drawRules } from "./picture";
import type { Puzzle } from "./puzzle";
import { areNumbers } from "./symbols";

/** The part that each candidate plays in a hint, by cell and digit. */
function roles(hint: Hint | undefined): Map<number, string[]> {
  const byCell = new Map<number, string[]>();
  const cast = (role: string, candidates: Candidate[]) => {
    for (const { cell, digit } of candidates)
      byCell.set(cell, Object.assign(byCell.get(cell) ?? [], { [digit]: role }));
  };
  if (hint?.step && hint.marks) {
    const { chains, guards, pattern, eliminations } = hint.step;
    for (const inference of chains.flat()) cast(inference.holds ? "pattern" : "guard", [inference]);
    cast("guard", guards);
    cast("pattern", pattern);
    cast("out", eliminations);
  }
  return byCell;
}

/** For each cell, the names of the cages, lines and other marks on it, for those who can't see them. */
function constraintNames({ cells, variant }: Puzzle): string[][] {
  const names = cells.map((): string[] => []);
  for (const { text, cells, values } of variant?.constraints ?? []) {
    for (const cell of new Set(cells)) names[cell].push(values.length > 0 ? `${text} (${values.join(" ")})` : text);
  }
  return names;
}

export class Grid {
  private readonly element = byId("grid");
  private readonly cells: HTMLElement[];
  private readonly drawn: string[] = [];
  private readonly digits: number[];
  private readonly insets: Insets;
  private readonly names: string[][];

  constructor(private readonly puzzle: Puzzle) {
    const { size, boxRows, boxColumns, symbols, gaps, variant } = puzzle;
    const lines = Array.from({ length: size }, (_, index) => index + 1);
    const hasCages = ["cages", "cages-with-repeats"].some((key) => variant && key in variant.rules);
    const isCrowded = variant?.constraints.some(({ cells }) => cells.some((cell) => !puzzle.givenMarks[cell]));
    this.digits = lines.slice(0, symbols.length);
    this.insets = INSETS[hasCages ? "caged" : isCrowded ? "crowded" : "plain"];
    this.names = constraintNames(puzzle);
    this.cells = puzzle.cells.map((_, cell) => {
      if (gaps.includes(cell)) return html("div", { role: "gridcell", "aria-label": "Gap", "aria-disabled": "true" });
      const [row, column] = [Math.floor(cell / size), cell % size];
      // The picture of a variant's rules has its lines.
      const element = set(html("div", { role: "gridcell", "data-cell": cell }), {
        "data-left": !variant && column > 0 && column % boxColumns === 0,
        "data-top": !variant && row > 0 && row % boxRows === 0,
      });
      element.style.animationDelay = `${(350 * (row + column)) / size}ms`;
      return element;
    });
    const row = (number: number) =>
      html("div", { role: "row" }, ...this.cells.slice((number - 1) * size, number * size));
    this.element.replaceChildren(...lines.map(row));
    for (const ruler of document.querySelectorAll(".ruler")) {
      ruler.replaceChildren(...lines.map((number) => html("span", {}, String(number))));
    }
    const margin = variant?.margin ?? 0;
    drawRules(variant?.svg, size + 2 * margin);
    const { style } = set(this.element.closest("main")!, {
      "data-large": size > 9,
      "data-numbers": areNumbers(symbols),
      "data-variant": variant !== undefined,
      "data-crowded": isCrowded,
      "data-cages": hasCages,
    });
    const insets = this.insets.map((inset) => `${inset}em`).join(" ");
    const layout = { size, margin, insets, ...markLayout(symbols.length) };
    for (const [name, value] of Object.entries(layout)) style.setProperty(`--${name}`, String(value));
  }

  focus(cell: number): void {
    this.cells[cell].focus({ preventScroll: true });
  }

  /** Returns the cells that clash: those of `broken` constraints, and those whose digit a peer has too. */
  draw(game: Game, selected: number, hint: Hint | undefined, broken: number[]): Set<number> {
    const { size, peers, cells: givens, symbols, solution } = this.puzzle;
    const symbol = (digit: number) => symbols[digit - 1];
    const [near, region, cast] = [new Set(peers[selected]), new Set(hint?.step?.region), roles(hint)];
    const chosen = hint ? (hint.step?.placement?.digit ?? 0) : game.digits[selected];
    const clashing = new Set(broken.filter((cell) => game.digits[cell] > 0));
    const ownMarks = shownMarks(this.puzzle, game);
    this.cells.forEach((element, cell) => {
      const isGap = solution[cell] === 0;
      if (isGap) return;
      const digit = game.digits[cell];
      if (digit && peers[cell].some((peer) => game.digits[peer] === digit)) clashing.add(cell);
      // A variant often starts with all candidates in every cell, and those would hide its rules.
      const hinted = !this.puzzle.variant || region.has(cell) || cast.has(cell) ? hint?.marks : undefined;
      const marks = digit ? 0 : (hinted ?? ownMarks)[cell];
      const ghost = hint?.step?.placement?.cell === cell ? hint.step.placement.digit : 0;
      const classes = Object.entries({
        given: givens[cell],
        near: !hint && !game.solved && near.has(cell),
        same: digit && digit === chosen && !game.solved,
        region: region.has(cell),
        clash: clashing.has(cell) || (hint?.cell === cell && !hint.step),
        ghost,
        "given-marks": marks && !hinted && !game.marks[cell],
      }).flatMap(([name, holds]) => (holds ? [name] : []));
      const isSelected = cell === selected;
      set(element, { class: classes.join(" "), "aria-selected": String(isSelected), tabindex: isSelected ? 0 : -1 });

      const lit = chosen && !hint ? marks & bit(chosen) : 0;
      const look = [digit, ghost, marks, lit, clashing.has(cell), cast.get(cell)].join();
      if (this.drawn[cell] === look) return;
      this.drawn[cell] = look;
      const marked = this.digits.filter((mark) => marks & bit(mark));
      const mark = (mark: number) => {
        if (!marked.includes(mark)) return html("i");
        return html("i", { class: cast.get(cell)?.[mark] ?? (lit === bit(mark) && "lit") }, symbol(mark));
      };
      if (digit || ghost) element.replaceChildren(html("b", {}, symbol(digit || ghost)));
      else element.replaceChildren(...(marks ? this.digits.map(mark) : []));
      const words = [
        `Row ${Math.floor(cell / size) + 1}, column ${(cell % size) + 1}: ${digit ? symbol(digit) : "empty"}`,
        givens[cell] && "given",
        clashing.has(cell) && "in conflict",
        marks && `marks ${marked.map(symbol).join(" ")}`,
        ...this.names[cell],
      ];
      set(element, {
        "aria-label": words.filter(Boolean).join(", "),
        "data-few": marked.length > 0 && marked.length <= 4,
      });
    });
    set(this.element, { class: game.solved ? "solved" : hint && "hinted" });
    drawChains(size, symbols.length, this.insets, hint?.step);
    return clashing;
  }
}
