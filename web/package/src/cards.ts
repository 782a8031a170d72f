// Challenge cards for a packing puzzle: a few pieces are given, and the others fit in just one way.

import { Cards } from "../wasm/excover_bg.js";
import { seedOf, settings, whole } from "./arguments.js";
import { call, release } from "./module.js";
import type { Placed } from "./packing.js";
import { ask, type PackingInput } from "./packing-input.js";
import { nextTask } from "./search.js";

/** By the wrong placements of a plain search: fewer than 10, than 100, than 1,000, or more. */
export type CardDifficulty = "easy" | "medium" | "hard" | "expert";

export interface Card {
  difficulty: CardDifficulty;
  wrongPlacements: number;
  /** Such as "hard, 8 pieces to place". */
  summary: string;
  /** The picture of the given pieces, as the key `fixed` takes it. */
  fixed: string;
  /** The solution. The given pieces come first, and are marked as fixed. */
  pieces: Placed[];
  /** The puzzle with the given pieces in place. */
  toml: string;
}

export interface CardsRequest {
  /** How many cards, from 1 to 1,000. By default one. */
  number?: number;
  /** By default a card has as few pieces given as are found. */
  difficulty?: CardDifficulty;
  /** The same seed gives the same cards, also on the command line. */
  seed?: number | bigint;
  /** It is heeded between cards. */
  signal?: AbortSignal;
}

export interface CardSheet {
  /** No two are the same. */
  cards: Card[];
  /** SVG documents of the cards and of their answers, two in a row. Six fit on a page. */
  svg: string;
  answersSvg: string;
  /** Why there are fewer cards than were asked for, or else null. */
  shortfall: string | null;
}

/** Makes cards, and rejects if it finds none. The thread is held while a card is made, which can take seconds. */
export async function generateCards(puzzle: PackingInput, request: CardsRequest = {}): Promise<CardSheet> {
  const { number = 1, difficulty, seed, signal } = settings(request, "number", "difficulty", "seed", "signal");
  const wish = [whole("`number`", number), difficulty?.toString(), seedOf(seed)] as const;
  const generator = await ask(puzzle, (packing) => new Cards(packing, ...wish), "packingCards");
  try {
    const cards: Card[] = [];
    let shortfall: string | null = null;
    while (cards.length < number && shortfall === null) {
      await nextTask();
      signal?.throwIfAborted();
      const answer = JSON.parse(call(() => generator.next_card())) as Card | string;
      if (typeof answer === "string") shortfall = answer;
      else cards.push(answer);
    }
    return { cards, svg: call(() => generator.svg(false)), answersSvg: call(() => generator.svg(true)), shortfall };
  } finally {
    release(generator);
  }
}
