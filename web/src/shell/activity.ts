// Work that the user waits for: the element `activity` shows its progress and a button to cancel it.

import type { Progress } from "excover";

import type { Solver } from "../solver/client";
import { button, byId, html, set, setText } from "./dom";
import { tell } from "./notice";
import { number } from "./words";

/** Quick work shows nothing, so that nothing flickers. */
const PATIENCE = 200;

/** Gives the focus back to the control that began the work, or else leaves it where the Cancel button was. */
function returnFocus(opener: Element | null): void {
  if (opener instanceof HTMLElement) opener.focus();
  if (opener === document.body || document.activeElement !== opener) set(byId("activity"), { tabindex: -1 }).focus();
}

/** With `onStop`, the work has a result that outlasts it. The button then says "Stop", and calls that first. */
export async function track<T>(
  solver: Solver,
  label: string,
  work: (onProgress: (progress: Progress) => void) => Promise<T>,
  onStop?: () => void,
): Promise<T> {
  const [bar, text] = [html("progress", { "aria-label": label }), html("span", {}, `${label}…`)];
  const opener = document.activeElement;
  const end = onStop ?? (() => tell(`${label} was cancelled.`));
  const cancel = button({}, () => [end(), solver.cancel()], onStop ? "Stop" : "Cancel");
  const row = html("div", { class: "activity" }, html("div", {}, text, bar), cancel);
  const timer = setTimeout(() => byId("activity").append(row), PATIENCE);
  try {
    return await work(({ fraction, nodes }) => {
      if (nodes === 0) return;
      set(bar, { value: fraction });
      setText(text, `${label}… ${Math.floor(100 * fraction)}%, ${number(nodes)} nodes`);
    });
  } finally {
    clearTimeout(timer);
    if (row.contains(document.activeElement)) returnFocus(opener);
    row.remove();
  }
}
