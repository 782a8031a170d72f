// What all questions about a problem's solutions take for granted.

import { Questions } from "../wasm/excover_bg.js";
import { list, wholes } from "./arguments.js";
import { located, type Name, type ProblemInput, read } from "./input.js";
import { lend } from "./module.js";
import type { SearchOptions } from "./search.js";

/** A symmetry: a line of a group file, such as `(a b c)(d e)`, or cycles of the names of items. */
export type Generator = string | readonly (readonly Name[])[];

export interface SymmetryOptions extends SearchOptions {
  /** The indices of options that every solution must have. */
  take?: readonly number[];
  /** The indices of options that none may have. */
  ban?: readonly number[];
  /** Symmetries to use in place of those that are found: generators, or the text of a group file. */
  group?: string | readonly Generator[];
}

function quoted(name: Name): string {
  return JSON.stringify(String(name));
}

/** The text of a group file. With no generator it is `()`, the identity. */
function groupText(group: string | readonly Generator[]): string {
  if (typeof group === "string") return group;
  const line = (generator: Generator): string =>
    typeof generator === "string"
      ? generator
      : list("a generator", generator)
          .map((cycle) => `(${list("a cycle", cycle).map(quoted).join(" ")})`)
          .join("");
  return list("`group`", group).map(line).join("\n") || "()";
}

/** @internal */
export async function ask<T>(
  problem: ProblemInput,
  { take = [], ban = [], group }: Pick<SymmetryOptions, "take" | "ban" | "group">,
  question: (handle: Questions) => T,
): Promise<T> {
  const symmetries = group === undefined ? group : groupText(group);
  const [taken, banned] = [wholes("`take`", take), wholes("`ban`", ban)];
  const questions = lend(await read(problem, "problemSearch"), (own) => new Questions(own, taken, banned, symmetries));
  try {
    return lend(questions, question);
  } catch (error) {
    throw located(problem, error);
  }
}
