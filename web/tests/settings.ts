// What Playwright's configurations for Chromium and for Firefox share.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

import type { PlaywrightTestConfig } from "@playwright/test";

/** The path in the environment's `variable`, or else the first of the `names` that is on PATH. */
export function findBrowser(variable: string, names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((dir) => join(dir, name)));
  const found = process.env[variable] ?? paths.find((path) => existsSync(path));
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable} to its path.`);
  return found;
}

/** Each of Playwright's workers is a process with its own Firefox, and so has its own folder. */
export const FIREFOX_DOWNLOADS = fileURLToPath(new URL(`../test-results/downloads-${process.pid}`, import.meta.url));

/**
 * For a test that needs what Playwright can't do over WebDriver BiDi: tap, emulate media, read the name of a download,
 * run code in a worker, or use Chromium's own protocol.
 */
export const CHROMIUM_ONLY = { tag: "@chromium" };
export const FIREFOX_ONLY = { tag: "@firefox" };

export const SHARED: PlaywrightTestConfig = {
  forbidOnly: true,
  workers: 2,
  // These only end a test that hangs. A loaded machine must never reach them.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 800 } },
};
