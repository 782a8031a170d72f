// Links as arrows. Every one is the same kind of curve, so that a browser can glide from one to another.

import { set, svg } from "../shell/dom";
import type { Point } from "../shell/shapes";

/** A link of a list; one that a removed node keeps; and either, just now changed or used. */
export type Tone = "live" | "kept" | "changed" | "used" | "implicit";

/** How far the two links between neighbours are from the middle. */
const LANE = 3.5;

export function arrowheads(): SVGElement {
  const head = (tone: string) => {
    const shape = { viewBox: "0 0 6 6", refX: 5, refY: 3, markerUnits: "userSpaceOnUse", orient: "auto" };
    const size = tone === "changed" || tone === "used" ? 7.5 : 5.5;
    const marker = svg("marker", { ...shape, id: `tip-${tone}`, class: tone, markerWidth: size, markerHeight: size });
    marker.append(svg("path", { d: "M0 0 6 3 0 6z" }));
    return marker;
  };
  return svg("defs", {}, ...["live", "kept", "changed", "used", "implicit"].map(head));
}

export interface End {
  at: Point;
  /** From its middle to its edge, along the arrow. */
  reach: number;
}

/** What each arrow was last drawn from. A step changes few of them. */
const drawn = new WeakMap<SVGElement, (number | Tone)[]>();

/** Points an arrow from one thing to another, across (axis 0) or down (axis 1) or back. */
export function aim(arrow: SVGElement, axis: 0 | 1, from: End, to: End, tone: Tone): void {
  const [before, now] = [drawn.get(arrow), [from.at[0], from.at[1], to.at[0], to.at[1], tone]];
  if (before?.every((value, index) => value === now[index])) return;
  drawn.set(arrow, now);
  const sign = Math.sign(to.at[axis] - from.at[axis]);
  const [start, stop] = [from.at[axis] + sign * from.reach, to.at[axis] - sign * (to.reach + 1)];
  const [side, target] = [from, to].map(({ at }) => at[1 - axis] + sign * LANE);
  const point = (along: number, aside: number) => (axis === 0 ? `${along} ${aside}` : `${aside} ${along}`);
  // A link that comes from aside stays there for most of its way, clear of the list.
  const late = stop - sign * Math.min(16, Math.abs(stop - start) / 2);
  const d = `M${point(start, side)}C${point(late, side)} ${point(late, side)} ${point(stop, target)}`;
  set(arrow, { d, class: `arrow ${tone}` });
}
