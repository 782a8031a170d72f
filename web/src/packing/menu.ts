// The menu of puzzles. Each entry is `preset NAME`, `blank KIND` or `saved ID`.

import { html } from "../shell/dom";
import type { Saved } from "../shell/saves";
import { capital, when } from "../shell/words";
import { dayInWords } from "./calendar";
import { BLANKS } from "./drawing";
import type { SavedDrawing } from "./records";

const NAMES: Partial<Record<string, string>> = { scott: "Scott’s chessboard", soma: "Soma cube" };

export const titleOf = (preset: string): string => NAMES[preset] ?? capital(preset.replaceAll("-", " "));

export const labelOf = ({ title, date }: SavedDrawing): string => (date ? `${title} for ${dayInWords(date)}` : title);

function group(label: string, entries: string[][]): HTMLElement[] {
  const options = entries.map(([value, text]) => html("option", { value }, text));
  return options.length > 0 ? [html("optgroup", { label }, ...options)] : [];
}

/** Saves that have the same label are told apart by their time. */
export function menuGroups(presets: string[], saves: Saved<SavedDrawing>[]): HTMLElement[] {
  const labels = saves.map(({ data }) => labelOf(data));
  const yours = saves.map(({ id, updated }, index) => {
    const label = labels[index];
    const shared = labels.indexOf(label) !== labels.lastIndexOf(label);
    return [`saved ${id}`, shared ? `${label} (saved ${when(updated)})` : label];
  });
  const stock = presets.map((name) => [`preset ${name}`, titleOf(name)]);
  const blanks = Object.keys(BLANKS).map((kind) => [`blank ${kind}`, `Blank, ${kind}`]);
  return [...group("Presets", stock), ...group("Draw your own", blanks), ...group("Yours", yours)];
}
