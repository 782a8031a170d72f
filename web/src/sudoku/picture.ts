// The library's picture of a variant's lines, cages and clues. It is drawn for white paper, so each colour is given a
// role here, by which the styles adapt it to the theme.

import { byId, set } from "../shell/dom";

const [BLACK, WHITE] = ["#000000", "#ffffff"];
/** A colour with no channel above this is a grey for fine lines and small signs. Lighter ones lie under digits. */
const LIGHTEST_PENCIL = 0x90;

const channelsOf = (color: string) => [1, 3, 5].map((start) => parseInt(color.slice(start, start + 2), 16));

/** A tint for dark paper. It keeps its hue, which the rules name, and stays dark enough for light digits. */
function darkened(color: string): string {
  const channels = channelsOf(color);
  const mean = channels.reduce((sum, channel) => sum + channel) / 3;
  const grey = Math.min(0x28 + 0.9 * (0xff - mean), 0x56);
  return `rgb(${channels.map((channel) => Math.round(grey + 0.7 * (channel - mean))).join(" ")})`;
}

function roleOf(color: string): string {
  if (color === BLACK) return "ink";
  if (color === WHITE) return "paper";
  return Math.max(...channelsOf(color)) <= LIGHTEST_PENCIL ? "pencil" : "tint";
}

/** A dot is a round rectangle with a black outline. So are quadruples and framed clues, but those are wider. */
const isDot = (mark: Element, cellWidth: number): boolean =>
  mark.tagName === "rect" &&
  mark.getAttribute("stroke") === BLACK &&
  Number(mark.getAttribute("width")) < cellWidth / 2;

function isLabelOf(dot: Element, mark: Element): boolean {
  const read = (element: Element, name: string) => Number(element.getAttribute(name));
  const isWithin = (axis: string, extent: string) => {
    const offset = read(mark, axis) - read(dot, axis);
    return 0 <= offset && offset <= read(dot, extent);
  };
  return mark.tagName === "text" && isWithin("x", "width") && isWithin("y", "height");
}

/** Shows a picture that is `span` cells wide under the grid, or none. */
export function drawRules(picture: string | undefined, span: number): void {
  const element = byId<SVGSVGElement>("rules");
  if (!picture) return element.replaceChildren();
  const root = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  const marks = [...root.children] as SVGElement[];
  const viewBox = root.getAttribute("viewBox")!;
  const cellWidth = Number(viewBox.split(" ").at(-1)) / span;
  // The first lines with square ends are those between all cells. They are made faint, so that cages stand out.
  root.querySelector('[stroke-linecap="square"]')?.classList.add("faint");
  let dot: Element | undefined;
  for (const mark of marks) {
    // The rules speak of black dots and white ones, so a dot and its label keep their colours in every theme.
    if (isDot(mark, cellWidth)) dot = mark;
    if (dot && isLabelOf(dot, mark)) continue;
    for (const paint of isDot(mark, cellWidth) ? ["stroke"] : ["stroke", "fill"]) {
      const color = mark.getAttribute(paint);
      if (!color?.startsWith("#")) continue;
      mark.dataset[paint] = roleOf(color);
      mark.style.setProperty(`--dark-${paint}`, darkened(color));
    }
  }
  set(element, { viewBox }).replaceChildren(...marks);
}
