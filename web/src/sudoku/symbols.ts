// The symbols that a puzzle is written in. Saves and links hold cells in the standard ones, and name the puzzle's own.

/** A blank, and then the standard symbol of each digit. */
export const STANDARD = ".123456789ABCDEFGHIJKLMNOP";

const ALPHABETS = [
  [...STANDARD.slice(1)],
  [..."0123456789ABCDEFGHIJKLMNO"],
  [..."ABCDEFGHIJKLMNOPQRSTUVWXY"],
  Array.from({ length: 25 }, (_, index) => String(index + 1)),
];

/** Such as `0-F`, `A-P` or `1-16`. The standard symbols need no name. */
export function nameOf(symbols: string[]): string | undefined {
  return STANDARD.startsWith(`.${symbols.join("")}`) ? undefined : `${symbols[0]}-${symbols.at(-1)}`;
}

/** The symbols of the digits from 1 to `size` that have this name, if any do. */
export function symbolsNamed(name: string | undefined, size: number): string[] | undefined {
  return ALPHABETS.map((all) => all.slice(0, size)).find((symbols) => nameOf(symbols) === name);
}

/** Whether the symbols are numbers, some of two figures. */
export const areNumbers = (symbols: string[]): boolean => symbols.at(-1)!.length > 1;

/** A grid on one line, with `.` for a blank. */
export function line(digits: number[], symbols = ALPHABETS[0]): string {
  return digits.map((digit) => symbols[digit - 1] ?? ".").join(areNumbers(symbols) ? " " : "");
}

/** The digits of such a line, with 0 for a blank. */
export function digitsOf(line: string, symbols = ALPHABETS[0]): number[] {
  return line.split(line.includes(" ") ? " " : "").map((symbol) => symbols.indexOf(symbol) + 1);
}
