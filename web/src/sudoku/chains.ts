// The lines that join the candidates of a hint's chains.

import type { Candidate, SudokuHint } from "excover";

import { byId, set, svg } from "../shell/dom";

/** From this rating on, a statement may follow from several before it, and a line would mislead. */
const BRANCHING = 8.5;

/** The columns and rows of marks in a cell. */
export function markLayout(digits: number): { across: number; down: number } {
  const across = Math.ceil(Math.sqrt(digits));
  return { across, down: Math.ceil(digits / across) };
}

/** The part of a cell that its marks leave free at the top, at each side and at the bottom. */
export type Insets = readonly [top: number, side: number, bottom: number];

/** Marks keep clear of a cage's outline and its sum, and of the dots and signs on the sides of a crowded cell. */
export const INSETS = {
  plain: [0.05, 0.05, 0.05],
  crowded: [0.13, 0.13, 0.13],
  caged: [0.27, 0.14, 0.11],
} as const satisfies Record<string, Insets>;

export function drawChains(size: number, digits: number, insets: Insets, step: SudokuHint | undefined): void {
  const [{ across, down }, [top, side, bottom]] = [markLayout(digits), insets];
  const centre = ({ cell, digit }: Candidate) => [
    (cell % size) + side + ((1 - 2 * side) * (((digit - 1) % across) + 0.5)) / across,
    Math.floor(cell / size) + top + ((1 - top - bottom) * (Math.floor((digit - 1) / across) + 0.5)) / down,
  ];
  const lines = (step && step.rating < BRANCHING ? step.chains : []).flatMap((chain) =>
    chain.slice(1).flatMap((to, index) => {
      if (to.cell === chain[index].cell) return [];
      const [[x1, y1], [x2, y2]] = [centre(chain[index]), centre(to)];
      // The line stops short of both digits, and bows so that it covers none of those between.
      const length = Math.hypot(x2 - x1, y2 - y1) * across * 1.9;
      const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
      const bow = `${(x1 + x2) / 2 - 2 * dy} ${(y1 + y2) / 2 + 2 * dx}`;
      return svg("path", { d: `M${x1 + dx} ${y1 + dy}Q${bow} ${x2 - dx} ${y2 - dy}`, class: !to.holds && "weak" });
    }),
  );
  set(byId("chains"), { viewBox: `0 0 ${size} ${size}` }).replaceChildren(...lines);
}
