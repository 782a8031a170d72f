// An answer in words, and the buttons that page through solutions.

import { byId, enable, prose, set, setText } from "./dom";
import { number, plural } from "./words";

/** Shows an answer, and scrolls to it if need be: on a phone its place may be below the screen. */
export function say(text: string, tone?: "good" | "bad", id = "verdict"): void {
  const verdict = set(byId(id), { "data-tone": tone });
  verdict.replaceChildren(...(text ? prose(text) : []));
  if (text) verdict.scrollIntoView({ block: "nearest" });
}

export function sayCount(count: bigint, noun: string, started: number): void {
  const seconds = (performance.now() - started) / 1000;
  say(`${plural(count, noun)}${seconds < 1 ? "" : `, counted in ${seconds.toFixed(1)} s`}.`, "good");
}

export function drawPager(index: number, total: bigint | undefined): void {
  setText(byId("page"), `Solution ${number(index + 1)}${total ? ` of ${number(total)}` : ""}`);
  enable({ previous: index > 0, next: total === undefined || index + 1 < total });
}
