import { SCENES } from "./scenes.ts";
import { CHROMIUM_ONLY, FIREFOX_ONLY } from "./settings.ts";
import { button, expect, press, test } from "./site.ts";

const installed = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test(
  "after one visit the site can be installed, and every page starts with no server",
  CHROMIUM_ONLY,
  async ({ playwright, launchOptions, site }, info) => {
    const start = () =>
      playwright.chromium.launchPersistentContext(info.outputPath("profile"), { ...launchOptions, baseURL: site.url });
    const online = await start();
    const [first] = online.pages();
    await first.goto("./");
    await installed(first);
    const { installabilityErrors } = await (await online.newCDPSession(first)).send("Page.getInstallabilityErrors");
    expect(installabilityErrors).toEqual([]);
    await online.close();

    site.stop();
    const offline = await start();
    for (const act of Object.values(SCENES)) await act(offline.pages()[0]);
    await offline.close();
  },
);

test("after one visit every page starts with no server", FIREFOX_ONLY, async ({ page, site }) => {
  await page.goto("./");
  await installed(page);
  site.stop();
  for (const act of Object.values(SCENES)) await act(page);
});

/**
 * Looks for a new release until the page offers it. If a request reaches the old worker just as the new one is
 * installed, Chromium makes the new one wait until the old one is stopped for being idle. That takes half a minute, but
 * never happens under a debugger such as Playwright, so the old worker is stopped here.
 */
async function awaitNewRelease(page) {
  const debug = await page.context().newCDPSession(page);
  const old = new Promise((resolve) =>
    debug.on("ServiceWorker.workerVersionUpdated", ({ versions }) => {
      const active = versions.find(({ status }) => status === "activated");
      if (active) resolve(active.versionId);
    }),
  );
  await debug.send("ServiceWorker.enable");
  const versionId = await old;
  await expect(async () => {
    const waiting = await page.evaluate(async () => !!(await (await navigator.serviceWorker.ready).update()).waiting);
    if (waiting) await debug.send("ServiceWorker.stopWorker", { versionId });
    await expect(button(page, "Reload")).toBeVisible({ timeout: 3000 });
  }).toPass();
}

test("a new release replaces the cached one", CHROMIUM_ONLY, async ({ page, site }) => {
  await page.goto("problem.html");
  await installed(page);
  for (const release of ["second", "third"]) {
    site.edit = (name, body) => {
      if (name === "service.js") return String(body).replace("release-", `${release}-`);
      return name === "problem.html" ? String(body).replace("<title>", `<title>${release} `) : body;
    };
    await awaitNewRelease(page);
    await press(page, "Reload");
    await expect(page).toHaveTitle(`${release} Problem · excover`);
  }
  expect(await page.evaluate(() => caches.keys())).toEqual([
    expect.stringContaining("second"),
    expect.stringContaining("third"),
  ]);
});
