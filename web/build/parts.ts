// The package names every part of its module by a URL, so the bundler would copy them all into the site.

import type { Plugin } from "vite";

/** The entry of the part for true candidates and f-puzzles links, which no page asks for. */
const UNUSED = /^ *sudokuSetting:.*\n/m;

export function withoutUnusedParts(): Plugin {
  return {
    name: "without-unused-parts",
    enforce: "pre",
    transform: (code, file) => (file.endsWith("/wasm/parts.js") ? code.replace(UNUSED, "") : undefined),
  };
}
