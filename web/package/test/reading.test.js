import assert from "node:assert/strict";
import { test } from "node:test";

import { count, solve } from "excover";

const latin1 = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

test("a refusal names the property that settles it", async () => {
  const file = { text: latin1("option;cost;a\nZo\xeb;1.200;x\nBob;900;\n"), format: "csv" };
  await assert.rejects(solve(file), /not UTF-8.*encoding: "windows-1252"/);
  await assert.rejects(solve({ ...file, encoding: "windows-1252" }), /decimal: "comma"/);
  const solution = await solve({ ...file, encoding: "windows-1252", decimal: "comma" });
  assert.deepEqual(solution, { options: [0], labels: ["Zoë"], cost: "1200" });

  const matrix = { text: "x 0 x\n0 1 0\n1 0 1", format: "matrix" };
  await assert.rejects(count(matrix), /header: true/);
  assert.equal(await count({ ...matrix, header: true }), 1n);
});

test("a bad or misspelt property is refused", async () => {
  const file = { text: latin1("a\nx\n"), format: "csv" };
  for (const wrong of [
    { encoding: "martian" },
    { decimal: "," },
    { header: "no" },
    { emptyCost: "free" },
    { decimals: "comma" },
  ]) {
    await assert.rejects(count({ ...file, ...wrong }), { name: "ExcoverError" });
  }
});

test("UTF-16 with its mark is read, and an archive is called what it is", async () => {
  assert.equal(await count({ text: Buffer.from("\ufeffa b\na\nb\n", "utf16le"), format: "dlx" }), 1n);
  await assert.rejects(count({ text: latin1("\x1f\x8b\x08"), format: "csv" }), /gzip/);
});

test("an empty cost is not free", async () => {
  const file = { text: "option,cost,a,b\nknown,5,x,\nforgotten,,,x\n", format: "csv" };
  assert.equal((await solve(file)).cost, undefined);
  assert.equal((await solve({ ...file, emptyCost: 2 })).cost, "7");
  const options = [
    { items: ["a"], cost: 5 },
    { items: ["b"], cost: null },
  ];
  assert.equal((await solve({ primary: ["a", "b"], options })).cost, undefined);
});
