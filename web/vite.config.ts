import { defineConfig } from "vite";

import { frame, PAGES } from "./build/frame.ts";
import { offline } from "./build/offline.ts";
import { withoutUnusedParts } from "./build/parts.ts";

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [frame(), offline()],
  worker: { format: "es", plugins: () => [withoutUnusedParts()] },
  build: {
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: PAGES.map((page) => page.file) },
  },
  preview: { host: "127.0.0.1" },
});
