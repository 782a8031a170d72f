// The built site on a loopback server of the test's own, under a path that the build knows nothing of.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

import { test as base, expect, type Page } from "@playwright/test";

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
  context: async ({ context, site }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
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

/** The text of the file that a button saves. */
export async function downloaded(page: Page, name: string): Promise<string> {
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
