// The library's own picture, for a puzzle that the editor can't hold.

import type { Placed } from "excover";

import { byId, parseSvg, set } from "../shell/dom";
import type { Solver } from "../solver/client";
import type { Drawing } from "./drawing";
import { toPuzzle } from "./pictures";

export class PictureView {
  private readonly host = byId("picture");
  private wanted?: { drawing: Drawing; pieces: Placed[] };

  constructor(private readonly solver: Solver) {}

  async draw(drawing: Drawing, pieces: Placed[]): Promise<void> {
    if (drawing === this.wanted?.drawing && pieces === this.wanted.pieces) return;
    if (drawing !== this.wanted?.drawing || !drawing.pictured) this.host.replaceChildren();
    const wanted = (this.wanted = { drawing, pieces });
    if (!drawing.pictured) return;
    const picture = parseSvg(await this.solver.run("drawPacking", [toPuzzle(drawing), pieces]));
    const label = pieces.length > 0 ? `The board with ${pieces.length} of the pieces on it` : "The empty board";
    picture.querySelector("title")?.remove();
    if (wanted === this.wanted) this.host.replaceChildren(set(picture, { "aria-label": label }));
  }
}
