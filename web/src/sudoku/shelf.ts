// The dialog that lists saved games.

import { button, byId, html, icon } from "../shell/dom";
import type { Saved, Saves } from "../shell/saves";
import { plural, when } from "../shell/words";
import { clockFace } from "./clock";
import type { Game } from "./game";
import { titleOf } from "./table";

export async function showShelf(saves: Saves<Game>, resume: (saved: Saved<Game>) => unknown): Promise<void> {
  const dialog = byId<HTMLDialogElement>("games-dialog");
  const row = (saved: Saved<Game>) => {
    const { digits, solved, seconds } = saved.data;
    const state = solved ? "solved" : `${plural(digits.filter((digit) => !digit).length, "cell")} to go`;
    const name = `${titleOf(saved.data)}, ${state}`;
    const details = html("span", { class: "muted" }, `${clockFace(seconds)} · ${when(saved.updated)}`);
    const remove = () => [dialog.close(), saves.remove(saved)];
    return html(
      "li",
      {},
      button({ class: "grow" }, () => [dialog.close(), resume(saved)], name, details),
      button({ class: "square", "aria-label": `Delete ${name}` }, remove, icon("trash")),
    );
  };
  const rows = (await saves.list()).map(row);
  const none = html("li", { class: "muted" }, "A game is saved here from its first move on.");
  byId("games-list").replaceChildren(...(rows.length > 0 ? rows : [none]));
  dialog.showModal();
}
