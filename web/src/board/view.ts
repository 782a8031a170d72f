// What the pictures of the matrix and of the tree share.

import { set, svg } from "../shell/dom";

/** A name that fits in so many characters. */
export const short = (name: string, most: number): string =>
  [...name].length > most ? `${[...name].slice(0, most - 1).join("")}…` : name;

export const tooltip = (text: string): SVGElement => svg("title", {}, text);

export function resize(picture: SVGSVGElement, width: number, height: number): void {
  set(picture, { viewBox: `0 0 ${width} ${height}` });
  picture.style.setProperty("--width", `${width}px`);
  picture.style.setProperty("--ratio", String(width / height));
}

/** Scrolls a picture, but never the page, until a part of it is in sight. */
export function reveal(part: Element): void {
  const scroller = part.closest(".scroller")!;
  const [inner, outer] = [part.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const past = (before: number, after: number) => Math.min(before - 40, 0) + Math.max(after + 40, 0);
  scroller.scrollBy(
    past(inner.left - outer.left, inner.right - outer.right),
    past(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}
