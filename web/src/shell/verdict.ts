// An answer in words, and the buttons that page through solutions.

import { byId, enable, set, setText } from "./dom";
import { number, plural } from "./words";

export function say(text: string, tone?: "good" | "bad", id = "verdict"): void {
  setText(set(byId(id), { "data-tone": tone }), text);
}

export function sayCount(count: bigint, noun: string, started: number): void {
  const seconds = (performance.now() - started) / 1000;
  say(`${plural(count, noun)}${seconds < 1 ? "" : `, counted in ${seconds.toFixed(1)} s`}.`, "good");
}

export function drawPager(index: number, total: bigint | undefined): void {
  setText(byId("page"), `Solution ${number(index + 1)}${total ? ` of ${number(total)}` : ""}`);
  enable({ previous: index > 0, next: total === undefined || index + 1 < total });
}
