// What a visitor downloads.

import { readdirSync, readFileSync } from "node:fs";

/** The bytes of the built site, with each file compressed by itself. */
export function siteSize(compress: (file: Buffer) => Buffer): number {
  const files = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, { parentPath, name }) => sum + compress(readFileSync(`${parentPath}/${name}`)).length, 0);
}
