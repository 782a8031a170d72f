// The site's tests in a stock Firefox, which Playwright drives over WebDriver BiDi.
//
// This is why package.json holds Playwright at 1.64. From 1.65 on it sends `emulation.setMediaFeaturesOverride` for
// every context, and Firefox ESR 153 doesn't know that command.

import { defineConfig } from "@playwright/test";

import { findBrowser, FIREFOX_DOWNLOADS, SHARED } from "./tests/settings.ts";

export default defineConfig(SHARED, {
  testDir: "tests",
  fullyParallel: true,
  grepInvert: /@chromium/,
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: {
      executablePath: findBrowser("FIREFOX", ["firefox", "firefox-esr"]),
      downloadsPath: FIREFOX_DOWNLOADS,
      // The tests' server has a numeric address, so with no names resolved Firefox reaches nothing else.
      firefoxUserPrefs: {
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.proxy.type": 0,
        "network.captive-portal-service.enabled": false,
        "dom.push.connection.enabled": false,
      },
    },
  },
});
