// The card that shows a solution as a table, and its buttons that copy and save it.

import type { Solution } from "excover";

import { byId, html, onClick, setText } from "../shell/dom";
import { download } from "../shell/files";
import { tell, warn } from "../shell/notice";
import { capital, number, plural } from "../shell/words";

/** A solution with more rows or misses is shown in part, and copied and saved whole. */
const MOST_SHOWN = 500;

let shown: Solution | undefined;

function drawTable([headings, ...rows]: string[][]): void {
  const columns = [...headings.keys()].filter((column) => rows.some((row) => row[column]));
  const isNumeric = headings.map((_, column) => rows.every((row) => /^(-?[\d.,]+)?$/.test(row[column])));
  const line = (tag: "th" | "td", cells: string[]) =>
    html("tr", {}, ...columns.map((column) => html(tag, { class: isNumeric[column] && "numeric" }, cells[column])));
  const body = rows.slice(0, MOST_SHOWN).map((row) => line("td", row));
  byId("options").replaceChildren(html("thead", {}, line("th", headings.map(capital))), html("tbody", {}, ...body));
  const rest = rows.length > MOST_SHOWN ? `, of which ${MOST_SHOWN} are shown. Copy or save it to see them all` : "";
  setText(byId("rest"), rows.length === 0 ? "No option at all is taken." : `${plural(rows.length, "row")}${rest}.`);
}

function drawMisses(misses: string[]): void {
  const more = misses.length > MOST_SHOWN ? [`And ${number(misses.length - MOST_SHOWN)} more.`] : [];
  const section = byId("misses");
  section.hidden = misses.length === 0;
  setText(section.querySelector("h3")!, `It misses ${plural(misses.length, "soft bound")}`);
  const entries = [...misses.slice(0, MOST_SHOWN), ...more].map((miss) => html("li", {}, miss));
  section.querySelector("ul")!.replaceChildren(...entries);
}

/** Shows a solution that has a table, with figures about it by their names. `pages` shows the buttons for the others. */
export function showSolution(solution: Solution, figures: Record<string, string>, pages: boolean): void {
  if (solution !== shown) {
    drawTable(solution.table!.rows);
    drawMisses(solution.misses ?? []);
  }
  shown = solution;
  const figure = ([name, value]: string[]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  byId("figures").replaceChildren(...Object.entries(figures).map(figure));
  byId("figures").hidden = Object.keys(figures).length === 0;
  byId("pager").hidden = !pages;
  byId("solution").hidden = false;
}

export function hideSolution(): void {
  byId("solution").hidden = true;
}

async function copy(): Promise<void> {
  try {
    await navigator.clipboard.writeText(shown!.table!.tsv);
    tell("The table was copied. Paste it into a spreadsheet.");
  } catch {
    warn("The browser does not let this page copy. Save the table as CSV, or select it and copy it yourself.");
  }
}

function saveJson(): void {
  const { options, labels, cost, misses } = shown!;
  const numbered = { options: options.map((option) => option + 1), labels, cost, misses };
  download("solution.json", "application/json", `${JSON.stringify(numbered)}\n`);
}

onClick({ copy, "save-csv": () => download("solution.csv", "text/csv", shown!.table!.csv), "save-json": saveJson });
