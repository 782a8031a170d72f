// The Problem page: reading the text as it changes, and searching it when asked.

import "../shell";
import "../styles/problem.css";

import type { Solution, Summary } from "excover";

import { track } from "../shell/activity";
import { byId, html, onClick, setText } from "../shell/dom";
import { download, onFile } from "../shell/files";
import { drawPager, say, sayCount } from "../shell/verdict";
import { list, number, plural } from "../shell/words";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { EXAMPLES } from "./examples";
import { offerFormat, showRemarks } from "./remarks";
import { Source } from "./source";

/** A solution with more options is shown in part, and saved whole. */
const MOST_SHOWN = 500;
/** The pause in typing after which the text is read, in milliseconds. */
const LULL = 250;

const [reader, counter, lister] = [new Solver(), new Solver(), new Solver()];
let state: { reading?: Promise<Summary | undefined>; solution?: Solution; index: number; total?: bigint } = {
  index: 0,
};
let timer: number | undefined;

const examples = byId<HTMLSelectElement>("example");
const source: Source = new Source(() => {
  for (const solver of [reader, counter, lister]) solver.cancel();
  state = { index: 0 };
  say("");
  byId("solution").hidden = true;
  const example = Object.values(EXAMPLES).findIndex(({ text }) => text === source.field.text);
  examples.selectedIndex = example + 1;
  clearTimeout(timer);
  timer = window.setTimeout(() => void read(), LULL);
});

/** Offers another format in which the text has less wrong with it. */
async function offerBetter(): Promise<void> {
  const better = source.isText && (await reader.run("betterFormat", [source.written]));
  if (better) offerFormat(source, better);
}

/** Gives nothing if the text is no problem, and shows why. */
async function inspect(): Promise<Summary | undefined> {
  if (source.isEmpty) {
    setText(byId("summary"), "");
    showRemarks(source, "Warning", []);
    return undefined;
  }
  try {
    const summary = await reader.run("inspect", [source.problem]);
    const secondary = summary.secondary ? ` (${number(summary.secondary)} secondary)` : "";
    const items = plural(summary.primary + summary.secondary, "item") + secondary;
    setText(byId("summary"), `${items}, ${plural(summary.options, "option")}`);
    showRemarks(source, "Warning", summary.warnings);
    if (summary.warnings.length > 0) void offerBetter();
    return summary;
  } catch (error) {
    state.reading = undefined;
    if (!(error instanceof Refused)) throw error;
    setText(byId("summary"), "");
    showRemarks(source, "Error", [error.remark]);
    await offerBetter();
    return undefined;
  }
}

const read = () => (state.reading ??= inspect());

function sayNone({ starved }: Summary): void {
  say(`No solution${starved.length > 0 ? `: there are too few options for ${list(starved)}` : ""}.`, "bad");
}

async function count(): Promise<void> {
  const summary = await read();
  if (!summary) return;
  counter.cancel();
  say("");
  const started = performance.now();
  state.total = await track(counter, "Counting", (report) => counter.run("count", [source.problem], report));
  if (state.total === 0n) return sayNone(summary);
  sayCount(state.total, "solution", started);
  drawPager(state.index, state.total);
}

function showSolution({ options, labels, cost }: Solution): void {
  const row = (option: number, index: number) => html("li", { value: option + 1 }, labels[index]);
  const notes = [
    options.length === 0 && "No option at all: nothing needs covering.",
    options.length > MOST_SHOWN && `And ${number(options.length - MOST_SHOWN)} more: save the solution to see them.`,
    cost && `It costs ${cost}. Others may cost less.`,
  ].flatMap((note) => (note ? html("li", { class: "muted" }, note) : []));
  byId("options").replaceChildren(...options.slice(0, MOST_SHOWN).map(row), ...notes);
  byId("solution").hidden = false;
}

async function turnTo(index: number): Promise<void> {
  const summary = await read();
  if (!summary) return;
  lister.cancel();
  const solution = await track(lister, "Searching", () => lister.run("solution", [source.problem, index]));
  if (!solution && index === 0) return sayNone(summary);
  Object.assign(state, solution ? { solution, index } : { total: BigInt(index) });
  showSolution(state.solution!);
  drawPager(state.index, state.total);
}

function save(): void {
  const { options, ...rest } = state.solution!;
  const numbered = { options: options.map((option) => option + 1), ...rest };
  download("solution.json", "application/json", `${JSON.stringify(numbered)}\n`);
}

examples.append(
  ...["Examples", ...Object.keys(EXAMPLES)].map((name, index) => html("option", { hidden: !index }, name)),
);
examples.addEventListener("change", () => source.replace(EXAMPLES[examples.value]));
onFile((file) => source.open(file));
onClick({
  solve: () => turnTo(state.index),
  previous: () => turnTo(state.index - 1),
  next: () => turnTo(state.index + 1),
  count,
  save,
  clear: () => [source.replace({ text: "", format: source.format }), byId("text").focus()],
});
source.begin();
