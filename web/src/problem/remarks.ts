// Errors and warnings, each with the line that it is about.

import type { Remark } from "excover";

import { button, byId, html, prose } from "../shell/dom";
import { capital } from "../shell/words";
import { type Format, FORMAT_NAMES } from "../solver/formats";
import { withControls } from "./settings";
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
  const { field, fileName } = source;
  const title = (name?: string) => (name === undefined ? [] : [html("b", {}, `${kind} in ${name}`)]);
  const card = ({ message, help, line: anyLine, column = 1, bounds }: Remark) => {
    const table = bounds === undefined ? undefined : source.columns.meaning.bounds[bounds].name;
    const line = table ? undefined : anyLine;
    const name = table ? table + (anyLine ? `, line ${anyLine}` : "") : fileName;
    // A file that is no text at all has no line to show.
    const where = `${kind} in line ${line}, column ${column}`;
    const place = line && field.text ? [button({}, () => field.select(line), where)] : title(name);
    const words = html("p", {}, ...prose(capital(message) + (help ? `. ${capital(help)}` : "")));
    const quoted = line && field.line(line).trim() ? [excerpt(field.line(line), column)] : [];
    const look = { class: "verdict remark", "data-tone": kind === "Error" && "bad" };
    return html("div", look, ...place, words, ...quoted);
  };
  byId("remarks").replaceChildren(...remarks.slice(0, 5).map(withControls).map(card));
  field.mark(remarks.at(0)?.bounds === undefined ? remarks.at(0)?.line : undefined);
}

export function offerFormat(source: Source, format: Format): void {
  const take = () => {
    source.format = format;
    byId("solve").focus();
  };
  byId("offer")?.remove();
  byId("remarks").append(button({ id: "offer" }, take, `It looks like ${FORMAT_NAMES[format]}: read it as that`));
}
