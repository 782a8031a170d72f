import assert from "node:assert/strict";
import { test } from "node:test";

import { count, solutions, solve, symmetries } from "excover";

const range = (length) => Array.from({ length }, (_, index) => index);
const pair = (a, b) => `(${Math.min(a, b)}, ${Math.max(a, b)})`;

function tripleSystems(points) {
  const pairs = range(points).flatMap((b) => range(b).map((a) => [a, b]));
  return {
    primary: pairs.map(([a, b]) => pair(a, b)),
    options: pairs.flatMap(([b, c]) => range(b).map((a) => [pair(a, b), pair(a, c), pair(b, c)])),
  };
}

test("triple systems are counted and classified", async () => {
  const group = await symmetries(tripleSystems(13));
  assert.deepEqual([group.order, group.itemOrbits[0].length, group.optionOrbits[0].length], [6227020800n, 78, 286]);
  assert.equal(await count(tripleSystems(15)), 60281712691200n);
  for (const given of [{}, { group: group.generators }]) {
    const stabilizers = [];
    for await (const { stabilizer } of solutions(tripleSystems(13), { distinct: true, ...given })) {
      stabilizers.push(stabilizer);
    }
    assert.deepEqual(new Set(stabilizers), new Set([6n, 39n]));
    assert.equal(await count(tripleSystems(13), { distinct: true, ...given }), 2n);
  }
});

test("a group is cycles of names, or text", async () => {
  const turn = range(6).map((gap) => range(13).map((a) => pair(a, (a + gap + 1) % 13)));
  assert.equal(await count(tripleSystems(13), { group: [turn], invariant: true }), 4n);
  const ring = "a b c d\na b\nb c\nc d\nd a";
  assert.equal((await symmetries(ring, { group: "(a b c d)" })).order, 4n);
  assert.equal((await symmetries(ring, { take: [0] })).order, 2n);
  assert.equal(await count(ring, { group: [], distinct: true }), 2n);
  assert.equal(await solve(ring, { group: "(a b c d)", invariant: true }), null);
});

test("a bad group is refused with the reason", async () => {
  const path = "a b c\na b\nb c";
  await assert.rejects(count(path, { group: "(a b)" }), /`group`.*generator 1 is no symmetry/s);
  await assert.rejects(count(path, { group: [[["a", "z"]]] }), /there is no item `z`/);
  await assert.rejects(count(path, { group: [["a", "c"]] }), /a cycle is a list/);
  await assert.rejects(count(path, { group: "(a c)", take: [0] }), /not taken or banned alike/);
  await assert.rejects(count(path, { distinct: true, invariant: true }), /don't go together/);
  await assert.rejects(symmetries(path, { distinct: true }), /`distinct` is no setting/);
});

test("a signal ends a count of classes", async () => {
  const signal = AbortSignal.timeout(100);
  await assert.rejects(count(tripleSystems(19), { distinct: true, signal }), { name: "TimeoutError" });
});
