// The drawing on the table, and the ways to change it.

import type { Place, Placed } from "excover";

import { byId, enable, set, setText } from "../shell/dom";
import { outline, type Tiling } from "../shell/shapes";
import { say } from "../shell/verdict";
import { capital } from "../shell/words";
import type { Solver } from "../solver/client";
import { openCells } from "./calendar";
import { blank, board, type Drawing, key, look, type Piece, range, wholeBoard } from "./drawing";
import { cornered, Hand } from "./hand";
import { Inquiry } from "./inquiry";
import { sheetFor } from "./paper";
import { fromSolver, toPuzzle } from "./pictures";
import { drawStage, paintOf } from "./stage";
import { Surface } from "./surface";
import { copiesLeft, drawTray } from "./tray";

const optional = byId<HTMLInputElement>("optional");
const covers = (place: Place) => (piece: Placed) => piece.cells.some((cell) => key(cell) === key(place));

export class Editor {
  drawing = blank("square");
  hand?: Hand;
  readonly inquiry = new Inquiry();
  /** The drawings that Undo and Redo lead to, the nearest last. */
  private earlier: Drawing[] = [];
  private later: Drawing[] = [];
  /** While the board is being drawn, the size of the paper. It grows between strokes, never under the pointer. */
  private sheet?: Place;
  /** What the stroke under way makes of a cell, and whether it has changed one yet. */
  private stroke: { brush?: "cells" | "optional"; begun: boolean } = { begun: false };
  private pointed?: Place;
  private tiling?: Tiling;
  readonly surface = new Surface(byId("board"), "Board", {
    tap: (place) => void (this.sheet ? this.beginStroke(place) : this.tap(place)),
    drag: (place) => this.paint(place),
    lift: () => this.setMode(true),
    point: (place) => this.drawGhost((this.pointed = place)),
  });

  constructor(
    private readonly solver: Solver,
    private readonly onChange: (drawing: Drawing) => void,
  ) {}

  get isComplete(): boolean {
    return board(this.drawing).length > 0 && this.drawing.pieces.length > 0;
  }

  open(drawing: Drawing): void {
    [this.drawing, this.earlier, this.later, this.hand] = [drawing, [], [], undefined];
    this.inquiry.forget();
    this.setMode(board(drawing).length === 0);
  }

  setMode(drawingBoard: boolean): void {
    const { drawing } = this;
    const least: Place = [1, 6, drawing.grid === "square" ? 8 : 16];
    this.sheet = drawingBoard ? sheetFor(drawing, wholeBoard(drawing), least) : undefined;
    this.draw();
  }

  /** `joined` makes it one with the change before, to be undone together. */
  change(changes: Partial<Drawing>, joined = false): void {
    if (!joined) this.earlier.push(this.drawing);
    this.later = [];
    this.adopt({ ...this.drawing, ...changes });
  }

  undo(): void {
    this.travel(this.earlier, this.later);
  }

  redo(): void {
    this.travel(this.later, this.earlier);
  }

  /** A new title leaves the answers on show, and is no step to undo. */
  rename(title: string): void {
    this.drawing = { ...this.drawing, title };
    this.onChange(this.drawing);
  }

  fix(piece: Placed): void {
    this.change({ fixed: [...this.drawing.fixed, { ...piece, fixed: true }] });
  }

  /** Puts a piece in place of another. Either may be missing. Copies on the board stay if the shape is the same. */
  replacePiece(old: Piece | undefined, piece: Piece | undefined): void {
    const { pieces, fixed } = this.drawing;
    const index = old ? pieces.indexOf(old) : pieces.length;
    const same = old && piece && look(old.cells) === look(piece.cells);
    const staying = same ? fixed.filter(({ name }) => name === old.name).slice(0, range(piece.count)[1]) : [];
    const kept = fixed.flatMap((placed) => {
      if (placed.name !== old?.name) return placed;
      return staying.includes(placed) ? { ...placed, name: piece!.name } : [];
    });
    this.change({ pieces: pieces.toSpliced(index, 1, ...(piece ? [piece] : [])), fixed: kept });
  }

  async pickUp(name: string, facing?: Place[]): Promise<void> {
    const { drawing } = this;
    const piece = drawing.pieces.find((piece) => piece.name === name);
    const free = this.isComplete && this.hasMoreOf(name);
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
    byId("doubt").hidden = drawing.flips || !drawing.doubtful;
    const ready = this.isComplete;
    enable({ solve: ready, count: ready, hint: ready, svg: ready, toml: ready });
    enable({ undo: this.earlier.length > 0, redo: this.later.length > 0 });
    enable({ turn: Boolean(hand?.shape), edit: Boolean(hand), clear: Boolean(inquiry.solution ?? drawing.fixed[0]) });
    setText(byId("guide"), this.guide());
  }

  private adopt(drawing: Drawing): void {
    [this.drawing, this.hand] = [drawing, undefined];
    this.inquiry.forget();
    this.draw();
    this.onChange(drawing);
    void this.judge();
  }

  private travel(from: Drawing[], to: Drawing[]): void {
    to.push(this.drawing);
    this.adopt({ ...from.pop()!, title: this.drawing.title });
    this.setMode(this.sheet !== undefined);
  }

  private guide(): string {
    const { hand, drawing } = this;
    if (this.sheet) return "Tap or drag to add cells to the board, or to take them away.";
    if (hand?.shape) return `Tap the board to put ${hand.name} there, or the piece to turn it.`;
    if (hand && !this.hasMoreOf(hand.name)) return `${hand.name} is on the board. Tap it there to lift it.`;
    if (hand) return `There is no place for ${hand.name}.`;
    if (this.inquiry.solution) return "Tap a piece to keep it in place. Those that are kept have a ring.";
    const goal = drawing.date ? "Cover all but the date. " : "";
    return (
      goal + (drawing.fixed.length > 0 ? "Pick a piece, or tap one on the board to lift it." : "Pick a piece to place.")
    );
  }

  private hasMoreOf(name: string): boolean {
    return this.drawing.pieces.some((piece) => piece.name === name && copiesLeft(this.drawing, piece)[1] > 0);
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
      if (hand && this.hasMoreOf(hand.name)) await this.pickUp(hand.name, hand.shape);
    } else if (hand?.shape) {
      say(`Turned this way, ${hand.name} doesn't fit there.`);
    }
  }

  private beginStroke(place: Place): void {
    const brush = optional.checked && this.drawing.grid !== "triangular" ? "optional" : "cells";
    const erasing = this.drawing[brush].some((cell) => key(cell) === key(place));
    this.stroke = { brush: erasing ? undefined : brush, begun: false };
    this.paint(place);
  }

  private paint(place: Place): void {
    const { drawing } = this;
    const { brush, begun } = this.stroke;
    if (openCells(drawing.date).some((cell) => key(cell) === key(place))) {
      if (!begun) say("The cells of the date stay open. Pick another day to move them.");
      return;
    }
    this.stroke.begun = true;
    const [cells, optional] = (["cells", "optional"] as const).map((kind) => [
      ...drawing[kind].filter((cell) => key(cell) !== key(place)),
      ...(kind === brush ? [place] : []),
    ]);
    this.change({ cells, optional, fixed: drawing.fixed.filter((piece) => !covers(place)(piece)) }, begun);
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
