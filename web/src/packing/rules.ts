// The controls for the rules of the whole puzzle, and words for the rules that have no control.

import type { Axis, PackingData, Place } from "excover";

import { byId, onClick, setText } from "../shell/dom";
import { list, number } from "../shell/words";
import { AXES, corner, type Drawing, hasLayers, range, wholeBoard, withoutFixed, wrapsOf } from "./drawing";

const box = (id: string) => byId<HTMLInputElement>(id);

const mayRotate = ({ keys }: Drawing): boolean => keys.rotations ?? true;
const mayFlip = (drawing: Drawing): boolean => drawing.flips ?? mayRotate(drawing);

/** The changes to some keys. A rule that is `stricter` may forbid the pieces that are in place, so it lifts them. */
function withKeys(drawing: Drawing, keys: PackingData, stricter = false): Partial<Drawing> {
  const base = stricter ? withoutFixed(drawing) : { keys: drawing.keys };
  return { ...base, keys: { ...base.keys, ...keys } };
}

/** The changes that move the board up against the start of an axis. */
function movedToStart(drawing: Drawing, axis: number): Partial<Drawing> {
  const gap = corner(wholeBoard(drawing), Math.min)[axis] - 1;
  const move = (place: Place) => place.with(axis, place[axis] - gap) as Place;
  return {
    cells: drawing.cells.map(move),
    optional: drawing.optional.map(move),
    colors: drawing.colors.map(([place, letter]) => [move(place), letter]),
    labels: drawing.labels.map((label) => ({ ...label, place: move(label.place) })),
  };
}

function toggleWrap(drawing: Drawing, axis: Axis): Partial<Drawing> {
  const [wraps, index] = [wrapsOf(drawing), AXES.indexOf(axis)];
  const wrap = AXES.filter((other) => wraps.includes(other) !== (other === axis));
  // Blank paper before the board would lie between its edges. The usual labels of a calendar can't move.
  const mayMove = wrap.includes(axis) && (drawing.ownLabels || !drawing.calendar);
  return {
    ...withKeys(drawing, { wrap: wrap.length > 0 ? wrap : undefined }, true),
    ...(mayMove && movedToStart(drawing, index)),
    span: drawing.span.with(index, 1) as Place,
  };
}

export function onRuleChange(current: () => Drawing, change: (changes: Partial<Drawing>) => void): void {
  const toggles: Record<string, (drawing: Drawing) => Partial<Drawing>> = {
    flips: (drawing) => ({ ...withKeys(drawing, {}, mayFlip(drawing)), flips: !mayFlip(drawing) }),
    rotations: (drawing) =>
      withKeys(drawing, { rotations: mayRotate(drawing) ? false : undefined }, mayRotate(drawing)),
    mirrors: (drawing) => withKeys(drawing, { rotations_only: !drawing.keys.rotations_only || undefined }),
    apart: (drawing) =>
      withKeys(drawing, { tell_apart: !drawing.keys.tell_apart || undefined }, !drawing.keys.tell_apart),
    ...Object.fromEntries(AXES.map((axis) => [`wrap-${axis}`, (drawing: Drawing) => toggleWrap(drawing, axis)])),
  };
  for (const [id, toggle] of Object.entries(toggles)) onClick({ [id]: () => change(toggle(current())) });
}

function holesInWords([least, most]: [number, number]): string {
  if (most === Infinity) return least === 0 ? "any number" : `${number(least)} or more`;
  return least === most ? number(least) : `${number(least)} to ${number(most)}`;
}

function otherRules({ keys, pieces }: Drawing): string[] {
  const lies = ([color, allowed]: [string, string]) => {
    const others = allowed.match(/[^ ,]/gu) ?? [];
    return `Colour ${color} may lie on ${others.length > 0 ? list(others, 10) : "no colour"}.`;
  };
  const own = pieces.filter(({ rotations, flips }) => (rotations ?? flips) !== undefined).map(({ name }) => name);
  return [
    ...(keys.holes === undefined ? [] : [`Cells that stay empty: ${holesInWords(range(keys.holes))}.`]),
    ...Object.entries(keys.matches ?? {}).map(lies),
    ...(own.length === 0 ? [] : [`Pieces with their own rules for turning: ${list(own)}.`]),
  ];
}

export function drawRules(drawing: Drawing): void {
  const { keys } = drawing;
  const wraps = wrapsOf(drawing);
  box("flips").checked = mayFlip(drawing);
  box("rotations").checked = mayRotate(drawing);
  box("mirrors").checked = Boolean(keys.rotations_only);
  box("apart").checked = Boolean(keys.tell_apart);
  for (const axis of AXES) box(`wrap-${axis}`).checked = wraps.includes(axis);
  const isSolid = drawing.pictured ? drawing.solid : hasLayers(wholeBoard(drawing));
  // Nothing turns a solid piece into its mirror image.
  box("flips").parentElement!.hidden = isSolid || !["square", "hexagonal", "triangular"].includes(drawing.grid);
  box("mirrors").parentElement!.hidden = !box("distinct").checked;
  box("wrap-layers").parentElement!.hidden = !isSolid && !wraps.includes("layers");
  byId("wraps").hidden = drawing.grid !== "square";
  byId("doubt").hidden = mayFlip(drawing) || !drawing.doubtful;
  setText(byId("other-rules"), otherRules(drawing).join(" "));
  byId("other-rules").hidden = !byId("other-rules").textContent;
}

/** Unfolds the controls of the rules that a puzzle has, when it is opened. */
export function revealRules(drawing: Drawing): void {
  const { keys } = drawing;
  // BurrTools counts assemblies, which are classes of solutions.
  box("distinct").checked ||= Boolean(keys.rotations_only ?? drawing.notice);
  byId<HTMLDetailsElement>("more-rules").open ||= Boolean(
    !mayRotate(drawing) || keys.wrap || (keys.tell_apart && !drawing.notice),
  );
  byId<HTMLDetailsElement>("best-box").open ||= Boolean(keys.goal);
  if (keys.goal) byId<HTMLSelectElement>("goal").value = keys.goal;
}
