// Writes the service worker, once the files that it is to keep are known.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";

import { build, type Plugin } from "vite";

export function offline(): Plugin {
  return {
    name: "offline",
    async writeBundle({ dir }) {
      const outDir = dir!;
      const names = readdirSync(outDir, { recursive: true, encoding: "utf8" }).sort();
      const files = names.filter((name) => statSync(join(outDir, name)).isFile());
      const hash = files.reduce((sum, name) => sum.update(readFileSync(join(outDir, name))), createHash("sha256"));
      await build({
        configFile: false,
        publicDir: false,
        logLevel: "warn",
        define: {
          RELEASE: JSON.stringify(`release-${hash.digest("hex").slice(0, 16)}`),
          FILES: JSON.stringify(files.map((name) => name.replaceAll(sep, "/"))),
        },
        build: {
          outDir,
          emptyOutDir: false,
          rolldownOptions: { input: "src/offline/service.ts", output: { entryFileNames: "service.js" } },
        },
      });
    },
  };
}
