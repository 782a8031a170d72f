// The dialog for a puzzle from elsewhere. It judges the text as it is typed.

import { byId, enable, isTyping, onClick } from "../shell/dom";
import { say } from "../shell/verdict";
import { capital } from "../shell/words";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { examine, type Puzzle } from "./puzzle";

export function offerPasting(play: (puzzle: Puzzle) => unknown): void {
  const [dialog, field] = [byId<HTMLDialogElement>("paste-dialog"), byId<HTMLTextAreaElement>("paste-text")];
  const solver = new Solver();
  let puzzle: Puzzle | undefined;

  function show(text: string, tone?: "good" | "bad"): void {
    say(text, tone, "paste-verdict");
    enable({ "paste-play": tone === "good" });
  }

  async function judge(): Promise<void> {
    solver.cancel();
    if (!field.value.trim()) return show("");
    show("Checking…");
    try {
      puzzle = await examine(solver, field.value);
      const { size, cells, level } = puzzle;
      const facts = [`${size}×${size}`, `${cells.filter(Boolean).length} givens`, level].filter(Boolean);
      show(`One solution: ${facts.join(", ")}.`, "good");
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      show(`${capital(error.message)}.`, "bad");
    }
  }

  function open(text: string): Promise<void> {
    field.value = text;
    dialog.showModal();
    field.select();
    return judge();
  }

  field.addEventListener("input", () => void judge());
  dialog.addEventListener("close", () => solver.cancel());
  addEventListener("paste", (event) => {
    if (isTyping(event)) return;
    event.preventDefault();
    void open(event.clipboardData?.getData("text") ?? "");
  });
  onClick({ paste: () => open(field.value), "paste-play": () => [dialog.close(), play(puzzle!)] });
}
