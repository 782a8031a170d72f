// What is worked out about a variant while it is played. Each job has a worker, so that none waits for a slow hint.

import { Solver } from "../solver/client";
import type { Game } from "./game";
import { positionInput } from "./puzzle";
import type { Table } from "./table";

/** The milliseconds after which a puzzle does without a level, to spare the battery. */
const MOST_FOR_A_LEVEL = 30_000;

const [checker, rater] = [new Solver(), new Solver()];
/** Counts the checks, so that only the last one is shown. */
let checks = 0;

/** Shows the constraints that the digits on the table break. */
export async function checkRules(table: Table): Promise<void> {
  const check = ++checks;
  if (!table.puzzle.variant) return;
  const { clashes } = await checker.run("readSudoku", [positionInput(table.puzzle, table.game.digits)]);
  if (check === checks) table.showClashes(clashes);
}

/** Gives a level to a game that lacks one, in place of any such work for an earlier game. */
export async function findLevel(table: Table, onFound: (game: Game) => unknown): Promise<void> {
  rater.cancel();
  const { puzzle, game } = table;
  if (!puzzle.variant || game.level || puzzle.symbols.length > 9) return;
  const timer = setTimeout(() => rater.cancel(), MOST_FOR_A_LEVEL);
  try {
    table.showLevel(await rater.run("sudokuLevel", [positionInput(puzzle, puzzle.cells)]));
    onFound(table.game);
  } finally {
    clearTimeout(timer);
  }
}
