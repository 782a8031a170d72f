// Errors and warnings, each with the line that it is about.

import type { Remark } from "excover";

import { button, byId, html, prose } from "../shell/dom";
import { capital } from "../shell/words";
import type { Source } from "./source";

/** The characters shown on either side of a fault. */
const CONTEXT = 30;

function excerpt(text: string, column: number): HTMLElement {
  const characters = [...text];
  const before = characters.slice(Math.max(0, column - 1 - CONTEXT), column - 1).join("");
  const [, word, after] = /^(.?[^\s,;]*)(.*)$/su.exec(characters.slice(column - 1, column + CONTEXT).join(""))!;
  return html("code", {}, before, html("mark", {}, word), after);
}

export function showRemarks(source: Source, kind: "Error" | "Warning", remarks: Remark[]): void {
  const card = ({ message, help, line, column = 1 }: Remark) => {
    const place = line ? [button({}, () => source.select(line), `${kind} in line ${line}, column ${column}`)] : [];
    const text = capital(message) + (help ? `. ${capital(help)}` : "");
    const words = html("p", {}, ...prose(text.replace(/`--format (\w+)`/, "the format “$1”")));
    const quoted = line && source.line(line).trim() ? [excerpt(source.line(line), column)] : [];
    return html("div", { class: "verdict remark", "data-tone": kind === "Error" && "bad" }, ...place, words, ...quoted);
  };
  byId("remarks").replaceChildren(...remarks.slice(0, 5).map(card));
  source.mark(remarks.at(0)?.line);
}

/** Pasted text has no extension to go by, so an error may only mean that the menu has the wrong format. */
export function offerFormat(source: Source, format: string): void {
  const name = byId("format").querySelector(`[value="${format}"]`)!.textContent;
  const take = () => {
    source.load(source.problem.text, format);
    byId("solve").focus();
  };
  byId("offer")?.remove();
  byId("remarks").append(button({ id: "offer" }, take, `It makes sense as ${name}: read it as that`));
}
