// Challenge cards: one to play, or a sheet of them to print.

import type { CardDifficulty, CardSheet } from "excover";

import { track } from "../shell/activity";
import { byId, parseSvg } from "../shell/dom";
import { say } from "../shell/verdict";
import { capital, plural } from "../shell/words";
import { Refused } from "../solver/errors";
import { withoutFixed } from "./drawing";
import type { Editor } from "./editor";
import { fromSolver, toPuzzle } from "./pictures";

/** So many cards fit on a page. */
const ON_A_SHEET = 6;

/** Cards for the empty board, or nothing if the user has been told why there are none. */
async function makeCards({ drawing, inquiry }: Editor, number: number): Promise<CardSheet | undefined> {
  const difficulty = byId<HTMLSelectElement>("difficulty").value as CardDifficulty;
  const { cardMaker } = inquiry;
  cardMaker.cancel();
  say("");
  const puzzle = toPuzzle({ ...drawing, ...withoutFixed(drawing) });
  try {
    const label = number === 1 ? "Making a card" : "Making cards";
    return await track(cardMaker, label, () => cardMaker.run("generateCards", [puzzle, { number, difficulty }]));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    say(`${capital(error.message)}.`, "bad");
    return undefined;
  }
}

export async function playCard(editor: Editor): Promise<void> {
  const card = (await makeCards(editor, 1))?.cards[0];
  if (!card) return;
  const { drawing } = editor;
  const given = card.pieces.filter(({ fixed }) => fixed);
  const fixed = fromSolver(drawing, given).map((piece) => ({ ...piece, given: true }));
  editor.setMode(false);
  if (await editor.setFixed({ fixed, ...(drawing.pictured && { keys: { ...drawing.keys, fixed: card.fixed } }) })) {
    say(`${capital(card.summary)}. There is one solution.`);
  }
}

export async function printCards(editor: Editor): Promise<void> {
  const sheet = await makeCards(editor, ON_A_SHEET);
  if (!sheet) return;
  if (sheet.shortfall) say(`The sheet has only ${plural(sheet.cards.length, "card")}: ${sheet.shortfall}.`);
  byId("sheet").replaceChildren(parseSvg(sheet.svg), parseSvg(sheet.answersSvg));
  addEventListener("afterprint", () => byId("sheet").replaceChildren(), { once: true });
  print();
}
