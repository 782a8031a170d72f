// The drawing on the table, and the ways to change it.

import type { Place, Placed } from "excover";

import { byId, enable, set, setText } from "../shell/dom";
import { outline, type Tiling } from "../shell/shapes";
import { say } from "../shell/verdict";
import { capital } from "../shell/words";
import type { Solver } from "../solver/client";
import { blank, board, type Drawing, key, type Piece } from "./drawing";
import { cornered, Hand } from "./hand";
import { Inquiry } from "./inquiry";
import { fromSolver, toPuzzle } from "./pictures";
import { drawStage, paintOf, sheetFor } from "./stage";
import { Surface } from "./surface";
import { copiesLeft, drawTray } from "./tray";

const optional = byId<HTMLInputElement>("optional");
const covers = (place: Place) => (piece: Placed) => piece.cells.some((cell) => key(cell) === key(place));

export class Editor {
  drawing = blank("square");
  hand?: Hand;
  readonly inquiry = new Inquiry();
  private earlier: Drawing[] = [];
  /** While the board is being drawn, the size of the paper. It grows between strokes, never under the pointer. */
  private sheet?: Place;
  private brush?: "cells" | "optional";
  private pointed?: Place;
  private tiling?: Tiling;
  private readonly surface = new Surface(byId("board"), "Board", {
    tap: (place) => void (this.sheet ? this.beginStroke(place) : this.tap(place)),
    drag: (place) => this.paint(place, true),
    point: (place) => this.drawGhost((this.pointed = place)),
  });

  constructor(
    private readonly solver: Solver,
    private readonly onChange: (drawing: Drawing) => void,
  ) {
    for (const type of ["pointerup", "keyup"])
      byId("board").addEventListener(type, () => this.sheet && this.setMode(true));
  }

  get isComplete(): boolean {
    return board(this.drawing).length > 0 && this.drawing.pieces.length > 0;
  }

  open(drawing: Drawing): void {
    [this.drawing, this.earlier, this.hand] = [drawing, [], undefined];
    this.inquiry.forget();
    this.setMode(board(drawing).length === 0);
  }

  setMode(drawingBoard: boolean): void {
    this.sheet = drawingBoard ? sheetFor(this.drawing) : undefined;
    this.draw();
  }

  /** `joined` makes it one with the change before, to be undone together. */
  change(changes: Partial<Drawing>, joined = false): void {
    if (!joined) this.earlier.push(this.drawing);
    [this.drawing, this.hand] = [{ ...this.drawing, ...changes }, undefined];
    this.inquiry.forget();
    this.draw();
    this.onChange(this.drawing);
    void this.judge();
  }

  undo(): void {
    this.change(this.earlier.pop()!, true);
    this.setMode(this.sheet !== undefined);
  }

  fix(piece: Placed): void {
    this.change({ fixed: [...this.drawing.fixed, { ...piece, fixed: true }] });
  }

  /** Puts a piece in place of another. Either may be missing. */
  replacePiece(old: Piece | undefined, piece: Piece | undefined): void {
    const { pieces, fixed } = this.drawing;
    const index = old ? pieces.indexOf(old) : pieces.length;
    const kept = fixed.filter(({ name }) => name !== old?.name);
    this.change({ pieces: pieces.toSpliced(index, 1, ...(piece ? [piece] : [])), fixed: kept });
  }

  async pickUp(name: string, facing?: Place[]): Promise<void> {
    const { drawing } = this;
    const piece = drawing.pieces.find((piece) => piece.name === name);
    const free = piece && this.isComplete && copiesLeft(drawing, piece)[1] > 0;
    const placements = free ? fromSolver(drawing, await this.solver.run("placements", [toPuzzle(drawing), name])) : [];
    if (drawing !== this.drawing || !piece) return;
    this.hand = new Hand(name, drawing, placements, facing ?? piece.cells);
    this.inquiry.solution = undefined;
    this.setMode(board(drawing).length === 0);
  }

  turn(): void {
    this.hand?.turn();
    this.draw();
  }

  draw(): void {
    const { drawing, hand, sheet, inquiry } = this;
    this.tiling = drawStage(this.surface, drawing, inquiry.solution ?? drawing.fixed, sheet);
    drawTray(drawing, hand, (name) => (name === this.hand?.name ? this.turn() : this.pickUp(name)));
    this.drawGhost(this.pointed);
    inquiry.drawPager();
    set(byId("mode-place"), { "aria-pressed": String(!sheet) });
    set(byId("mode-draw"), { "aria-pressed": String(Boolean(sheet)) });
    // Triangles that may all stay empty would not say which way they point.
    byId("brushes").hidden = !sheet || drawing.grid === "triangular";
    byId<HTMLInputElement>("flips").checked = drawing.flips;
    const ready = this.isComplete;
    enable({ solve: ready, count: ready, hint: ready, svg: ready, toml: ready, undo: this.earlier.length > 0 });
    enable({ turn: Boolean(hand?.shape), edit: Boolean(hand), clear: Boolean(inquiry.solution ?? drawing.fixed[0]) });
    setText(byId("guide"), this.guide());
  }

  private guide(): string {
    const { hand, drawing } = this;
    if (this.sheet) return "Tap or drag to add cells to the board, or to take them away.";
    if (hand)
      return hand.shape
        ? `Tap the board to put ${hand.name} there, or the piece to turn it.`
        : `There is no place for ${hand.name}.`;
    if (this.inquiry.solution) return "Tap a piece to keep it in place. Those that are kept have a ring.";
    const goal = drawing.date ? "Cover all but the date. " : "";
    return (
      goal + (drawing.fixed.length > 0 ? "Pick a piece, or tap one on the board to lift it." : "Pick a piece to place.")
    );
  }

  private drawGhost(place: Place | undefined): void {
    const landing = place && !this.sheet ? this.hand?.landing(this.tiling!, place) : undefined;
    const fill = landing && paintOf(this.drawing, landing.name);
    set(this.surface.ghost, { d: landing && outline(this.tiling!, landing.cells), fill });
  }

  private async tap(place: Place): Promise<void> {
    const { drawing, hand } = this;
    const lifted = drawing.fixed.find(covers(place));
    const piece = this.inquiry.solution?.find(covers(place)) ?? hand?.landing(this.tiling!, place);
    if (lifted) {
      this.change({ fixed: drawing.fixed.filter((other) => other !== lifted) });
      await this.pickUp(lifted.name, cornered(drawing, lifted.cells));
    } else if (piece) {
      this.fix(piece);
      const more = hand && drawing.pieces.some((own) => own.name === hand.name && copiesLeft(this.drawing, own)[1] > 0);
      if (more) await this.pickUp(hand.name, hand.shape);
    } else if (hand?.shape) {
      say(`Turned this way, ${hand.name} doesn't fit there.`);
    }
  }

  private beginStroke(place: Place): void {
    const brush = optional.checked && this.drawing.grid !== "triangular" ? "optional" : "cells";
    this.brush = this.drawing[brush].some((cell) => key(cell) === key(place)) ? undefined : brush;
    this.paint(place, false);
  }

  private paint(place: Place, joined: boolean): void {
    const { drawing, brush } = this;
    const [cells, optional] = (["cells", "optional"] as const).map((kind) => [
      ...drawing[kind].filter((cell) => key(cell) !== key(place)),
      ...(kind === brush ? [place] : []),
    ]);
    this.change({ cells, optional, fixed: drawing.fixed.filter((piece) => !covers(place)(piece)), date: null }, joined);
  }

  /** Says at once what is plain to see: that the puzzle is solved, or can't be. */
  private async judge(): Promise<void> {
    const { drawing } = this;
    if (!this.isComplete || this.sheet) return;
    const { obstacle } = await this.solver.run("readPacking", [toPuzzle(drawing)]);
    if (drawing !== this.drawing) return;
    const covered = new Set(drawing.fixed.flatMap(({ cells }) => cells.map(key)));
    const full = drawing.cells.every((place) => covered.has(key(place)));
    if (obstacle) say(`${capital(obstacle)}.`, "bad");
    else if (full && drawing.pieces.every((piece) => copiesLeft(drawing, piece)[0] === 0)) say("Solved!", "good");
  }
}
