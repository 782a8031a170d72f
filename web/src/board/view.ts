// What the pictures of the matrix and of the tree share.

import { set, svg } from "../shell/dom";

/** The width that each text would have in a picture. */
export function textWidths(picture: SVGSVGElement, texts: string[]): number[] {
  const pen = new OffscreenCanvas(1, 1).getContext("2d")!;
  const { fontWeight, fontSize, fontFamily } = getComputedStyle(picture);
  pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
  return texts.map((text) => pen.measureText(text).width);
}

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
