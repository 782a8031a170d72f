// The problem's text and format, in a field with numbered lines.

import type { ProblemFile } from "excover";

import { byId, setText } from "../shell/dom";
import { recall, remember } from "../shell/preferences";
import { number } from "../shell/words";
import { EXAMPLES, type Format, HELP } from "./examples";

/** A longer text would make the field slow. It is held as it is, and only its start is shown. */
const MOST_EDITED = 100_000;

/** Only so many lines are numbered, from the first in sight. */
const NUMBERED = 120;

const [field, menu] = [byId<HTMLTextAreaElement>("text"), byId<HTMLSelectElement>("format")];

const lineHeight = () => parseFloat(getComputedStyle(field).lineHeight);

export class Source {
  private held?: string;
  private lines = 0;
  private above = 0;

  constructor(private readonly onChange: () => void) {
    field.addEventListener("input", () => this.changed());
    menu.addEventListener("change", () => this.changed());
    field.addEventListener("scroll", () => this.scrolled());
    field.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      const whole = field.readOnly || field.selectionEnd - field.selectionStart === field.value.length;
      if (!whole) return;
      // Pasted text has no extension to go by. The menu shows what it is taken for, and can be changed.
      if (/^\s*\{\s*"/.test(text)) menu.value = "json";
      else if (menu.value === "json") menu.value = "dlx";
      if (text.length <= MOST_EDITED && !field.readOnly) return;
      event.preventDefault();
      this.load(text, menu.value);
    });
  }

  get problem(): ProblemFile & { text: string } {
    return { text: this.held ?? field.value, format: menu.value as Format };
  }

  /** Starts with what this tab had before it was reloaded. */
  begin(): void {
    const [first] = Object.values(EXAMPLES);
    this.load(recall("problem", "sessionStorage") ?? first.text, recall("format", "sessionStorage") ?? first.format);
  }

  /** Any format that is not known is DLX. */
  load(text: string, format: string): void {
    this.held = text.length > MOST_EDITED ? text : undefined;
    field.readOnly = this.held !== undefined;
    field.value = this.held ? text.slice(0, MOST_EDITED / 10) : text;
    menu.value = format;
    menu.value ||= "dlx";
    this.changed();
  }

  line(number: number): string {
    return this.problem.text.split(/\r\n?|\n/, number).at(number - 1) ?? "";
  }

  /** Marks the line of an error beside the text, or none. */
  mark(line: number | undefined): void {
    byId("gutter").classList.toggle("marked", line !== undefined);
    byId("gutter").style.setProperty("--line-number", String(line ?? 0));
  }

  select(line: number): void {
    const start = field.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    field.focus();
    field.setSelectionRange(start, start + this.line(line).length);
    field.scrollTop = (line - 4) * lineHeight();
  }

  private scrolled(): void {
    byId("numbers").style.translate = `0 ${-field.scrollTop}px`;
    this.above = Math.max(0, Math.floor(field.scrollTop / lineHeight()) - 1);
    this.drawNumbers();
  }

  private drawNumbers(): void {
    const { above, lines } = this;
    const numbered = (_: unknown, index: number) => String(above + index + 1).padStart(String(lines).length);
    setText(byId("numbers"), Array.from({ length: Math.min(NUMBERED, lines - above) }, numbered).join("\n"));
    byId("numbers").style.setProperty("--above", String(above));
  }

  private changed(): void {
    const { text, format } = this.problem;
    this.lines = field.value.split("\n").length;
    this.drawNumbers();
    const long = `This is the start of ${number(text.length)} characters, too many to edit here. All of them are searched.`;
    setText(byId("help"), this.held ? long : `${HELP[format as Format]} Paste a problem, or drop a file.`);
    remember("problem", this.held ? "" : text, "sessionStorage");
    remember("format", format, "sessionStorage");
    this.onChange();
  }
}
