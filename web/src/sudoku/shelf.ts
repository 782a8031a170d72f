// The dialog that lists saved games.

import { button, byId, html, icon } from "../shell/dom";
import type { Saved, Saves, Unreadable } from "../shell/saves";
import { plural, when } from "../shell/words";
import { titleOf } from "./about";
import { clockFace } from "./clock";
import { blanks, type Game } from "./game";
import type { Table } from "./table";

export async function showShelf(
  saves: Saves<Game>,
  table: Table | undefined,
  resume: (saved: Saved<Game>) => unknown,
): Promise<void> {
  const dialog = byId<HTMLDialogElement>("games-dialog");
  const trash = (name: string, remove: () => unknown) =>
    button({ class: "square", "aria-label": `Delete ${name}` }, () => [dialog.close(), remove()], icon("trash"));
  const gameRow = (stored: Saved<Game>) => {
    const isOpen = stored.id === table?.id;
    // The open game may be played on after it is deleted, and undoing the deletion must keep those moves.
    const saved = isOpen ? { ...stored, data: table.game } : stored;
    const { solved, seconds } = saved.data;
    const state = solved ? "solved" : `${plural(blanks(saved.data), "cell")} to go`;
    const name = `${titleOf(saved.data)}, ${state}`;
    const details = html(
      "span",
      { class: "muted" },
      `${clockFace(seconds)} · ${isOpen ? "open now" : when(saved.updated)}`,
    );
    return html(
      "li",
      {},
      button({ class: "grow", "aria-current": isOpen && "true" }, () => [dialog.close(), resume(saved)], name, details),
      trash(name, () => saves.remove(saved)),
    );
  };
  const unreadableRow = ({ id, why }: Unreadable) =>
    html(
      "li",
      {},
      html("span", { class: "grow muted" }, `A game that ${why}`),
      trash(`a game that ${why}`, () => saves.discard(id)),
    );
  const { readable, unreadable } = await saves.contents();
  const rows = [...readable.map(gameRow), ...unreadable.map(unreadableRow)];
  const none = html("li", { class: "muted" }, "A game is saved here from its first move on, or once it is pasted.");
  byId("games-list").replaceChildren(...(rows.length > 0 ? rows : [none]));
  dialog.showModal();
}
