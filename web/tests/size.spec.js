import { gzipSync } from "node:zlib";

import { SCENES } from "./scenes.ts";
import { expect, test } from "./site.ts";
import { siteSize } from "./size.ts";

test("the whole site is under 1.1 MB with gzip", () => {
  expect(siteSize(gzipSync)).toBeLessThan(1_100_000);
});

const PARTS = {
  sudoku: "common loader sudoku",
  packing: "common loader model packing packingSearch solver",
  board: "common loader model problem",
  problem: "common loader model problem problemSearch solver",
};

// The service worker fetches the whole site for offline use, which would hide what the page itself waits for.
test.use({ serviceWorkers: "block" });

for (const [name, needed] of Object.entries(PARTS)) {
  test(`${name} loads only the parts ${needed}`, async ({ page, site }) => {
    const parts = new Set();
    site.edit = (file, body) => {
      if (file.includes(".wasm")) parts.add(/^assets\/([a-z]+)/i.exec(file)[1]);
      return body;
    };
    await SCENES[name](page);
    expect([...parts].sort().join(" ")).toBe(needed);
  });
}
