// The built site on a loopback server of the test's own, under a path that the build knows nothing of.

import { readdir, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

import { test as base, type BrowserContext, expect, type Page } from "@playwright/test";

import { FIREFOX_DOWNLOADS } from "./settings.ts";

const PATH = "/some/where/";
const TYPES: Partial<Record<string, string>> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

interface Site {
  url: string;
  /** The folder that is served, from `web`. */
  folder: string;
  /** Changes a file on its way out. */
  edit: (name: string, body: Buffer) => Buffer | string;
  stop: () => void;
}

/**
 * Runs in the page. Firefox reports a rejected promise as an error even if the page deals with it in its handler of
 * `unhandledrejection`, so this logs just the errors that nothing has dealt with.
 */
function logUncaughtErrors(): void {
  addEventListener("error", (event) => console.error(event.message));
  addEventListener("unhandledrejection", (event) => {
    // The page's own handler runs after this one.
    setTimeout(() => event.defaultPrevented || console.error(String(event.reason)));
  });
}

export const test = base.extend<{ site: Site }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const server = createServer((request, response) => {
      const { pathname } = new URL(request.url!, site.url);
      // Chromium asks for this when a benchmark opens a file that is not a page.
      if (pathname === "/favicon.ico") return void response.writeHead(204).end();
      const name = pathname.startsWith(PATH) ? pathname.slice(PATH.length) || "index.html" : "missing";
      // These two give the benchmarks a clock that counts microseconds.
      const isolated = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
      const headers = { "content-type": TYPES[extname(name)] ?? "text/plain", ...(site.folder !== "dist" && isolated) };
      readFile(new URL(`../${site.folder}/${name}`, import.meta.url)).then(
        (body) => response.writeHead(200, headers).end(site.edit(name, body)),
        () => response.writeHead(404).end(),
      );
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`;
    const site: Site = {
      url,
      folder: "dist",
      edit: (_, body) => body,
      stop: () => server.close().closeAllConnections(),
    };
    await use(site);
    site.stop();
  },
  baseURL: ({ site }, use) => use(site.url),
  // Whatever a test does, the site logs no error and asks nothing of any other address.
  context: async ({ browserName, context, site }, use) => {
    const faults: string[] = [];
    if (browserName === "firefox") await context.addInitScript(logUncaughtErrors);
    else context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (request) => request.url().includes(site.url) || request.url().startsWith("blob:") || faults.push(request.url()),
    );
    await use(context);
    expect(faults).toEqual([]);
  },
});

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** Presses buttons, one after another. */
export async function press(page: Page, ...names: string[]): Promise<void> {
  for (const name of names) await button(page, name).click();
}

const isFirefox = (context: BrowserContext) => context.browser()?.browserType().name() === "firefox";

/** Firefox has no such permissions, and lets a page read what it has copied itself. */
export async function allowClipboard(context: BrowserContext): Promise<void> {
  if (!isFirefox(context)) await context.grantPermissions(["clipboard-read", "clipboard-write"]);
}

/** Waits for a file that Firefox saves, and returns its text. Playwright has no event for this download. */
async function takeFirefoxDownload(): Promise<string> {
  let text = "";
  // Until the download ends, its file is empty and has another beside it, which ends in `.part`.
  await expect(async () => {
    const names = await readdir(FIREFOX_DOWNLOADS);
    expect(names).toEqual([expect.not.stringMatching(/\.part$/)]);
    const path = join(FIREFOX_DOWNLOADS, names[0]);
    text = await readFile(path, "utf8");
    expect(text).not.toBe("");
    await rm(path);
  }).toPass();
  return text;
}

/** The text of the file that a button saves. */
export async function downloaded(page: Page, name: string): Promise<string> {
  if (isFirefox(page.context())) {
    await press(page, name);
    return takeFirefoxDownload();
  }
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFile(await download.path(), "utf8");
}

export function drop(page: Page, name: string, contents: string | Buffer): Promise<void> {
  return page.evaluate(
    ([name, encoded]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, Buffer.from(contents).toString("base64")],
  );
}

export { expect };
