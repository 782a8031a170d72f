// The Living Board page: which problem is watched, and the controls.

import "../shell";
import "../styles/board.css";

import { byId, html, onClick } from "../shell/dom";
import { recall, remember } from "../shell/preferences";
import { say } from "../shell/verdict";
import { capital } from "../shell/words";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { Dance } from "./dance";
import { EXAMPLES } from "./examples";
import { Player, showSpeed } from "./player";

const MOST_NODES = 600;
const MOST_STEPS = 50_000;
const OWN = "Your problem";

const solver = new Solver();
const menu = byId<HTMLSelectElement>("example");
const [dialog, field] = [byId<HTMLDialogElement>("paste-dialog"), byId<HTMLTextAreaElement>("paste-text")];
const ownEntry = html("option", {}, OWN);
let own = recall("board text", "sessionStorage");
let player: Player | undefined;

async function watch(name: string, source = EXAMPLES[name] ?? own): Promise<void> {
  solver.cancel();
  const text = typeof source === "string" ? source : await solver.run("packingProblem", [source]);
  const problem = { text, format: /^\s*\{\s*"/.test(text) ? "json" : "dlx" } as const;
  const { matrix, steps, whole } = await solver.run("watch", [problem, MOST_NODES, MOST_STEPS]);
  player?.pause();
  player = new Player(new Dance(matrix, steps, whole));
  if (name === OWN) {
    remember("board text", (own = text), "sessionStorage");
    menu.append(ownEntry);
  }
  if (!dialog.open) field.value = text;
  remember("board", (menu.value = name), "sessionStorage");
}

async function watchPasted(): Promise<void> {
  try {
    await watch(OWN, field.value);
    say("", undefined, "paste-verdict");
    dialog.close();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    say(capital(error.message), "bad", "paste-verdict");
  }
}

const go = (where: (dance: Dance) => number) => () => player?.goTo(where(player.dance));
const moves = {
  restart: go(() => 0),
  back: go((dance) => dance.position - 1),
  step: go((dance) => dance.position + 1),
  "back-choice": go((dance) => dance.choice(-1)),
  choice: go((dance) => dance.choice(1)),
  play: () => player?.toggle(),
};

onClick({ ...moves, paste: () => dialog.showModal(), "paste-close": () => dialog.close() });
addEventListener("keydown", (event) => {
  const target = event.target as Element;
  // Arrows scroll a picture or move a slider that has the focus, and the space bar presses a button.
  const taken = target.closest(`dialog, select, ${event.key === " " ? "button" : ".scroller, input"}`);
  const keys: Partial<Record<string, () => void>> = {
    ArrowLeft: moves[event.shiftKey ? "back-choice" : "back"],
    ArrowRight: moves[event.shiftKey ? "choice" : "step"],
    Home: moves.restart,
    End: go(() => Infinity),
    " ": moves.play,
  };
  if (taken || event.altKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]?.();
});
byId("position").addEventListener(
  "input",
  go(() => byId<HTMLInputElement>("position").valueAsNumber),
);
byId("speed").addEventListener("input", showSpeed);
byId("paste-form").addEventListener("submit", (event) => {
  event.preventDefault();
  void watchPasted();
});
menu.addEventListener("change", () => void watch(menu.value));

menu.append(...Object.keys(EXAMPLES).map((name) => html("option", {}, name)), ...(own ? [ownEntry] : []));
menu.value = recall("board", "sessionStorage") ?? "";
showSpeed();
void watch(menu.value || menu.options[0].value);
