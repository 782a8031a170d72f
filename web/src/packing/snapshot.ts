// The board as it is on the screen, as an SVG file.

import { set, svg } from "../shell/dom";
import { UNIT } from "../shell/shapes";

/** What the style sheets may say of a shape or a text. A file has no style sheets, so it gets these as attributes. */
const SHAPE = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray"];
const TEXT = ["fill", "font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

/** The side of a square in the file, in pixels. */
const CELL = 48;

/** XML has no way to write control characters, so they become spaces. */
const printable = (text: string) => text.replace(/[\p{Cc}\ufffe\uffff]/gu, " ");

/** The picture without its cursor and its ghost, on the colour of the card that it lies on. */
export function snapshot(picture: SVGSVGElement, title: string): string {
  const copyOf = (part: Element) => {
    const style = getComputedStyle(part);
    const copy = part.cloneNode(true) as Element;
    for (const name of part.tagName === "text" ? TEXT : SHAPE) copy.setAttribute(name, style.getPropertyValue(name));
    copy.textContent = printable(part.textContent);
    return set(copy, { class: undefined, style: undefined });
  };
  const parts = [...picture.querySelectorAll(":is(path, circle, text):not(.ghost, .cursor)")].map(copyOf);
  const { x, y, width, height } = picture.viewBox.baseVal;
  const fill = getComputedStyle(picture.closest(".card")!).backgroundColor;
  const size = { width: Math.round((width * CELL) / UNIT), height: Math.round((height * CELL) / UNIT) };
  const file = svg("svg", { viewBox: picture.getAttribute("viewBox")!, ...size, role: "img" });
  file.append(svg("title", {}, printable(title)), svg("rect", { x, y, width, height, fill }), ...parts);
  return `${new XMLSerializer().serializeToString(file)}\n`;
}
