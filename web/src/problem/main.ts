// The Problem page: reading the text as it changes, and searching it when asked.

import "../shell";
import "../styles/problem.css";

import type { Solution, Summary } from "excover";

import { track } from "../shell/activity";
import { byId, html, onClick, setText } from "../shell/dom";
import { download, onFile, readText } from "../shell/files";
import { tell } from "../shell/notice";
import { drawPager, say, sayCount } from "../shell/verdict";
import { list, number, plural } from "../shell/words";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { EXAMPLES, type Format, HELP } from "./examples";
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

const source = new Source(() => {
  for (const solver of [reader, counter, lister]) solver.cancel();
  state = { index: 0 };
  say("");
  byId("solution").hidden = true;
  clearTimeout(timer);
  timer = window.setTimeout(() => void read(), LULL);
});

/** Gives nothing if the text is no problem, and shows why. */
async function inspect(): Promise<Summary | undefined> {
  try {
    const summary = await reader.run("inspect", [source.problem]);
    const secondary = summary.secondary ? ` (${number(summary.secondary)} secondary)` : "";
    const items = plural(summary.primary + summary.secondary, "item") + secondary;
    setText(byId("summary"), `${items}, ${plural(summary.options, "option")}`);
    showRemarks(source, "Warning", summary.warnings);
    return summary;
  } catch (error) {
    state.reading = undefined;
    if (!(error instanceof Refused)) throw error;
    setText(byId("summary"), "");
    showRemarks(source, "Error", [error.remark]);
    const other = await reader.run("readableAs", [source.problem.text, Object.keys(HELP) as Format[]]);
    if (other) offerFormat(source, other);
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

/** Loads other text, and offers to bring back what was typed. */
function replace(text: string, format: string): void {
  const old = source.problem;
  source.load(text, format);
  if (!old.text.trim() || Object.values(EXAMPLES).some((example) => example.text === old.text)) return;
  tell("The problem was replaced.", { label: "Undo", run: () => source.load(old.text, old.format) });
}

const examples = byId<HTMLSelectElement>("example");
examples.append(
  ...["Examples", ...Object.keys(EXAMPLES)].map((name, index) => html("option", { hidden: !index }, name)),
);
examples.selectedIndex = 0;
examples.addEventListener("change", () => replace(EXAMPLES[examples.value].text, EXAMPLES[examples.value].format));
byId("text").addEventListener("input", () => (examples.selectedIndex = 0));
onFile(async (file) => replace(await readText(file), file.name.split(".").at(-1)!.toLowerCase()));
onClick({
  solve: () => turnTo(state.index),
  previous: () => turnTo(state.index - 1),
  next: () => turnTo(state.index + 1),
  count,
  save,
});
source.begin();
