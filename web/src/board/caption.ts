// Each step in words, and as the assignments that it makes.

import type { TraceStep } from "excover";

import { list, number, plural } from "../shell/words";
import type { Dance } from "./dance";

export const CODE: Partial<Record<TraceStep["kind"], string>> = {
  unlink: "x.up.down = x.down; x.down.up = x.up",
  relink: "x.up.down = x; x.down.up = x",
  close: "i.left.right = i.right; i.right.left = i.left",
  reopen: "i.left.right = i; i.right.left = i",
};

function describe(dance: Dance, step: TraceStep): string {
  const { matrix, nodes, heads } = dance;
  const name = (item: number) => matrix.items[item]?.name ?? "the root";
  const option = (index: number) => `option ${dance.number(index)} (${matrix.options[index].label})`;
  const node = (index: number) =>
    nodes[index].option === undefined ? "the head" : `option ${dance.number(nodes[index].option)}`;
  const both = (one: string, other: string) => (one === other ? `${one} points` : `${one} and ${other} point`);
  switch (step.kind) {
    case "choose":
      return heads[step.item].listed && !heads[step.item].out
        ? `Choose ${name(step.item)}, which has ${plural(step.count, "option")}. No open item has fewer ways to go on.`
        : `No item needs more, but ${name(step.item)} could take another option. Try with it and without.`;
    case "deadEnd":
      return `Dead end: ${name(step.item)} has ${heads[step.item].size ? "too few options" : "no option"} left. Turn back.`;
    case "solution": {
      const options = dance.taken.toSorted((a, b) => a - b).map((index) => dance.number(index));
      const what = options.length > 0 ? `option${options.length > 1 ? "s" : ""} ${list(options, 12)}` : "no option";
      return `A solution, with ${what}: no item is open. Turn back to look for more.`;
    }
    case "take":
      return `Try ${option(step.option)}. Its items are claimed next.`;
    case "untake":
      return `Give up ${option(step.option)}. What it did is undone, last step first.`;
    case "ban":
      return `Go on without ${option(step.option)}.`;
    case "need":
      return nodes.some(({ item, amount = 1 }) => item === step.item && amount > 1)
        ? `${name(step.item)} now needs ${step.count} more. An option gives it the amount beside its node.`
        : `${name(step.item)} now needs ${plural(step.count, "more option")}.`;
    case "close":
    case "reopen": {
      const neighbours = both(name(heads[step.item].left), name(heads[step.item].right));
      return step.kind === "close"
        ? `Unlink ${name(step.item)} from the open items: ${neighbours} past it. It keeps its own links.`
        : `Relink ${name(step.item)} among the open items. Its own links say where: ${neighbours} to it again.`;
    }
    case "cover":
      return `Cover ${name(step.item)}: the options in its list are to be unlinked from the other items.`;
    case "uncover":
      return `Uncover ${name(step.item)}: the options in its list are to be relinked, from the bottom up.`;
    case "purify":
      return `${name(step.item)} has the colour ${step.color}, so the options that disagree are to be unlinked.`;
    case "unpurify":
      return `${name(step.item)} loses the colour ${step.color}, so the options that disagreed are to be relinked.`;
    case "unlink":
    case "relink": {
      const { up, down } = nodes[dance.nodeOf(step)];
      const [neighbours, where] = [both(node(up), node(down)), `the list of ${name(step.item)}`];
      return step.kind === "unlink"
        ? `Unlink option ${dance.number(step.option)} from ${where}: ${neighbours} past it. It keeps its own links.`
        : `Relink option ${dance.number(step.option)} in ${where}. Its own links say where: ${neighbours} to it again.`;
    }
  }
}

export function caption(dance: Dance): string {
  const { step, steps, tally, matrix } = dance;
  if (!step) {
    const size = `${plural(matrix.items.length, "item")} and ${plural(matrix.options.length, "option")}`;
    return `${size}. Algorithm X looks for every set of options that covers each item as it must. Press Play, or step.`;
  }
  if (dance.position < steps.length) return describe(dance, step);
  const last = describe(dance, step);
  if (!dance.whole) return `${last} The search goes on, but only its first ${number(steps.length)} steps are shown.`;
  const counts = `${plural(tally.unlinks, "unlink")} and ${plural(tally.relinks, "relink")}`;
  const done = `Done, with ${plural(tally.solutions, "solution")}. After ${counts}, every link is as it was.`;
  return `${last.replace(/ Turn back[^.]*\.$/, "")} ${done}`;
}
