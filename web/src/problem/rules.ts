// The form for one rule of a list, such as "each person has 0 to 5 rows".

import type { Rule } from "excover";

import { byId, html, set, setText } from "../shell/dom";
import { Refused } from "../solver/errors";

const COLUMNS = ["column", "second", "sum"] as const;
const NUMBERS = ["min", "max", "under", "over"] as const;

/** What the form's controls hold, by their names. An empty one says nothing. */
export type RuleForm = Record<(typeof COLUMNS)[number] | (typeof NUMBERS)[number], string> & { split: boolean };

/** The rule that each value of a column is in exactly one of the chosen rows. */
export function onceEach(column: string, split = false): RuleForm {
  return { column, second: "", sum: "", min: "1", max: "1", under: "", over: "", split };
}

/** Fills a menu with headings, after its first entry. The chosen one stays even if the table no longer has it. */
export function offerHeadings(menu: HTMLSelectElement, headings: string[], chosen: string): void {
  const offered = [...new Set([...headings, chosen])].filter(Boolean);
  menu.replaceChildren(menu.options[0], ...offered.map((heading) => html("option", { value: heading }, heading)));
  menu.value = chosen;
}

/** The controls of a rule. They write to `rule`, before their `input` events reach the elements around them. */
export function drawRule(rule: RuleForm, index: number, headings: string[], remove: () => void): HTMLElement {
  const form = byId<HTMLTemplateElement>("rule").content.firstElementChild!.cloneNode(true) as HTMLFieldSetElement;
  const control = <E extends Element = HTMLInputElement>(name: string) => form.querySelector<E>(`[name=${name}]`)!;
  setText(form.querySelector("legend")!, `Rule ${index + 1}`);
  for (const name of COLUMNS) offerHeadings(control<HTMLSelectElement>(name), headings, rule[name]);
  for (const name of NUMBERS) control(name).value = rule[name];
  control("split").checked = rule.split;
  form.querySelector("details")!.open = [rule.second, rule.sum, rule.under, rule.over, rule.split].some(Boolean);
  set(form.querySelector("button")!, { "aria-label": `Remove rule ${index + 1}` }).addEventListener("click", remove);
  form.addEventListener("input", () => {
    for (const name of COLUMNS) rule[name] = control(name).value;
    for (const name of NUMBERS) rule[name] = control(name).value.trim();
    rule.split = control("split").checked;
  });
  return form;
}

/** A rule as the package takes it. */
export function asRule(rule: RuleForm, index: number): Rule {
  const wrong = NUMBERS.map((name) => rule[name]).find((text) => !/^\d*\.?\d*$/.test(text));
  if (wrong) {
    throw new Refused({ message: `rule ${index + 1}: \`${wrong}\` is no number`, help: "write it like 5 or 37.5" });
  }
  const { column, second, sum, min, max, under, over } = rule;
  return {
    column: [column, second].filter(Boolean),
    min: min || 0,
    max: max || null,
    ...(sum && { sum }),
    ...(under && { under }),
    ...(over && { over }),
  };
}
