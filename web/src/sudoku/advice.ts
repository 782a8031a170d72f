// The card beside the grid: a hint, or what there is to say of a full grid.

import { button, byId, html } from "../shell/dom";
import { capital } from "../shell/words";
import { clockFace } from "./clock";
import type { Hint } from "./hint";

/** Longer words than these scroll within the card, so the keyboard must be able to reach them. */
const LONG_TEXT = 200;

/** Words with a capital at their start, unless they start with the name of a cell. */
export const sentence = (text: string): string => capital(text).replace(/^R(?=\d+c)/, "r");

function show(kind: string, title: string, text: string, ...buttons: HTMLElement[]): void {
  const words = html("p", { tabindex: text.length > LONG_TEXT && 0 }, text);
  const card = html("div", { class: `advice ${kind}` }, html("strong", {}, title), words, html("div", {}, ...buttons));
  byId("advice").replaceChildren(card);
  // On a phone its place is below the screen.
  card.scrollIntoView({ block: "nearest" });
}

export function adviseHint({ step, title, text }: Hint, take: () => unknown, close: () => unknown): void {
  const label = step ? (step.placement ? "Write it in" : "Update my marks") : "Erase it";
  show("", title, sentence(text), button({ class: "primary" }, take, label), button({}, close, "Close"));
}

export function adviseSolved(seconds: number): void {
  const again = button({ class: "primary" }, () => byId("new").click(), "Play another");
  show("won", "Solved!", `It took you ${clockFace(seconds)}.`, again);
}

export function adviseWrong(): void {
  const where = button({ class: "primary" }, () => byId("hint").click(), "Show me one");
  show("", "Not solved yet", "The grid is full, but it has a wrong digit or more.", where);
}

export function adviseNothing(): void {
  byId("advice").replaceChildren();
}
