// The field with numbered lines. Of a text that is too long to edit it shows a part.

import { byId, setText } from "../shell/dom";

/** A longer text would make the field slow. It is held as it is, and `PART` characters of it are shown. */
const MOST_EDITED = 100_000;
const PART = 10_000;
/** The lines that are in sight above one that is selected. */
const CONTEXT = 3;
/** Only so many lines are numbered, from the first in sight. */
const NUMBERED = 120;

const area = byId<HTMLTextAreaElement>("text");

const lineHeight = () => parseFloat(getComputedStyle(area).lineHeight);

/** The first lines of a text. Each has its line break. */
const linesOf = (text: string, count: number) => text.split(/(?<=\n|\r(?!\n))/, count);

interface Handlers {
  edit: () => void;
  /** The user puts this text, which may be empty, in place of all that there is. */
  replace: (text: string) => void;
}

export class Field {
  private held?: string;
  /** The lines of the text that come before the field's first, and the lines that the field has. */
  private skipped = 0;
  private lines = 0;
  private marked?: number;

  constructor({ edit, replace }: Handlers) {
    const isAllSelected = () => area.selectionEnd - area.selectionStart === area.value.length;
    area.addEventListener("input", () => [this.countLines(), edit()]);
    area.addEventListener("scroll", () => this.drawGutter());
    area.addEventListener("paste", (event) => {
      if (!area.readOnly && !isAllSelected()) return;
      event.preventDefault();
      replace(event.clipboardData?.getData("text") ?? "");
    });
    area.addEventListener("keydown", ({ key }) => {
      if (area.readOnly && isAllSelected() && (key === "Backspace" || key === "Delete")) replace("");
    });
  }

  get text(): string {
    return this.held ?? area.value;
  }

  get isPartial(): boolean {
    return this.held !== undefined && this.held.length > MOST_EDITED;
  }

  /** A text that is `locked` can be replaced, but not edited. */
  show(text: string, locked: boolean): void {
    area.readOnly = locked || text.length > MOST_EDITED;
    this.held = area.readOnly ? text : undefined;
    this.fill(this.isPartial ? text.slice(0, PART) : text, 0);
  }

  line(number: number): string {
    return (linesOf(this.text, number).at(number - 1) ?? "").replace(/\r?\n?$/, "");
  }

  /** Marks the line of an error beside the text, or none. */
  mark(line: number | undefined): void {
    this.marked = line;
    this.drawGutter();
  }

  select(line: number): void {
    if (this.isPartial) this.showPartWith(line);
    const above = area.value.split("\n", line - 1 - this.skipped);
    const start = above.reduce((sum, text) => sum + text.length + 1, 0);
    area.focus();
    area.setSelectionRange(start, start + this.line(line).length);
    area.scrollTop = (above.length - CONTEXT) * lineHeight();
  }

  private showPartWith(line: number): void {
    const before = linesOf(this.text, line - 1);
    const context = before.slice(-CONTEXT);
    // Long lines above it would push the line itself out of the part.
    const skipped = context.join("").length > PART / 2 ? before : before.slice(0, -CONTEXT);
    const start = skipped.reduce((sum, text) => sum + text.length, 0);
    this.fill(this.text.slice(start, start + PART), skipped.length);
  }

  private fill(text: string, skipped: number): void {
    area.value = text;
    this.skipped = skipped;
    this.countLines();
  }

  private countLines(): void {
    this.lines = area.value.split("\n").length;
    this.drawGutter();
  }

  private drawGutter(): void {
    const { skipped, lines, marked } = this;
    const [gutter, numbers] = [byId("gutter"), byId("numbers")];
    const above = Math.max(0, Math.floor(area.scrollTop / lineHeight()) - 1);
    const width = String(skipped + lines).length;
    const numbered = (_: unknown, index: number) => String(skipped + above + index + 1).padStart(width);
    setText(numbers, Array.from({ length: Math.min(NUMBERED, lines - above) }, numbered).join("\n"));
    numbers.style.translate = `0 ${-area.scrollTop}px`;
    numbers.style.setProperty("--above", String(above));
    gutter.classList.toggle("marked", marked !== undefined);
    gutter.style.setProperty("--line-number", String((marked ?? 0) - skipped));
  }
}
