// Messages at the foot of the window.

import { Cancelled, Crashed, Refused } from "../solver/errors";
import { button, byId, html, prose } from "./dom";
import { capital } from "./words";

interface Action {
  label: string;
  run: () => unknown;
}

function show(text: string, action?: Action): HTMLElement {
  const notices = byId("notices");
  const words = html("p", {}, ...prose(text));
  for (const old of notices.querySelectorAll(".notice")) if (words.isEqualNode(old.firstChild)) old.remove();
  const notice = html("div", { class: "notice" }, words);
  if (action) notice.append(button({}, () => [notice.remove(), action.run()], action.label));
  return notices.appendChild(notice);
}

function dismissible(notice: HTMLElement): HTMLElement {
  notice.append(button({ "aria-label": "Dismiss" }, () => notice.remove(), "×"));
  return notice;
}

/** Says something in passing. */
export function tell(text: string, action?: Action): void {
  const notice = show(text, action);
  setTimeout(() => notice.remove(), action ? 10_000 : 4000);
}

/** Says something that stays until it is dismissed. */
export function warn(text: string, action?: Action): void {
  dismissible(show(text, action));
}

/** Tells of an error that nothing caught. Returns whether it is of a kind to be expected. */
export function complain(error: unknown): boolean {
  if (error instanceof Refused) dismissible(show(capital(error.message))).classList.add("complaint");
  else if (error instanceof Crashed || error instanceof Cancelled) return true;
  else warn(`Something went wrong: ${String(error)}`);
  return error instanceof Refused;
}

/** Takes away the messages about refused input, once the user has gone on to other input. */
export function dropComplaints(): void {
  for (const notice of byId("notices").querySelectorAll(".complaint")) notice.remove();
}
