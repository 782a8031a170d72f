// The dialog for a puzzle from elsewhere. It judges the text as it is typed.

import type { SudokuPosition } from "excover";

import { byId, enable, html, isTyping, onClick } from "../shell/dom";
import { say } from "../shell/verdict";
import { capital, plural } from "../shell/words";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { kindOf, noteList } from "./about";
import { examine, type Finding, type Puzzle } from "./puzzle";

/** Text doesn't say which way up its boxes are. The usual way is taken, unless the other makes more sense of it. */
async function examineBothWays(solver: Solver, text: string): Promise<Finding> {
  const usual = await examine(solver, text);
  const { boxRows, boxColumns, clashes, hasRules } = usual.position;
  if (usual.puzzle || hasRules || boxRows === boxColumns) return usual;
  // A link or a file may state its boxes, and then the others are refused.
  const turned = await examine(solver, { text, box: [boxColumns, boxRows] }).catch((error: unknown) => {
    if (error instanceof Refused) return usual;
    throw error;
  });
  return turned.puzzle || turned.position.clashes.length < clashes.length ? turned : usual;
}

export function offerPasting(play: (puzzle: Puzzle) => unknown): void {
  const [dialog, field] = [byId<HTMLDialogElement>("paste-dialog"), byId<HTMLTextAreaElement>("paste-text")];
  const boxes = byId<HTMLSelectElement>("paste-boxes");
  const solver = new Solver();
  let puzzle: Puzzle | undefined;

  function show(text: string, tone?: "good" | "bad"): void {
    say(text, tone, "paste-verdict");
    enable({ "paste-play": tone === "good" });
  }

  /** Shows the shape of the boxes that was taken, with the other to choose. Square ones leave no choice. */
  function offerBoxes({ boxRows, boxColumns, hasRules }: SudokuPosition): void {
    const shape = (rows: number, columns: number) =>
      html("option", { value: `${rows}x${columns}` }, `${rows} tall and ${columns} wide`);
    boxes.replaceChildren(shape(boxRows, boxColumns), shape(boxColumns, boxRows));
    boxes.parentElement!.hidden = hasRules || boxRows === boxColumns;
  }

  async function judge(box?: [number, number]): Promise<void> {
    solver.cancel();
    const text = field.value;
    if (!box) boxes.parentElement!.hidden = true;
    byId("paste-notes").replaceChildren();
    if (!text.trim()) return show("");
    show("Checking…");
    try {
      const finding = await (box ? examine(solver, { text, box }) : examineBothWays(solver, text));
      if (!box) offerBoxes(finding.position);
      byId("paste-notes").replaceChildren(...noteList(finding.position.notes));
      if (!finding.puzzle) return show(`${capital(finding.fault)}.`, "bad");
      puzzle = finding.puzzle;
      const { size, cells, level, variant } = puzzle;
      const givens = plural(cells.filter(Boolean).length, "given");
      const facts = [variant?.rules.title, `${size}×${size}`, kindOf(variant?.rules), givens, level].filter(Boolean);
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
  boxes.addEventListener("change", () => void judge(boxes.value.split("x").map(Number) as [number, number]));
  dialog.addEventListener("close", () => solver.cancel());
  addEventListener("paste", (event) => {
    if (isTyping(event)) return;
    event.preventDefault();
    void open(event.clipboardData?.getData("text") ?? "");
  });
  onClick({ paste: () => open(field.value), "paste-play": () => [dialog.close(), play(puzzle!)] });
}
