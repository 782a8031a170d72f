// The controls that say what a table's columns mean: whether it is a list, and its rules, bounds and costs.

import type { Columns, ProblemFile } from "excover";

import { button, byId, html, icon, onClick } from "../shell/dom";
import { tell } from "../shell/notice";
import { Refused } from "../solver/errors";
import { BoundsMenu, type BoundsTable } from "./bounds";
import { asRule, drawRule, offerHeadings, onceEach, type RuleForm } from "./rules";
import type { Workbook } from "./workbook";

export interface Meaning {
  /** Until it is chosen, a table has a column for each item unless it can only be read as a list. */
  layout: "" | "items" | "list";
  /** Headings. An empty one leaves it to the table. */
  cost: string;
  repeats: string;
  rules: RuleForm[];
  bounds: BoundsTable[];
}

export const NO_MEANING: Meaning = { layout: "", cost: "", repeats: "", rules: [], bounds: [] };

const [layouts, costs, repeats] = ["layout", "cost", "repeats"].map((id) => byId<HTMLSelectElement>(id));

const areSame = (one: string[], other: string[]) => JSON.stringify(one) === JSON.stringify(other);

export class ColumnControls {
  meaning = structuredClone(NO_MEANING);
  private columns: Columns = { headings: [], list: null };
  /** The list that was replaced last. A planner who opens a newer file of the same kind wants the same rules. */
  private earlier?: { headings: string[]; meaning: Meaning };
  private readonly boundsMenu = new BoundsMenu((table) => this.change(() => this.meaning.bounds.push(table)));

  constructor(private readonly onChange: () => void) {
    byId("rules").addEventListener("input", onChange);
    costs.addEventListener("change", () => this.change(() => (this.meaning.cost = costs.value)));
    repeats.addEventListener("change", () => this.change(() => (this.meaning.repeats = repeats.value)));
    layouts.addEventListener("change", () => {
      this.change(() => (layouts.value === "list" ? this.beginList() : (this.meaning.layout = "items")));
    });
    onClick({ "add-rule": () => this.addRule() });
  }

  load(meaning: Meaning, workbook: Workbook | undefined, sheet: string | undefined): void {
    if (this.meaning.layout === "list") this.earlier = { headings: this.columns.headings, meaning: this.meaning };
    this.meaning = structuredClone(meaning);
    this.boundsMenu.offer(workbook, sheet);
    this.draw();
  }

  /** Shows the controls for a table, or hides them for any other text. */
  show(isTable: boolean): void {
    for (const menu of [layouts, costs, repeats]) menu.closest("label")!.hidden = !isTable;
    byId("list").hidden = !isTable || this.meaning.layout !== "list";
  }

  /** Tells it the columns that the table has now. */
  see(columns: Columns): void {
    const isSame = areSame(columns.headings, this.columns.headings);
    this.columns = columns;
    if (!isSame) this.draw();
  }

  /** Goes over to a list, if the table looks like one and the user has not chosen. Returns whether it did. */
  tryList(): boolean {
    if (this.meaning.layout !== "" || !this.columns.list) return false;
    this.beginList();
    this.draw();
    this.show(true);
    return true;
  }

  /** What the controls say, as the package takes it. */
  get options(): Partial<ProblemFile> {
    const { layout, cost, repeats, rules, bounds } = this.meaning;
    const named = { ...(cost && { cost }), ...(repeats && { repeats }) };
    if (layout !== "list") return named;
    if (rules.length + bounds.length === 0) throw new Refused({ message: "a list needs a rule, or a table of bounds" });
    const split = rules.flatMap(({ column, split }) => (split && column ? column : []));
    return { ...named, each: rules.map(asRule), split, bounds: bounds.map(({ file }) => file) };
  }

  private beginList(): void {
    const { meaning, columns, earlier } = this;
    if (meaning.rules.length === 0 && earlier && areSame(earlier.headings, columns.headings)) {
      // Its tables of bounds may be out of date, so they are not kept.
      this.meaning = { ...structuredClone(earlier.meaning), bounds: [] };
      const but = earlier.meaning.bounds.length > 0 ? " Add its tables of bounds again." : "";
      return tell(`The rules of the earlier list were kept.${but}`);
    }
    const { each, split, cost } = columns.list ?? { each: columns.headings.slice(0, 1), split: [] as string[] };
    meaning.layout = "list";
    meaning.cost ||= cost ?? "";
    if (meaning.rules.length === 0) meaning.rules = each.map((column) => onceEach(column, split.includes(column)));
  }

  private addRule(): void {
    const { rules } = this.meaning;
    const unused = this.columns.headings.find((heading) => rules.every(({ column }) => column !== heading));
    this.change(() => rules.push({ ...onceEach(unused ?? ""), min: "0", max: "" }));
    byId("rules").lastElementChild!.querySelector("select")!.focus();
  }

  private change(edit: () => unknown): void {
    edit();
    this.draw();
    this.onChange();
  }

  private draw(): void {
    const { layout, cost, repeats: times, rules, bounds } = this.meaning;
    const { headings } = this.columns;
    const remover = (all: unknown[], index: number) => () => {
      this.change(() => all.splice(index, 1));
      byId("add-rule").focus();
    };
    layouts.value = layout || "items";
    offerHeadings(costs, headings, cost);
    offerHeadings(repeats, headings, times);
    byId("rules").replaceChildren(
      ...rules.map((rule, index) => drawRule(rule, index, headings, remover(rules, index))),
    );
    const entry = ({ name }: BoundsTable, index: number) => {
      const remove = button({ class: "square", "aria-label": `Remove ${name}` }, remover(bounds, index), icon("trash"));
      return html("div", { class: "row" }, html("p", { class: "grow" }, "Bounds from ", html("b", {}, name)), remove);
    };
    byId("bounds").replaceChildren(...bounds.map(entry));
  }
}
