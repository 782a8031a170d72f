import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const manual = ["../../../docs/javascript.md", "../README.md"].map((name) => readFileSync(path(name), "utf8")).join("");
const examples = [...manual.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: path("."), encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

test("the manual's examples print what their comments say", () => {
  assert.notEqual(examples.length, 0);
  for (const code of examples) {
    const lines = node("--input-type=module", "--eval", code).split("\n");
    for (const [, said] of code.matchAll(/; \/\/ (.*)/g)) assert.ok(lines.includes(said), `${said} from\n${code}`);
  }
});

test("they are strict TypeScript, with the package's own types checked too", () => {
  const folder = path("../../test-results/manual");
  mkdirSync(folder, { recursive: true });
  const files = examples.map((_, index) => `${folder}/${index}.mts`);
  files.forEach((file, index) => writeFileSync(file, examples[index]));
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"];
  node(path("../../node_modules/typescript/bin/tsc"), ...flags, ...files);
});
