// The controls that settle what a text leaves open, such as the decimal mark of a table.

import type { ProblemFile, Remark } from "excover";

import { byId } from "../shell/dom";
import { list } from "../shell/words";
import { ADVICE, type Format, RULE_ADVICE } from "../solver/formats";

/** The value of each control, by its id. An empty one leaves it to the text. */
export type Settings = Record<"decimal" | "header" | "emptyCost", string>;

export const UNSET: Settings = { decimal: "", header: "", emptyCost: "" };

const FORMATS: Record<keyof Settings, Format[]> = {
  decimal: ["csv", "tsv"],
  header: ["csv", "tsv", "matrix"],
  emptyCost: ["csv", "tsv", "json"],
};
const IDS = Object.keys(UNSET) as (keyof Settings)[];

const control = (id: string) => byId<HTMLInputElement | HTMLSelectElement>(id);

export function onSettingsChange(changed: () => void): void {
  for (const id of IDS) control(id).addEventListener("input", changed);
}

export const getSettings = (): Settings => Object.fromEntries(IDS.map((id) => [id, control(id).value])) as Settings;

export function setSettings(settings: Settings): void {
  for (const id of IDS) control(id).value = settings[id];
}

/** Shows the controls that mean something in a format, and hides the others. */
export function showSettings(format: Format): void {
  for (const id of IDS) control(id).closest("label")!.hidden = !FORMATS[id].includes(format);
}

/** What the controls that are shown for a format say, as the package takes it. */
export function readerOptions(format: Format): Omit<ProblemFile, "text" | "format"> {
  const [decimal, header, emptyCost] = IDS.map((id) => (FORMATS[id].includes(format) ? control(id).value.trim() : ""));
  return {
    ...(decimal && { decimal: decimal as "point" | "comma" }),
    ...(header && { header: header === "true" }),
    ...(emptyCost && { emptyCost }),
  };
}

/** A control and one of its values, in the words that the page has for them. */
function inWords(id: string, value?: string): string {
  const element = control(id);
  const name = element.ariaLabel ?? element.closest("label")!.firstChild!.textContent!.trim();
  const choice = [...element.querySelectorAll("option")].find((option) => option.value === value)?.text ?? value;
  return choice === undefined ? `“${name}”` : `“${name}: ${choice}”`;
}

function rulesInWords(each: string): string {
  const columns = (JSON.parse(each) as string[]).map((rule) => `“${rule.split("=")[0]}”`);
  return `one rule${columns.length > 1 ? " each" : ""} for ${list(columns)}, under ${inWords("layout", "list")}`;
}

/** The package's remarks name the properties that a program would set. This names the page's controls instead. */
export function withControls({ message, help, ...place }: Remark): Remark {
  return {
    ...place,
    message: message
      .replace(/^`(emptyCost)`/, (_, id: string) => inWords(id))
      .replace(/^`each\[(\d+)\]`/, (_, index: string) => `rule ${Number(index) + 1}`)
      .replace(/write `,sum=COLUMN`.*/, "choose it under “Add up”"),
    help: help
      ?.replace(RULE_ADVICE, (_, each: string) => rulesInWords(each))
      .replace(ADVICE, (_, id: string, value: string) => inWords(id, value)),
  };
}
