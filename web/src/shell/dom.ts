// Making and finding elements. Strings only ever become text.

type Attributes = Record<string, string | number | boolean | undefined>;
type Child = Node | string;

/** Sets attributes, and removes those that are false or undefined. Unchanged ones are left alone. */
export function set<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : String(value);
    if (value === false || value === undefined) element.removeAttribute(name);
    else if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
  return element;
}

export function html<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function svg<K extends keyof SVGElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/** A picture that the library drew. It is never given one from elsewhere. */
export function parseSvg(text: string): Element {
  return document.adoptNode(new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
}

export function icon(name: string): SVGSVGElement {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));
}

export function button(attributes: Attributes, run: () => unknown, ...children: Child[]): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => void run());
  return element;
}

export function byId<E extends Element = HTMLElement>(id: string): E {
  return document.querySelector<E>(`#${id}`)!;
}

/** Gives the buttons with these ids their actions. */
export function onClick(actions: Record<string, () => unknown>): void {
  for (const [id, run] of Object.entries(actions)) {
    const element = byId(id);
    element.addEventListener("click", () => void (element.ariaDisabled === "true" || run()));
  }
}

/** Turns the buttons with these ids on or off. Unlike with `disabled`, one that has the focus keeps it. */
export function enable(buttons: Record<string, boolean>): void {
  for (const [id, enabled] of Object.entries(buttons)) set(byId(id), { "aria-disabled": !enabled && "true" });
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A message as nodes. The solver puts names between backticks, and those parts are set as code. */
export function prose(message: string): Child[] {
  return message.split(/`(.+?)`/s).map((part, index) => (index % 2 === 0 ? part : html("code", {}, part)));
}

/** Whether a key or a paste is meant for a field or a dialog, and not for the page. */
export function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.closest("input, textarea, select, dialog") !== null;
}

/** The rows and columns that each arrow key moves by. */
export const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
