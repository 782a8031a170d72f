// The keyboard.

import { ARROWS, byId, isTyping } from "../shell/dom";
import { redo, undo } from "./game";
import { areNumbers } from "./symbols";
import type { Table } from "./table";

/** The symbol on a key. With Shift a key gives another sign, so its place on the keyboard counts too. */
const symbolOf = ({ key, code }: KeyboardEvent): string => /^Digit(\d)$/.exec(code)?.[1] ?? key.toUpperCase();

/** What a key writes in the selected cell, if anything. */
function writingOf(event: KeyboardEvent, table: Table): (() => void) | undefined {
  const [{ key, shiftKey }, { symbols }, symbol] = [event, table.puzzle, symbolOf(event)];
  // Where digits are typed with Shift, as in France, that is not the pencil.
  const otherTool = shiftKey && !/^\d$/.test(key);
  if (areNumbers(symbols) && /^\d$/.test(symbol)) return () => table.enterFigure(Number(symbol), otherTool);
  if (symbols.includes(symbol)) return () => table.enter(symbols.indexOf(symbol) + 1, otherTool);
  return ["Backspace", "Delete", "0", "."].includes(key) ? () => table.enter(0) : undefined;
}

function actionOf(event: KeyboardEvent, table: Table): (() => void) | undefined {
  const { key, shiftKey } = event;
  const [letter, isCommand] = [key.toLowerCase(), event.ctrlKey || event.metaKey];
  // In a puzzle of the letters A to Y, redo needs Ctrl.
  const writing = isCommand ? undefined : writingOf(event, table);
  if (writing) return writing;
  if (letter === "z" || letter === "y") return () => table.change(letter === "y" || shiftKey ? redo : undo);
  if (isCommand) return undefined;
  const arrow = ARROWS[key];
  if (arrow) return () => table.step(arrow);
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
