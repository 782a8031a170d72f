// Names made short enough for a picture.

import type { Matrix } from "excover";

/** The ways to shorten a name to `most` characters, the most readable first. The last tells all names apart. */
const FORMS: ((name: string[], most: number, index: number) => string[])[] = [
  (name, most) => [...name.slice(0, most - 1), "…"],
  (name, most) => [...name.slice(0, Math.ceil(most / 2) - 1), "…", ...name.slice(-Math.floor(most / 2))],
  (name, most, index) => [...name.slice(0, most - `#${index + 1}`.length), `#${index + 1}`],
];

/** A label of at most so many characters for each of some names that differ. The labels differ too. */
export function abbreviate(names: string[], most: number): string[] {
  const inForm = (form: (typeof FORMS)[number]) =>
    names.map((name, index) => ([...name].length > most ? form([...name], most, index).join("") : name));
  const tries = FORMS.map(inForm);
  return tries.find((labels) => new Set(labels).size === names.length) ?? tries.at(-1)!;
}

export const itemLabels = ({ items }: Matrix, most: number): string[] =>
  abbreviate(
    items.map(({ name }) => name),
    most,
  );
