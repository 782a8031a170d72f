// Drawing the cells of the board.

import type { Place } from "excover";

import { byId } from "../shell/dom";
import { type Drawing, key } from "./drawing";

/** What a stroke makes of a cell. The colour is a letter, or empty. A stroke without a brush erases. */
export interface Brush {
  kind: "cells" | "optional";
  color: string;
}

const isAt = (place: Place) => (other: Place) => key(other) === key(place);

/** The brush that the controls describe, unless the stroke begins on a cell that is like that already. */
export function brushAt(drawing: Drawing, place: Place): Brush | undefined {
  const kind = byId<HTMLInputElement>("optional").checked ? "optional" : "cells";
  const color = byId<HTMLSelectElement>("color").value;
  const [, present = ""] = drawing.colors.find(([other]) => isAt(place)(other)) ?? [];
  return drawing[kind].some(isAt(place)) && present === color ? undefined : { kind, color };
}

export function whyUnpaintable(drawing: Drawing, place: Place, brush: Brush | undefined): string | undefined {
  const label = drawing.labels.find((label) => isAt(place)(label.place));
  if (label?.open && drawing.date) return "The cells of the date stay open. Pick another day to move them.";
  if (label?.open) return "The puzzle leaves this cell open.";
  return label && drawing.ownLabels && !brush ? "A cell with a label stays on the board." : undefined;
}

export function painted(drawing: Drawing, place: Place, brush: Brush | undefined): Partial<Drawing> {
  const [cells, optional] = (["cells", "optional"] as const).map((kind) => [
    ...drawing[kind].filter((cell) => !isAt(place)(cell)),
    ...(kind === brush?.kind ? [place] : []),
  ]);
  const colors = drawing.colors.filter(([cell]) => !isAt(place)(cell));
  return { cells, optional, colors: brush?.color ? [...colors, [place, brush.color]] : colors };
}
