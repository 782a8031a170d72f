// The Problem page: reading the text as it changes, and searching it when asked.

import "../shell";
import "../styles/problem.css";

import type { Objective, Summary } from "excover";

import { byId, html, onClick, setText } from "../shell/dom";
import { onFile } from "../shell/files";
import { number, plural } from "../shell/words";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { EXAMPLES } from "./examples";
import { forgetAnswers, Inquiry } from "./inquiry";
import { offerFormat, showRemarks } from "./remarks";
import { Source } from "./source";

/** The pause in typing after which the text is read, in milliseconds. */
const LULL = 250;

const reader = new Solver();
let reading: Promise<Inquiry | undefined> | undefined;
let timer: number | undefined;
/** What the user chose to solve for. Until then it is the cheapest solution, if there are costs. */
let chosenGoal: string | undefined;

const [examples, goals] = ["example", "goal"].map((id) => byId<HTMLSelectElement>(id));
const source: Source = new Source((isReplaced) => {
  reader.cancel();
  forgetAnswers();
  reading = undefined;
  if (isReplaced) chosenGoal = undefined;
  const example = Object.values(EXAMPLES).findIndex(({ text }) => text === source.field.text);
  examples.selectedIndex = example + 1;
  clearTimeout(timer);
  timer = window.setTimeout(() => void read(), LULL);
});

/** Offers another format in which the text has less wrong with it. */
async function offerBetter(): Promise<void> {
  const better = source.isText && !source.isList && (await reader.run("betterFormat", [source.written]));
  if (better) offerFormat(source, better);
}

function offerGoals({ hasCosts }: Summary): void {
  for (const goal of goals.options) goal.disabled = !hasCosts && ["least", "greatest"].includes(goal.value);
  goals.value = chosenGoal ?? "least";
  if (goals.selectedOptions[0].disabled) goals.value = "any";
}

/** Reads the problem. A table that can only be read as a list is read as one, with rules that the user can change. */
async function summarize(): Promise<Summary> {
  if (source.isTable) source.columns.see(await reader.run("tableColumns", [source.contents]));
  try {
    return await reader.run("inspect", [source.problem]);
  } catch (error) {
    if (!(error instanceof Refused) || !source.tryList()) throw error;
    return reader.run("inspect", [source.problem]);
  }
}

/** Gives nothing if the text is no problem, and shows why. */
async function inspect(): Promise<Inquiry | undefined> {
  if (source.isEmpty) {
    setText(byId("summary"), "");
    showRemarks(source, "Warning", []);
    return undefined;
  }
  try {
    const summary = await summarize();
    const secondary = summary.secondary ? ` (${number(summary.secondary)} secondary)` : "";
    const items = plural(summary.primary + summary.secondary, "item") + secondary;
    setText(byId("summary"), `${items}, ${plural(summary.options, "option")}`);
    showRemarks(source, "Warning", summary.warnings);
    offerGoals(summary);
    if (summary.warnings.length > 0) void offerBetter();
    return new Inquiry(source.problem, summary);
  } catch (error) {
    reading = undefined;
    if (!(error instanceof Refused)) throw error;
    setText(byId("summary"), "");
    showRemarks(source, "Error", [error.remark]);
    await offerBetter();
    return undefined;
  }
}

const read = () => (reading ??= inspect());

async function solve(): Promise<void> {
  const inquiry = await read();
  if (!inquiry) return;
  if (byId("remarks").querySelector("[data-tone=bad]")) showRemarks(source, "Warning", inquiry.summary.warnings);
  try {
    await (goals.value === "any" ? inquiry.turn(0) : inquiry.optimize(goals.value as Objective));
  } catch (error) {
    // Only the best solution needs every cost, so an empty one is no fault until now.
    if (!(error instanceof Refused)) throw error;
    showRemarks(source, "Error", [error.remark]);
  }
}

examples.append(
  ...["Examples", ...Object.keys(EXAMPLES)].map((name, index) => html("option", { hidden: !index }, name)),
);
examples.addEventListener("change", () => source.replace(EXAMPLES[examples.value]));
goals.addEventListener("change", () => {
  chosenGoal = goals.value;
  forgetAnswers();
});
onFile((file) => source.open(file));
onClick({
  solve,
  previous: async () => (await read())?.turn(-1),
  next: async () => (await read())?.turn(1),
  count: async () => (await read())?.count(),
  clear: () => [source.replace({ text: "", format: source.format }), byId("text").focus()],
});
source.begin();
