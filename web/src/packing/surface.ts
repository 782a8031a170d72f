// Cells to tap, drag over or reach with the arrow keys: the board, and the paper on which a piece is drawn.

import type { Grid, Place } from "excover";

import { ARROWS, html, set, setText, svg } from "../shell/dom";
import { bounds, centre, isUpright, outline, type Tiling, UNIT } from "../shell/shapes";
import { key } from "./drawing";

export interface Cell {
  place: Place;
  /** Its class, and what a screen reader says of it. */
  kind: "must" | "may" | "paper" | "open";
  about: string;
  label?: string;
}

interface Handlers {
  tap: (place: Place) => void;
  /** The pointer has come here without being lifted since the tap. */
  drag: (place: Place) => void;
  /** The pointer or the cursor is here, or gone. */
  point?: (place: Place | undefined) => void;
}

/** Every place of a sheet of paper. */
export function paper(shape: { grid: Grid; odd: boolean }, [layers, rows, columns]: Place): Place[] {
  const upTo = (length: number) => Array.from({ length }, (_, index) => index + 1);
  const all = upTo(layers).flatMap((l) => upTo(rows).flatMap((r) => upTo(columns).map((c): Place => [l, r, c])));
  return all.filter((place) => shape.grid !== "hexagonal" || isUpright(shape, place));
}

export class Surface {
  /** For the owner to draw in, above the cells. */
  readonly pieces = svg("g", { class: "overlay" });
  readonly ghost = svg("path", { class: "ghost overlay" });
  private readonly tiles = svg("g");
  private readonly mark = svg("path", { class: "cursor overlay" });
  private readonly root = svg("svg", { "aria-hidden": "true" }, this.tiles, this.pieces, this.ghost, this.mark);
  private readonly spoken = html("span", { class: "unseen", "aria-live": "polite" });
  private cells: Cell[] = [];
  private layout = "";
  private tiling?: Tiling;
  private cursor = 0;
  private pressed = false;

  constructor(
    private readonly host: HTMLElement,
    label: string,
    private readonly handlers: Handlers,
  ) {
    set(host, { class: "surface", role: "application", tabindex: 0, "aria-label": label });
    host.append(this.root, this.spoken);
    host.addEventListener("keydown", (event) => this.onKey(event));
    host.addEventListener("pointerdown", (event) => {
      this.pressed = event.button === 0 && host.classList.contains("paintable");
      if (this.pressed && this.follow(event)) handlers.tap(this.cells[this.cursor].place);
    });
    // Where nothing is painted a finger may be scrolling, so there a tap is a click.
    host.addEventListener("click", (event) => {
      if (!host.classList.contains("paintable") && this.follow(event)) handlers.tap(this.cells[this.cursor].place);
    });
    host.addEventListener("pointermove", (event) => {
      const before = this.cursor;
      if (!this.follow(event)) return handlers.point?.(undefined);
      if (this.pressed && before !== this.cursor) handlers.drag(this.cells[this.cursor].place);
      if (event.pointerType !== "touch") handlers.point?.(this.cells[this.cursor].place);
    });
    host.addEventListener("pointerleave", () => handlers.point?.(undefined));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (this.pressed = false));
  }

  draw(tiling: Tiling, cells: Cell[], paintable: boolean): void {
    const was = this.cells[this.cursor]?.place.join();
    [this.tiling, this.cells] = [tiling, cells];
    const layout = JSON.stringify([tiling, cells.map(({ place, label }) => [place, label])]);
    if (layout !== this.layout) this.lay(tiling, cells);
    this.layout = layout;
    cells.forEach(({ kind }, index) => set(this.tiles.children[index], { class: kind }));
    this.host.classList.toggle("paintable", paintable);
    this.moveTo(
      Math.max(
        0,
        cells.findIndex(({ place }) => key(place) === was),
      ),
    );
  }

  private lay(tiling: Tiling, cells: Cell[]): void {
    const box = bounds(
      tiling,
      cells.map(({ place }) => place),
    );
    set(this.root, { viewBox: box.join(" ") }).style.setProperty("--columns", String(box[2] / UNIT));
    const tile = ({ place, label }: Cell, index: number) => {
      const [x, y] = centre(tiling, place);
      const text = label ? [svg("text", { x, y }, label)] : [];
      return svg("g", { "data-cell": index }, svg("path", { d: outline(tiling, [place]) }), ...text);
    };
    this.tiles.replaceChildren(...cells.map(tile));
  }

  /** Moves the cursor to the pointer. Returns whether there is a cell. */
  private follow({ clientX, clientY }: MouseEvent): boolean {
    const index = document.elementFromPoint(clientX, clientY)?.closest("[data-cell]")?.getAttribute("data-cell");
    if (index) this.moveTo(Number(index));
    return Boolean(index);
  }

  private moveTo(index: number): void {
    this.cursor = index;
    const cell = this.cells.at(index);
    set(this.mark, { d: cell && outline(this.tiling!, [cell.place]) });
    if (!cell || !this.host.matches(":focus")) return;
    const [layer, row, column] = cell.place;
    setText(this.spoken, `${layer > 1 ? `Layer ${layer}, row` : "Row"} ${row}, column ${column}: ${cell.about}`);
  }

  private onKey(event: KeyboardEvent): void {
    const [arrow, here] = [ARROWS[event.key], this.cells.at(this.cursor)];
    if (!here || !(arrow || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    if (!arrow) return this.handlers.tap(here.place);
    // The nearest cell that lies that way, with a strong liking for those straight ahead.
    const at = ([layer, row, column]: Place) => [row, column + layer * this.tiling!.pitch];
    const [y, x] = at(here.place);
    const costs = this.cells.map(({ place }) => {
      const [down, across] = [at(place)[0] - y, at(place)[1] - x];
      const ahead = down * arrow[0] + across * arrow[1];
      return ahead > 0 ? ahead + 3 * Math.abs(down * arrow[1] + across * arrow[0]) : Infinity;
    });
    const least = Math.min(...costs);
    if (least < Infinity) this.moveTo(costs.indexOf(least));
    this.handlers.point?.(this.cells[this.cursor].place);
  }
}
