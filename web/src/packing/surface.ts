// Cells to tap, drag over or reach with the arrow keys: the board, and the paper on which a piece is drawn.

import type { Place } from "excover";

import { ARROWS, html, set, setText, svg } from "../shell/dom";
import { bounds, centre, layersOf, outline, type Point, position, type Tiling, UNIT } from "../shell/shapes";
import { hasLayers, key } from "./drawing";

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
  /** A tap, or a drag, has ended on a surface that is being painted. */
  lift: () => void;
  /** The pointer or the cursor is here, or gone. */
  point?: (place: Place | undefined) => void;
}

/** The pixels between the points that are tried along a drag. The cells of the largest board are about three wide. */
const STRIDE = 2;

/** Writes "Layer 1" and so on above a box that holds the layers side by side. Returns the labels and the grown box. */
function layerLabels(tiling: Tiling, places: Place[], [left, top, width, height]: number[]) {
  // Large enough to read when the box is as narrow as a phone, but no wider than a layer.
  const size = Math.min(Math.max(UNIT / 3, width / 32), (tiling.pitch * UNIT) / 4.5);
  const layers = layersOf(tiling, places);
  const labels = layers.map(({ layer, middle, lower }) =>
    svg("text", { class: "layer", x: middle, y: top + lower - size / 2, "font-size": size }, `Layer ${layer}`),
  );
  // A layer with few cells may be narrower than its label.
  const right = Math.max(left + width, ...layers.map(({ middle }) => middle + 2.25 * size));
  const start = Math.min(left, layers[0].middle - 2.25 * size);
  return { labels, box: [start, top - 1.2 * size, right - start, height + 1.2 * size] };
}

export class Surface {
  /** For the owner to draw in, above the cells. */
  readonly pieces = svg("g", { class: "overlay" });
  readonly badges = svg("g", { class: "overlay" });
  readonly ghost = svg("path", { class: "ghost overlay" });
  private readonly tiles = svg("g");
  private readonly labels = svg("g");
  private readonly mark = svg("path", { class: "cursor overlay" });
  readonly root = svg(
    "svg",
    { "aria-hidden": "true" },
    this.tiles,
    this.labels,
    this.pieces,
    this.badges,
    this.ghost,
    this.mark,
  );
  private readonly spoken = html("span", { class: "unseen", "aria-live": "polite" });
  private cells: Cell[] = [];
  private layout = "";
  private tiling?: Tiling;
  private cursor = 0;
  /** While the pointer is down to paint: where it was last, and the last cell that it met. */
  private stroke?: { at: Point; cell?: number };

  constructor(
    private readonly host: HTMLElement,
    label: string,
    private readonly handlers: Handlers,
  ) {
    set(host, { class: "surface", role: "application", tabindex: 0, "aria-label": label });
    host.append(this.root, this.spoken);
    host.addEventListener("keydown", (event) => this.onKey(event));
    host.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !host.classList.contains("paintable")) return;
      this.stroke = { at: [event.clientX, event.clientY] };
      this.extendStroke(event);
    });
    // Where nothing is painted a finger may be scrolling, so there a tap is a click.
    host.addEventListener("click", (event) => {
      if (!host.classList.contains("paintable") && this.follow(event)) handlers.tap(this.cells[this.cursor].place);
    });
    host.addEventListener("pointermove", (event) => {
      if (this.stroke) return;
      if (!this.follow(event)) return handlers.point?.(undefined);
      if (event.pointerType !== "touch") handlers.point?.(this.cells[this.cursor].place);
    });
    host.addEventListener("pointerleave", () => handlers.point?.(undefined));
    // A stroke goes on, and may end, outside the surface.
    addEventListener("pointermove", (event) => this.extendStroke(event));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => this.endStroke());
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
    const places = cells.map(({ place }) => place);
    const around = bounds(tiling, places);
    const { labels, box } = hasLayers(places) ? layerLabels(tiling, places, around) : { labels: [], box: around };
    this.labels.replaceChildren(...labels);
    set(this.root, { viewBox: box.join(" ") }).style.setProperty("--columns", String(box[2] / UNIT));
    const tile = ({ place, label }: Cell, index: number) => {
      const [x, y] = centre(tiling, place);
      const text = label ? [svg("text", { x, y }, label)] : [];
      text[0]?.style.setProperty("--letters", String(label!.length));
      return svg("g", { "data-cell": index }, svg("path", { d: outline(tiling, [place]) }), ...text);
    };
    this.tiles.replaceChildren(...cells.map(tile));
  }

  private cellAt([x, y]: Point): number | undefined {
    const tile = document.elementFromPoint(x, y)?.closest("[data-cell]");
    return tile?.parentNode === this.tiles ? Number(tile.getAttribute("data-cell")) : undefined;
  }

  /** Moves the cursor to the pointer. Returns whether there is a cell. */
  private follow({ clientX, clientY }: MouseEvent): boolean {
    const index = this.cellAt([clientX, clientY]);
    if (index !== undefined) this.moveTo(index);
    return index !== undefined;
  }

  /** Paints every cell on the line from the pointer's last place, since a fast pointer skips some. */
  private extendStroke({ clientX, clientY }: MouseEvent): void {
    const { stroke } = this;
    if (!stroke) return;
    const [across, down] = [clientX - stroke.at[0], clientY - stroke.at[1]];
    const steps = Math.max(1, Math.ceil(Math.hypot(across, down) / STRIDE));
    const along = (share: number): Point => [stroke.at[0] + share * across, stroke.at[1] + share * down];
    // All are found before any is painted, so that the page is laid out once.
    const met = Array.from({ length: steps }, (_, step) => this.cellAt(along((step + 1) / steps)));
    stroke.at = [clientX, clientY];
    for (const index of met) {
      if (index === undefined || index === stroke.cell) continue;
      const paint = stroke.cell === undefined ? this.handlers.tap : this.handlers.drag;
      stroke.cell = index;
      this.moveTo(index);
      paint(this.cells[index].place);
    }
  }

  private endStroke(): void {
    if (!this.stroke) return;
    this.stroke = undefined;
    this.handlers.lift();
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
    if (!arrow) {
      this.handlers.tap(here.place);
      if (this.host.classList.contains("paintable")) this.handlers.lift();
      return;
    }
    // The nearest cell that lies that way, with a strong liking for those straight ahead.
    const at = (place: Place) => position(this.tiling!, place).toReversed();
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
