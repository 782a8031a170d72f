// The keyboard.

import { ARROWS, byId, isTyping } from "../shell/dom";
import { redo, SYMBOLS, undo } from "./game";
import type { Table } from "./table";

/** The digit of a key, or -1. With Shift a key gives another sign, so its place on the keyboard counts too. */
function digitOf({ key, code }: KeyboardEvent, size: number): number {
  if (["Backspace", "Delete", "0", "."].includes(key)) return 0;
  const digit = SYMBOLS.indexOf(/^Digit([1-9])$/.exec(code)?.[1] ?? (key.length === 1 ? key.toUpperCase() : "?"));
  return digit <= size ? digit : -1;
}

function actionOf(event: KeyboardEvent, table: Table): (() => void) | undefined {
  const { key, shiftKey } = event;
  const letter = key.toLowerCase();
  if (letter === "z" || letter === "y") return () => table.change(letter === "y" || shiftKey ? redo : undo);
  if (event.ctrlKey || event.metaKey) return undefined;
  const [arrow, digit] = [ARROWS[key], digitOf(event, table.puzzle.size)];
  if (arrow) return () => table.step(arrow);
  // Where digits are typed with Shift, as in France, that is not the pencil.
  if (digit >= 0) return () => table.enter(digit, shiftKey && !/^\d$/.test(key));
  if (key === "?") return () => byId("hint").click();
  if (key === "Escape") return () => table.showHint(undefined);
  if (event.target instanceof Element && event.target.closest("button, a, p")) return undefined;
  if (key === " ") return () => table.switchPencil();
  return key === "Enter" ? () => table.takeHint() : undefined;
}

export function listenToKeys(current: () => Table | undefined): void {
  addEventListener("keydown", (event) => {
    const table = current();
    const action = table && !event.altKey && !isTyping(event) ? actionOf(event, table) : undefined;
    if (!action) return;
    event.preventDefault();
    action();
  });
}
