// Refusing arguments that would silently become others on their way into WebAssembly.

import { ExcoverError } from "./error.js";

export function refuse(message: string): never {
  throw new ExcoverError({ message });
}

export function whole(what: string, value: number): number {
  return value === value >>> 0 ? value : refuse(`${what} is a whole number from 0, not ${value}`);
}

export function wholes(what: string, values: Iterable<number>): Uint32Array {
  if (typeof values !== "object" || !(Symbol.iterator in Object(values))) refuse(`${what} is a list of numbers`);
  return Uint32Array.from(values, (value) => whole(`each of ${what}`, value));
}

export function list<T>(what: string, values: readonly T[]): readonly T[] {
  return Array.isArray(values) ? (values as readonly T[]) : refuse(`${what} is a list`);
}

export function text(what: string, value: string): string {
  return typeof value === "string" ? value : refuse(`${what} is a string`);
}

export function flag(what: string, value: boolean): boolean {
  return typeof value === "boolean" ? value : refuse(`${what} is true or false`);
}

/** The seed that was given, or else a random one. */
export function seedOf(seed: number | bigint = Math.floor(Math.random() * 2 ** 53)): bigint {
  if ((typeof seed === "bigint" || Number.isInteger(seed)) && 0 <= seed && seed < 2 ** 64) return BigInt(seed);
  refuse(`a seed is a whole number from 0 to 2^64 - 1, not ${seed}`);
}

/** Settings, of which none may be misspelt. */
export function settings<T extends object>(given: T, ...known: (keyof T & string)[]): T {
  if (Object(given) !== given) refuse(`the settings are an object, with any of ${known.join(", ")}`);
  const unknown = Object.keys(given).find((key) => !(known as string[]).includes(key));
  return unknown === undefined ? given : refuse(`\`${unknown}\` is no setting: there are ${known.join(", ")}`);
}

/** A replacer for `JSON.stringify`, which by itself would write a set or a map as `{}`, and NaN as null. */
export function plain(key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (key === "repeats" && value === Infinity) return "*";
  if (typeof value === "number" && !Number.isFinite(value) && !(key === "max" && value === Infinity)) {
    refuse(`${value} is not a number that can be used`);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  if (value instanceof Map) return Object.fromEntries(value);
  return Symbol.iterator in value ? Array.from(value as Iterable<unknown>) : value;
}
