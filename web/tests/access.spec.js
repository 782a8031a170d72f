import AxeBuilder from "@axe-core/playwright";

import { SCENES } from "./scenes.ts";
import { CHROMIUM_ONLY } from "./settings.ts";
import { expect, press, test } from "./site.ts";

const DIALOGS = { sudoku: ["Paste", "Games"], packing: ["Add"], board: ["Paste"], problem: [], list: [] };

async function violations(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} ${target} ${failureSummary}`),
  );
}

for (const [name, act] of Object.entries(SCENES)) {
  test(
    `${name} fits the window and has no axe violations, at both sizes and in both schemes`,
    CHROMIUM_ONLY,
    async ({ page }) => {
      await page.emulateMedia({ reducedMotion: "reduce" });
      await act(page);
      for (const [width, colorScheme] of [1280, 360].flatMap((width) =>
        ["light", "dark"].map((scheme) => [width, scheme]),
      )) {
        await page.setViewportSize({ width, height: 800 });
        await page.emulateMedia({ colorScheme });
        expect(await violations(page)).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      }
      for (const opener of DIALOGS[name]) {
        await press(page, opener);
        await expect(page.getByRole("dialog")).toBeVisible();
        expect(await violations(page)).toEqual([]);
        await page.keyboard.press("Escape");
      }
    },
  );
}

test.describe("animation steps down", () => {
  const motion = (page) => page.evaluate(() => document.documentElement.dataset.motion);

  test("with reduced motion preferred", CHROMIUM_ONLY, async ({ page }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto("problem.html");
    expect(await motion(page)).toBe("none");
  });

  test("on a low battery", async ({ page }) => {
    await page.addInitScript(() => {
      navigator.getBattery = async () => Object.assign(new EventTarget(), { charging: false, level: 0.1 });
    });
    await page.goto("problem.html");
    await expect.poll(() => motion(page)).toBe("less");
  });

  test("after three slow frames in a row, and not after two", async ({ page }) => {
    await page.goto("problem.html");
    const after = (gaps) =>
      page.evaluate((gaps) => {
        let [now, next] = [performance.now(), undefined];
        performance.now = () => now;
        window.requestAnimationFrame = (callback) => (next = callback);
        dispatchEvent(new Event("transitionrun"));
        for (const gap of [0, ...gaps, ...Array(40).fill(16)]) next((now += gap));
        return document.documentElement.dataset.motion;
      }, gaps);
    expect(await after([50, 50, 16, 50, 50])).toBe("full");
    expect(await after([50, 50, 50])).toBe("less");
    expect(await after([50, 50, 50])).toBe("none");
  });
});
