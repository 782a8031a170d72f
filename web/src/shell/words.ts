// Numbers and lists for people.

export const number = (value: number | bigint): string => value.toLocaleString("en");

export const plural = (count: number | bigint, noun: string): string =>
  `${number(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

/** Such as "a, b and 5 more". */
export function list(words: string[], most = 5): string {
  const shown = words.length > most ? [...words.slice(0, most), `${number(words.length - most)} more`] : words;
  return new Intl.ListFormat("en-GB").format(shown);
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const when = (time: number): string =>
  new Date(time).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
