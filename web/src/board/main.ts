// The Living Board page: which problem is watched, and the controls.

import "../shell";
import "../styles/board.css";

import { byId, html, onClick } from "../shell/dom";
import { tell } from "../shell/notice";
import { recall, remember } from "../shell/preferences";
import { say } from "../shell/verdict";
import { capital } from "../shell/words";
import { Solver } from "../solver/client";
import { Refused } from "../solver/errors";
import { ADVICE, FORMAT_NAMES, looksLikeJson, RULE_ADVICE } from "../solver/formats";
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
/** Whether the field has text that was typed and not yet watched. Until then it shows the problem on the board. */
let hasDraft = false;
let player: Player | undefined;

async function watch(name: string, source = EXAMPLES[name] ?? own): Promise<void> {
  solver.cancel();
  const text = typeof source === "string" ? source : await solver.run("packingProblem", [source]);
  const assumed = looksLikeJson(text) ? "json" : "dlx";
  const format = (await solver.run("betterFormat", [{ text, format: assumed }])) ?? assumed;
  const { matrix, steps, whole } = await solver.run("watch", [{ text, format }, MOST_NODES, MOST_STEPS]);
  if (format !== assumed) tell(`Your problem was read in the format ${FORMAT_NAMES[format]}.`);
  player?.pause();
  player = new Player(new Dance(matrix, steps, whole));
  if (name === OWN) {
    remember("board text", (own = text), "sessionStorage");
    menu.append(ownEntry);
  }
  if (!dialog.open && !hasDraft) field.value = text;
  remember("board", (menu.value = name), "sessionStorage");
}

async function watchPasted(): Promise<void> {
  try {
    await watch(OWN, field.value);
    hasDraft = false;
    dialog.close();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    // This page has no controls for the ways to read a table.
    const { help, ...fault } = error.remark;
    const { message } = help?.match(ADVICE) || help?.match(RULE_ADVICE) ? new Refused(fault) : error;
    say(capital(message), "bad", "paste-verdict");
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
  // Up and Down are enough for the menu. Any other control that has a use for the key keeps it.
  const isArrow = event.key === "ArrowLeft" || event.key === "ArrowRight";
  const taken = target.closest(
    `dialog, ${event.key === " " ? "button" : ".scroller, input"}${isArrow ? "" : ", select"}`,
  );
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
// A picture that is reached with Tab scrolls with the arrows. A click on one leaves them to the steps.
for (const scroller of document.querySelectorAll<HTMLElement>(".scroller")) {
  scroller.addEventListener("pointerup", () => scroller.blur());
}
byId("position").addEventListener(
  "input",
  go(() => byId<HTMLInputElement>("position").valueAsNumber),
);
byId("speed").addEventListener("input", showSpeed);
byId("paste-form").addEventListener("submit", (event) => {
  event.preventDefault();
  void watchPasted();
});
field.addEventListener("input", () => (hasDraft = true));
dialog.addEventListener("close", () => say("", undefined, "paste-verdict"));
menu.addEventListener("change", () => void watch(menu.value));

menu.append(...Object.keys(EXAMPLES).map((name) => html("option", {}, name)), ...(own ? [ownEntry] : []));
menu.value = recall("board", "sessionStorage") ?? "";
showSpeed();
void watch(menu.value || menu.options[0].value);
