import { defineConfig } from "@playwright/test";

import { findBrowser, SHARED } from "./tests/settings.ts";

export default defineConfig(SHARED, {
  use: {
    launchOptions: {
      executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
  projects: [
    { name: "tests", testDir: "tests", fullyParallel: true, grepInvert: /@firefox/ },
    { name: "bench", testDir: "bench", testMatch: "*.bench.ts", workers: 1, timeout: 600_000 },
    { name: "screenshots", testDir: "bench", testMatch: "screenshots.ts", workers: 1 },
  ],
});
