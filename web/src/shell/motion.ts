// How much the page animates, as `data-motion` on its root. It only ever steps down, and only styles read it.

const LEVELS = ["full", "less", "none"];
/** The longest that a frame may take, in milliseconds: one and a half at 60 Hz. */
const BUDGET = 25;
const LOW_BATTERY = 0.2;

interface Battery extends EventTarget {
  charging: boolean;
  level: number;
}

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
let battery: Battery | undefined;
/** The steps down for slow frames. */
let strain = 0;
/** Frames are timed only while something moves, so that an idle page does nothing. */
let timedUntil = 0;
let timing = false;

function update(): void {
  const saving = battery && !battery.charging && battery.level <= LOW_BATTERY ? 1 : 0;
  document.documentElement.dataset.motion = LEVELS[reduced.matches ? 2 : Math.min(2, strain + saving)];
}

function timeFrames(): void {
  timedUntil = performance.now() + 500;
  if (timing) return;
  timing = true;
  let [last, slow] = [Infinity, 0];
  requestAnimationFrame(function frame(now) {
    slow = now - last > BUDGET ? slow + 1 : 0;
    last = now;
    if (slow === 3) {
      [strain, slow] = [strain + 1, 0];
      update();
    }
    timing = now < timedUntil || (slow > 0 && strain < 2);
    if (timing) requestAnimationFrame(frame);
  });
}

export function watchMotion(): void {
  update();
  reduced.addEventListener("change", update);
  addEventListener("transitionrun", timeFrames);
  addEventListener("animationstart", timeFrames);
  const watchBattery = (found: Battery) => {
    battery = found;
    found.addEventListener("levelchange", update);
    found.addEventListener("chargingchange", update);
    update();
  };
  // A browser that keeps its battery to itself is taken to be charged.
  (navigator as { getBattery?: () => Promise<Battery> }).getBattery?.().then(watchBattery, update);
}
