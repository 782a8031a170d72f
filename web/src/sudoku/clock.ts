// The time played. It runs only while the game can be seen.

import { byId, setText } from "../shell/dom";
import { recall, remember } from "../shell/preferences";
import type { Game } from "./game";

export function clockFace(seconds: number): string {
  const two = (value: number) => String(value % 60).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
}

const face = byId("clock");
let timer: number | undefined;

/** Shows this game's time, and adds to it until it is solved. */
export function runClock(game: Game): void {
  clearInterval(timer);
  setText(face, clockFace(game.seconds));
  timer = window.setInterval(() => {
    if (!game.solved && !document.hidden) face.firstChild!.nodeValue = clockFace(++game.seconds);
  }, 1000);
}

/** Notes a game's time at once. A page that is being left can't wait for the database, but can write a preference. */
export function noteTime(id: string, game: Game): void {
  remember("clock", `${game.seconds} ${id}`);
}

/** The time of a game that is being opened: that of its save, or the later one that was noted for it. */
export function timePlayed(id: string, game: Game): number {
  const [, seconds, noted] = /^(\d{1,9}) (.*)$/.exec(recall("clock") ?? "") ?? [];
  return noted === id && !game.solved ? Math.max(game.seconds, Number(seconds)) : game.seconds;
}
