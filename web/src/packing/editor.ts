// The drawing on the table, and the ways to change it.

import type { Place, Placed } from "excover";

import { byId, enable, set, setText } from "../shell/dom";
import { isStaggered, outline, type Tiling } from "../shell/shapes";
import { say } from "../shell/verdict";
import { capital } from "../shell/words";
import type { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { type Brush, brushAt, painted, whyUnpaintable } from "./brush";
import { blank, board, type Drawing, key, look, type Piece, range, type Shape, wholeBoard } from "./drawing";
import { guideFor } from "./guide";
import { Hand, shapesOn } from "./hand";
import { Inquiry } from "./inquiry";
import { sheetFor } from "./paper";
import { PictureView } from "./picture-view";
import { fromSolver, toPuzzle } from "./pictures";
import { isPlain } from "./records";
import { drawRules } from "./rules";
import { drawStage, paintOf } from "./stage";
import { Surface } from "./surface";
import { copiesLeft, drawTray, hasMoreOf } from "./tray";

const covers = (place: Place) => (piece: Placed) => piece.cells.some((cell) => key(cell) === key(place));

function isSolved(drawing: Drawing): boolean {
  const covered = new Set(drawing.fixed.flatMap(({ cells }) => cells.map(key)));
  const [holes, [fewest, most]] = [board(drawing).length - covered.size, range(drawing.keys.holes ?? "any")];
  const isFull = drawing.cells.every((place) => covered.has(key(place))) && fewest <= holes && holes <= most;
  return !drawing.pictured && isFull && drawing.pieces.every((piece) => copiesLeft(drawing, piece)[0] === 0);
}

/** The same text for pieces that can lie in the same places. */
const placesOf = (piece: Piece): string => [look(piece), piece.rotations, piece.flips].join();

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
  private stroke: { brush?: Brush; begun: boolean } = { begun: false };
  private pointed?: Place;
  private tiling?: Tiling;
  private readonly picture: PictureView;
  readonly surface = new Surface(byId("board"), "Board", {
    tap: (place) => void (this.sheet ? this.beginStroke(place) : this.tap(place)),
    drag: (place) => this.paint(place),
    lift: () => this.setMode(true),
    point: (place) => this.drawGhost((this.pointed = place)),
  });

  constructor(
    private readonly solver: Solver,
    private readonly onChange: (drawing: Drawing) => void,
  ) {
    this.picture = new PictureView(solver);
  }

  get isComplete(): boolean {
    return this.drawing.pictured || (board(this.drawing).length > 0 && this.drawing.pieces.length > 0);
  }

  open(drawing: Drawing): void {
    [this.drawing, this.earlier, this.later, this.hand] = [drawing, [], [], undefined];
    this.inquiry.forget();
    this.setMode(board(drawing).length === 0);
  }

  setMode(drawingBoard: boolean): void {
    const { drawing } = this;
    const least: Place = [1, 6, isStaggered(drawing.grid) ? 16 : 8];
    this.sheet = drawingBoard && !drawing.pictured ? sheetFor(drawing, wholeBoard(drawing), least) : undefined;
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

  fix(piece: Placed): Promise<boolean> {
    return this.setFixed({ fixed: [...this.drawing.fixed, { ...piece, fixed: true }] });
  }

  /**
   * Puts pieces in place, and returns whether it could. A packing file marks only their cells, which may not say which
   * of two like pieces is meant, or which way its colours lie.
   */
  async setFixed(changes: Partial<Drawing>): Promise<boolean> {
    const { drawing } = this;
    try {
      if (!isPlain(drawing)) await this.solver.run("readPacking", [toPuzzle({ ...drawing, ...changes })]);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      // The user has not seen the file's letters.
      const why = error.message.replace(/the cells marked `.`/u, "these cells").replace(", and mark it with that", "");
      say(`This can't be kept in place: ${why}.`, "bad");
      return false;
    }
    if (drawing !== this.drawing) return false;
    this.change(changes);
    return true;
  }

  /** Puts a piece in place of another. Either may be missing. Copies on the board stay if they still can. */
  replacePiece(old: Piece | undefined, piece: Piece | undefined): void {
    const { pieces, fixed } = this.drawing;
    const index = old ? pieces.indexOf(old) : pieces.length;
    const same = old && piece && placesOf(old) === placesOf(piece);
    const staying = same ? fixed.filter(({ name }) => name === old.name).slice(0, range(piece.count)[1]) : [];
    const kept = fixed.flatMap((placed) => {
      if (placed.name !== old?.name) return placed;
      return staying.includes(placed) ? { ...placed, name: piece!.name } : [];
    });
    this.change({ pieces: pieces.toSpliced(index, 1, ...(piece ? [piece] : [])), fixed: kept });
  }

  async pickUp(name: string, facing?: Shape): Promise<void> {
    const { drawing } = this;
    const piece = drawing.pieces.find((piece) => piece.name === name);
    const free = this.isComplete && hasMoreOf(drawing, name);
    const placements = free ? fromSolver(drawing, await this.solver.run("placements", [toPuzzle(drawing), name])) : [];
    if (drawing !== this.drawing || !piece) return;
    this.hand = new Hand(name, drawing, placements, facing ?? piece);
    this.inquiry.solution = undefined;
    this.setMode(board(drawing).length === 0);
  }

  turn(): void {
    this.hand?.turn();
    this.draw();
  }

  draw(): void {
    const { drawing, hand, sheet, inquiry } = this;
    const pieces = inquiry.solution ?? drawing.fixed;
    this.tiling = drawStage(this.surface, drawing, drawing.pictured ? [] : pieces, sheet);
    void this.picture.draw(drawing, pieces);
    byId("picture").hidden = !drawing.pictured;
    for (const id of ["board", "modes", "piece-tools"]) byId(id).hidden = drawing.pictured;
    drawTray(drawing, hand, (name) => (name === this.hand?.name ? this.turn() : this.pickUp(name)));
    this.drawGhost(this.pointed);
    inquiry.drawPager();
    set(byId("mode-place"), { "aria-pressed": String(!sheet) });
    set(byId("mode-draw"), { "aria-pressed": String(Boolean(sheet)) });
    byId("brushes").hidden = !sheet;
    drawRules(drawing);
    const ready = this.isComplete;
    enable({ solve: ready, count: ready, hint: ready && !drawing.pictured, svg: ready, toml: ready, link: ready });
    enable({ best: ready, "play-card": ready, "print-cards": ready });
    enable({ undo: this.earlier.length > 0, redo: this.later.length > 0 });
    enable({ turn: Boolean(hand?.shape), edit: Boolean(hand), clear: Boolean(inquiry.solution ?? drawing.fixed[0]) });
    setText(byId("guide"), guideFor(drawing, hand, Boolean(sheet), Boolean(inquiry.solution)));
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

  private drawGhost(place: Place | undefined): void {
    const landing = place && !this.sheet ? this.hand?.landing(this.tiling!, place) : undefined;
    const fill = landing && paintOf(this.drawing, landing.name);
    set(this.surface.ghost, { d: landing && outline(this.tiling!, landing.cells), fill });
  }

  private async tap(place: Place): Promise<void> {
    const { drawing, hand } = this;
    const lifted = drawing.fixed.find(covers(place));
    const piece = this.inquiry.solution?.find(covers(place)) ?? hand?.landing(this.tiling!, place);
    if (lifted?.given) {
      say(`${lifted.name} is given by the card, and stays where it is.`);
    } else if (lifted) {
      this.change({ fixed: drawing.fixed.filter((other) => other !== lifted) });
      await this.pickUp(lifted.name, shapesOn(drawing)(lifted));
    } else if (piece) {
      if ((await this.fix(piece)) && hand && hasMoreOf(this.drawing, hand.name))
        await this.pickUp(hand.name, hand.shape);
    } else if (hand?.shape) {
      say(`Turned this way, ${hand.name} doesn't fit there.`);
    }
  }

  private beginStroke(place: Place): void {
    this.stroke = { brush: brushAt(this.drawing, place), begun: false };
    this.paint(place);
  }

  private paint(place: Place): void {
    const { brush, begun } = this.stroke;
    const refusal = whyUnpaintable(this.drawing, place, brush);
    if (refusal) {
      if (!begun) say(refusal);
      return;
    }
    this.stroke.begun = true;
    const fixed = this.drawing.fixed.filter((piece) => !covers(place)(piece));
    this.change({ ...painted(this.drawing, place, brush), fixed }, begun);
  }

  /** Says at once what is plain to see: that the puzzle is solved, or can't be. */
  private async judge(): Promise<void> {
    const { drawing } = this;
    if (!this.isComplete || this.sheet) return;
    const { obstacle } = await this.solver.run("readPacking", [toPuzzle(drawing)]);
    if (drawing !== this.drawing) return;
    if (obstacle) say(`${capital(obstacle)}.`, "bad");
    else if (isSolved(drawing)) say("Solved!", "good");
  }
}
