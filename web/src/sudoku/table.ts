// A game being played: the selection, the pencil and the hint, and all that shows them.

import { button, byId, enable, html, set, setText } from "../shell/dom";
import { capital } from "../shell/words";
import { clockFace, runClock } from "./clock";
import { bit, cellName, type Game, move, place, SYMBOLS } from "./game";
import { Grid } from "./grid";
import { followHint, type Hint } from "./hint";
import type { Puzzle } from "./puzzle";

export const titleOf = ({ level, puzzle }: Game): string =>
  [level && capital(level), puzzle.length !== 81 && `${Math.sqrt(puzzle.length)}×${Math.sqrt(puzzle.length)}`]
    .filter(Boolean)
    .join(" ");

export class Table {
  private readonly grid: Grid;
  private readonly keys: HTMLButtonElement[];
  private selected: number;
  private pencil = false;
  private hint?: Hint;
  private advised?: Hint | boolean;

  constructor(
    readonly id: string,
    readonly puzzle: Puzzle,
    public game: Game,
    private readonly onChange: () => void,
  ) {
    this.grid = new Grid(puzzle);
    this.selected = Math.max(0, game.digits.indexOf(0));
    this.keys = Array.from(SYMBOLS.slice(1, puzzle.size + 1), (symbol, index) =>
      button({}, () => this.enter(index + 1), html("b", {}, symbol), html("small")),
    );
    byId("pad").replaceChildren(...this.keys);
    setText(byId("title"), titleOf(game));
    this.adopt(game);
  }

  /** Goes on with the game as another tab has left it. */
  adopt(game: Game): void {
    [this.game, this.hint] = [game, undefined];
    runClock(game);
    this.draw();
  }

  select(cell = this.selected): void {
    this.selected = cell;
    this.draw();
    this.grid.focus(cell);
  }

  step([rows, columns]: [number, number]): void {
    const { size } = this.puzzle;
    const [row, column] = [Math.floor(this.selected / size) + rows, (this.selected % size) + columns];
    this.select(((row + size) % size) * size + ((column + size) % size));
  }

  switchPencil(): void {
    this.pencil = !this.pencil;
    this.draw();
  }

  /** Writes a digit or a mark in the selected cell, or takes it out if it is there. 0 clears the cell. */
  enter(digit: number, otherTool = false): void {
    const cell = this.selected;
    if (this.game.solved) return;
    this.change((game) => {
      if (digit === 0) move(game, [[cell, 0, 0]]);
      else if (this.pencil !== otherTool) move(game, [[cell, 0, game.marks[cell] ^ bit(digit)]]);
      else if (game.digits[cell] === digit) move(game, [[cell, 0, 0]]);
      else place(game, cell, digit, this.puzzle.peers[cell]);
    });
  }

  change(edit: (game: Game) => void): void {
    edit(this.game);
    this.hint = undefined;
    this.game.solved = this.game.digits.every((digit, cell) => digit === this.puzzle.solution[cell]);
    const clashing = this.draw().has(this.selected);
    const [name, digit] = [cellName(this.puzzle.size, this.selected), this.game.digits[this.selected]];
    setText(byId("spoken"), `${name}: ${digit ? SYMBOLS[digit] : "empty"}${clashing ? ", in conflict" : ""}`);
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
    this.keys.forEach((key, index) => {
      const left = Math.max(0, this.puzzle.size - game.digits.filter((digit) => digit === index + 1).length);
      setText(key.lastElementChild!, left ? String(left) : "✓");
      set(key, { "aria-label": `${SYMBOLS[index + 1]}, ${left} left`, class: left === 0 && "spent" });
    });
    set(byId("pad"), { class: pencil && "pencil" });
    set(byId("pencil"), { "aria-pressed": String(pencil) });
    const open = !game.solved;
    enable({ undo: game.past.length > 0, redo: game.future.length > 0, erase: open, fill: open, hint: open });
    this.drawAdvice();
    return this.grid.draw(game, this.selected, this.hint);
  }

  private drawAdvice(): void {
    const { hint, game } = this;
    if (this.advised === (hint ?? game.solved)) return;
    this.advised = hint ?? game.solved;
    const card = (kind: string, title: string, text: string, ...buttons: HTMLElement[]) => {
      const words = html("p", { tabindex: text.length > 300 && 0 }, text);
      return html("div", { class: `advice ${kind}` }, html("strong", {}, title), words, html("div", {}, ...buttons));
    };
    const advice = byId("advice");
    if (hint) {
      const label = hint.step ? (hint.step.placement ? "Write it in" : "Update my marks") : "Erase it";
      const take = button({ class: "primary" }, () => this.takeHint(), label);
      const close = button({}, () => this.showHint(undefined), "Close");
      advice.replaceChildren(card("", hint.title, capital(hint.text).replace(/^R(?=\d+c)/, "r"), take, close));
    } else if (game.solved) {
      const again = button({ class: "primary" }, () => byId("new").click(), "Play another");
      advice.replaceChildren(card("won", "Solved!", `It took you ${clockFace(game.seconds)}.`, again));
    } else {
      advice.replaceChildren();
    }
  }
}
