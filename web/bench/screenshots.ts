// Pictures of every page at both sizes and in both schemes, written to test-results/screenshots.

import { SCENES } from "../tests/scenes.ts";
import { test } from "../tests/site.ts";

const SIZES = { desktop: { width: 1280, height: 800 }, phone: { width: 360, height: 740 } };

for (const [name, act] of Object.entries(SCENES)) {
  test(name, async ({ page }) => {
    await act(page);
    await page.mouse.move(0, 0);
    for (const [size, viewport] of Object.entries(SIZES)) {
      for (const colorScheme of ["light", "dark"] as const) {
        await page.setViewportSize(viewport);
        await page.emulateMedia({ colorScheme });
        const path = `test-results/screenshots/${name}-${size}-${colorScheme}.png`;
        await page.screenshot({ path, fullPage: true, animations: "disabled" });
      }
    }
  });
}
