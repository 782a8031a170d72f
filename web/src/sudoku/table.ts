// A game being played: the selection, the pencil and the hint, and all that shows them.

import type { Level, SudokuPosition } from "excover";

import { button, byId, enable, html, set, setText } from "../shell/dom";
import { showAbout, titleOf } from "./about";
import { adviseHint, adviseNothing, adviseSolved, adviseWrong, sentence } from "./advice";
import { runClock } from "./clock";
import { bit, blanks, cellName, type Entry, type Game, move, place, restart, shownMarks, undo } from "./game";
import { Grid } from "./grid";
import { followHint, type Hint } from "./hint";
import type { Puzzle } from "./puzzle";

/** The milliseconds within which a second figure belongs to the same number. */
const SECOND_FIGURE = 1500;

export class Table {
  private readonly grid: Grid;
  private readonly keys: HTMLButtonElement[];
  private selected: number;
  private pencil = false;
  private hint?: Hint;
  /** The clashes that the solver last found, which for a moment after a move are those of the position before. */
  private clashes: SudokuPosition["clashes"] = [];
  private advised?: Hint | "solved" | "wrong" | "nothing";
  /** The figure just typed, with the time and the last move before it. */
  private firstFigure?: { figure: number; time: number; before?: Entry[] };

  constructor(
    readonly id: string,
    readonly puzzle: Puzzle,
    public game: Game,
    private readonly onChange: () => void,
  ) {
    this.grid = new Grid(puzzle);
    this.selected = Math.max(
      0,
      game.digits.findIndex((digit, cell) => digit === 0 && !puzzle.gaps.includes(cell)),
    );
    while (puzzle.gaps.includes(this.selected)) this.selected++;
    this.keys = puzzle.symbols.map((symbol, index) =>
      button({}, () => this.enter(index + 1), html("b", {}, symbol), html("small")),
    );
    byId("pad").replaceChildren(...this.keys);
    showAbout(puzzle);
    this.showClashes([]);
    this.adopt(game);
  }

  showLevel(level: Level): void {
    this.game.level = level;
    setText(byId("title"), titleOf(this.game));
  }

  showClashes(clashes: SudokuPosition["clashes"]): void {
    this.clashes = clashes;
    // The solver takes every digit of a position for a given.
    const words = clashes.at(0)?.text.replace("the givens in", "the digits in");
    setText(byId("broken"), words ? `${sentence(words)}.` : "");
    this.draw();
  }

  /** Goes on with the game as another tab has left it. */
  adopt(game: Game): void {
    [this.game, this.hint] = [game, undefined];
    setText(byId("title"), titleOf(game));
    runClock(game);
    this.draw();
  }

  select(cell = this.selected): void {
    this.selected = cell;
    this.firstFigure = undefined;
    this.draw();
    this.grid.focus(cell);
  }

  step([rows, columns]: [number, number]): void {
    const { size, gaps } = this.puzzle;
    let cell = this.selected;
    do {
      const [row, column] = [Math.floor(cell / size) + rows, (cell % size) + columns];
      cell = ((row + size) % size) * size + ((column + size) % size);
    } while (gaps.includes(cell));
    this.select(cell);
  }

  switchPencil(): void {
    this.pencil = !this.pencil;
    this.draw();
  }

  /** Writes a digit or a mark in the selected cell, or takes it out if it is there. 0 clears the cell. */
  enter(digit: number, otherTool = false): void {
    const cell = this.selected;
    const isMark = digit > 0 && this.pencil !== otherTool;
    if (this.game.solved || (isMark && this.game.digits[cell] > 0)) return;
    this.change((game) => {
      if (digit === 0) move(game, [[cell, 0, 0]]);
      else if (isMark) move(game, [[cell, 0, shownMarks(this.puzzle, game)[cell] ^ bit(digit)]]);
      else if (game.digits[cell] === digit) move(game, [[cell, 0, 0]]);
      else place(game, cell, digit, this.puzzle.peers[cell]);
    });
  }

  /** Takes a figure of a number. With a first that was typed a moment ago, it makes one number and one move. */
  enterFigure(figure: number, otherTool: boolean): void {
    const { game, firstFigure: first } = this;
    const number = first && Date.now() - first.time < SECOND_FIGURE ? 10 * first.figure + figure : 0;
    if (number >= 10 && number <= this.puzzle.symbols.length) {
      if (game.past.at(-1) !== first?.before) this.change(undo);
      return this.enter(number, otherTool);
    }
    const before = game.past.at(-1);
    this.enter(figure, otherTool);
    this.firstFigure = { figure, time: Date.now(), before };
  }

  restart(): void {
    this.change(restart);
    runClock(this.game);
  }

  change(edit: (game: Game) => void): void {
    edit(this.game);
    this.firstFigure = undefined;
    this.hint = undefined;
    this.game.solved = this.game.digits.every((digit, cell) => digit === this.puzzle.solution[cell]);
    const clashing = this.draw().has(this.selected);
    const [name, digit] = [cellName(this.puzzle.size, this.selected), this.game.digits[this.selected]];
    setText(byId("spoken"), `${name}: ${this.puzzle.symbols[digit - 1] ?? "empty"}${clashing ? ", in conflict" : ""}`);
    this.onChange();
  }

  showHint(hint: Hint | undefined): void {
    this.hint = hint;
    this.select(hint?.cell);
  }

  /** Makes the move of the hint that is shown. Returns whether there is one. */
  takeHint(): boolean {
    const { hint } = this;
    if (!hint) return false;
    this.change((game) => followHint(hint, this.puzzle, game));
    this.select(hint.cell);
    return true;
  }

  private draw(): Set<number> {
    const { game, pencil } = this;
    const marks = shownMarks(this.puzzle, game)[this.selected];
    this.keys.forEach((key, index) => {
      const uses = (digits: number[]) => digits.filter((digit) => digit === index + 1).length;
      const left = Math.max(0, uses(this.puzzle.solution) - uses(game.digits));
      setText(key.lastElementChild!, left ? String(left) : "✓");
      set(key, {
        "aria-label": `${this.puzzle.symbols[index]}, ${left} left`,
        class: left === 0 && "spent",
        "data-marked": (marks & bit(index + 1)) !== 0,
      });
    });
    set(byId("pad"), { class: pencil && "pencil" });
    set(byId("pencil"), { "aria-pressed": String(pencil) });
    const open = !game.solved;
    enable({ undo: game.past.length > 0, redo: game.future.length > 0, erase: open, fill: open, hint: open });
    this.drawAdvice();
    return this.grid.draw(
      game,
      this.selected,
      this.hint,
      this.clashes.flatMap(({ cells }) => cells),
    );
  }

  private drawAdvice(): void {
    const { hint, game } = this;
    const subject = hint ?? (game.solved ? "solved" : blanks(game) > 0 ? "nothing" : "wrong");
    if (this.advised === subject) return;
    this.advised = subject;
    if (subject === "solved") adviseSolved(game.seconds);
    else if (subject === "wrong") adviseWrong();
    else if (subject === "nothing") adviseNothing();
    else
      adviseHint(
        subject,
        () => this.takeHint(),
        () => this.showHint(undefined),
      );
  }
}
