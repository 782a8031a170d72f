// What a puzzle is called, and its rules in words. A setter's words only ever become text.

import type { SudokuRules } from "excover";

import { byId, html } from "../shell/dom";
import { capital } from "../shell/words";
import type { Game } from "./game";
import type { Puzzle } from "./puzzle";

/** The keys that say nothing about which digits may go where. */
const NO_RULES = ["title", "author", "text", "notes", "size", "box"];
const KINDS: Partial<Record<string, string>> = { cages: "killer", regions: "jigsaw", samurai: "samurai" };

/** A word for a puzzle's rules, unless they are the classic ones. */
export function kindOf(rules: SudokuRules = {}): string | undefined {
  const keys = Object.keys(rules).filter((key) => !NO_RULES.includes(key));
  if (keys.length === 0) return undefined;
  return (keys.length === 1 && KINDS[keys[0]]) || "variant";
}

export function titleOf({ level, puzzle, rules, gaps }: Game): string {
  const size = Math.sqrt(puzzle.length);
  const words = [level, size !== 9 && !gaps && `${size}×${size}`, kindOf(rules)].filter(Boolean).join(" ");
  if (!rules?.title) return capital(words || "Sudoku");
  return level ? `${rules.title} (${level})` : rules.title;
}

/** A warning about what the puzzle's source holds and no rule accounts for, or nothing. */
export function noteList(notes: readonly string[]): HTMLElement[] {
  if (notes.length === 0) return [];
  const items = notes.map((note) => html("li", {}, `${capital(note)}.`));
  return [html("div", { class: "notes" }, html("strong", {}, "Rules may be missing"), html("ul", {}, ...items))];
}

export function showAbout({ variant, notes }: Puzzle): void {
  if (!variant) return byId("about").replaceChildren();
  const { author, text } = variant.rules;
  const parts = [
    author && html("p", { class: "muted" }, `By ${author}`),
    ...noteList(notes),
    html("h2", {}, "Rules"),
    html("ul", {}, ...variant.instructions.map((sentence) => html("li", {}, sentence))),
  ];
  // A link that was written without a setter's text has the instructions in its place.
  if (text && text !== variant.instructions.join("\n")) {
    parts.push(html("h2", {}, "In the setter's words"), html("p", { class: "words" }, text));
  }
  byId("about").replaceChildren(...parts.flatMap((part) => part || []));
}
