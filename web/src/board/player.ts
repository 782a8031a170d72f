// Moving through the steps, by hand or by the clock, and showing where that has led.

import { byId, enable, icon, set, setText } from "../shell/dom";
import { number } from "../shell/words";
import { caption, CODE } from "./caption";
import { drawCover } from "./cover";
import type { Dance } from "./dance";
import { MatrixView } from "./matrix";
import { TreeView } from "./tree";
import { reveal } from "./view";

const [slider, speed] = ["position", "speed"].map((id) => byId<HTMLInputElement>(id));
/** Above this many steps a second, one would not have finished gliding before the next. */
const BRISK = 6;

const stepsPerSecond = () => Number((2 ** (speed.valueAsNumber / 2)).toPrecision(2));

export function showSpeed(): void {
  setText(byId("rate"), `${number(stepsPerSecond())} a second`);
  set(speed, { "aria-valuetext": `${stepsPerSecond()} steps a second` });
}

export class Player {
  private readonly views: (MatrixView | TreeView)[];
  private frame?: number;
  private cover = "";

  constructor(readonly dance: Dance) {
    this.views = [new MatrixView(dance), new TreeView(dance, (position) => this.goTo(position))];
    slider.max = String(dance.steps.length);
    this.goTo(0);
  }

  goTo(position: number): void {
    this.pause();
    this.show(position);
  }

  toggle(): void {
    if (this.frame !== undefined) return this.pause();
    const { dance } = this;
    if (dance.position === dance.steps.length) this.show(0);
    let [last, due] = [performance.now(), 1];
    const tick = (now: number) => {
      // Time spent in a hidden tab is not made up for.
      due += (Math.max(0, Math.min(now - last, 100)) / 1000) * stepsPerSecond();
      last = now;
      this.frame = requestAnimationFrame(tick);
      if (due >= 1) this.show(dance.position + Math.floor(due));
      due %= 1;
      if (dance.position === dance.steps.length) this.pause();
    };
    this.setFrame(requestAnimationFrame(tick));
  }

  pause(): void {
    cancelAnimationFrame(this.frame ?? 0);
    this.setFrame(undefined);
  }

  private setFrame(frame: number | undefined): void {
    this.frame = frame;
    byId("play").replaceChildren(icon(frame ? "pause" : "play"), frame ? "Pause" : "Play");
    set(byId("caption"), { "aria-live": frame ? "off" : "polite" });
  }

  private show(wanted: number): void {
    const { dance } = this;
    dance.seek(wanted);
    const { position, steps, step, tally } = dance;
    set(byId("matrix"), { class: this.frame !== undefined && stepsPerSecond() > BRISK && "brisk" });
    slider.valueAsNumber = position;
    setText(byId("place"), `${number(position)} of ${number(steps.length)}`);
    setText(byId("caption"), caption(dance));
    setText(byId("code"), (step && CODE[step.kind]) || "");
    setText(byId("unlinks"), number(tally.unlinks));
    setText(byId("relinks"), number(tally.relinks));
    const [begun, more] = [position > 0, position < steps.length];
    enable({ restart: begun, back: begun, "back-choice": begun, step: more, choice: more });
    const cover = JSON.stringify([dance.taken, dance.heads.map(({ out }) => out)]);
    if (cover !== this.cover) drawCover(dance);
    this.cover = cover;
    // Both are drawn before either is measured, so that the page is laid out once.
    this.views.flatMap((view) => view.draw() ?? []).forEach(reveal);
  }
}
