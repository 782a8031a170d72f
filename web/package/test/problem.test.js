import assert from "node:assert/strict";
import { test } from "node:test";

import { count, ExcoverError, inspect, matrix, refute, solutions, solve, trace } from "excover";

import { example, range } from "./problems.js";

const TOY = String(example("toy.dlx"));

async function collect(iterator) {
  const all = [];
  for await (const value of iterator) all.push(value);
  return all;
}

function queens(n) {
  return {
    primary: range(n).flatMap((i) => [`r${i}`, `c${i}`]),
    secondary: range(2 * n).flatMap((i) => [`a${i}`, `b${i}`]),
    options: range(n).flatMap((r) => range(n).map((c) => [`r${r}`, `c${c}`, `a${r + c}`, `b${r - c + n}`])),
  };
}

test("a problem is text, data or a file", async () => {
  assert.deepEqual(await solve(TOY), { options: [0, 3, 4], labels: ["c e", "a d f", "b g"] });
  assert.equal(await count(queens(8)), 92n);
  assert.equal(await solve(queens(3)), null);
  assert.equal(await count({ text: example("problem.json"), format: "json" }), 2n);
  assert.ok((await solve({ text: example("roster.csv"), format: "csv" })).cost);
});

test("counts are exact past 2^64", async () => {
  const problem = { primary: range(50), options: range(150).map((option) => [option % 50]) };
  assert.equal(await count(problem), 3n ** 50n);
});

test("counts and listings agree with brute force on random problems", async () => {
  let state = 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  for (let round = 0; round < 200; round++) {
    const primary = range(1 + below(5)).map((name) => ({ name, min: below(2), max: 1 + below(2) }));
    const options = range(below(11)).map(() => ({
      items: [...new Set(range(1 + below(3)).map(() => below(primary.length)))],
      colors: below(2) ? { x: below(2) } : {},
    }));
    const expected = range(2 ** options.length)
      .map((set) => range(options.length).filter((option) => (set >> option) & 1))
      .filter((set) => new Set(set.flatMap((option) => Object.values(options[option].colors))).size < 2)
      .filter((set) =>
        primary.every(({ name, min, max }) => {
          const uses = set.filter((option) => options[option].items.includes(name)).length;
          return min <= uses && uses <= max;
        }),
      );
    const problem = { primary, secondary: ["x"], options };
    assert.equal(await count(problem), BigInt(expected.length));
    assert.deepEqual((await collect(solutions(problem))).map(({ options }) => options).sort(), expected.sort());
  }
});

test("options can be taken and banned", async () => {
  assert.equal(await count(queens(8), { take: [0] }), 4n);
  assert.equal(await count(queens(8), { ban: [0] }), 88n);
  await assert.rejects(count(TOY, { take: [6] }), /no option 6/);
  await assert.rejects(count(TOY, { take: [0.5] }), /whole number/);
});

test("solutions are lazy, and two listings don't disturb each other", async () => {
  const [one, other] = [solutions(queens(24)), solutions(queens(24))];
  const first = await one.next();
  const second = await one.next();
  assert.notDeepEqual(first, second);
  assert.deepEqual([await other.next(), await other.next()], [first, second]);
  await Promise.all([one.return(), other.return()]);
});

test("a long search reports progress, lets timers run and can be aborted", async () => {
  await assert.rejects(count(queens(24), { signal: AbortSignal.timeout(50) }), { name: "TimeoutError" });
  const controller = new AbortController();
  const onProgress = ({ nodes }) => nodes > 0 && controller.abort();
  await assert.rejects(count(queens(24), { signal: controller.signal, onProgress }), { name: "AbortError" });
  assert.equal(await count(TOY), 1n);
});

test("errors and warnings give their place", async () => {
  await assert.rejects(count("a b\na\na c"), (error) => {
    assert.ok(error instanceof ExcoverError);
    assert.deepEqual([error.remark.line, error.remark.column], [3, 3]);
    return true;
  });
  await assert.rejects(count({ primary: ["a"], options: [["a"], ["b"]] }), /: options\[1\]: /);
  await assert.rejects(count({ primary: ["a"] }), /`primary` and `options`/);
  await assert.rejects(count({ text: "a", format: "xls" }), /`format` is one of/);
  const { warnings, starved } = await inspect("a b | x\na\nx");
  assert.deepEqual([warnings[0].line, starved], [3, ["b"]]);
});

test("data that JSON would garble means what it says, or is refused", async () => {
  assert.equal(await count({ primary: [0, 1], options: [new Set([0]), Uint8Array.of(1)] }), 1n);
  const colored = (item, color) => ({ items: [item], colors: new Map([["x", color]]) });
  assert.equal(await count({ primary: [0, 1], secondary: ["x"], options: [colored(0, 1), colored(1, 2)] }), 0n);
  assert.equal((await solve({ primary: [0], options: [{ items: [0], cost: 5n }] })).cost, "5");
  assert.equal(await count({ primary: [{ name: 0, min: 1, max: Infinity }], options: [[0], [0]] }), 3n);
  assert.equal(await count({ text: new TextEncoder().encode(TOY).buffer, format: "dlx" }), 1n);
  for (const [reason, ...input] of [
    [/NaN/, { primary: [{ name: 0, max: NaN }], options: [[0]] }],
    [/Infinity/, { primary: [0], options: [{ items: [0], cost: Infinity }] }],
    [/a problem is/, null],
    [/list of numbers/, TOY, { take: 0 }],
    [/`bann` is no setting/, TOY, { bann: [0] }],
  ]) {
    await assert.rejects(count(...input), { name: "ExcoverError", message: reason });
  }
});

test("a trace relinks all that it unlinks", async () => {
  const steps = await collect(trace(TOY));
  const of = (kind) => steps.filter((step) => step.kind === kind).length;
  assert.deepEqual(steps[0], { kind: "choose", item: 0, count: 2 });
  assert.deepEqual([of("solution"), of("deadEnd"), of("unlink")], [1, 1, of("relink")]);
  assert.deepEqual((await matrix(TOY)).options[0], { label: "c e", items: [2, 4], colors: [null, null] });
});

test("an argument names the items and the modulus", async () => {
  const pairs = "a b c\na b\nb c\na c\nc";
  assert.equal(await refute(pairs), null);
  const { modulus, weights, message } = await refute(pairs, { ban: [3] });
  assert.deepEqual([modulus, Object.fromEntries(weights)], [2, { a: 1, b: 1, c: 1 }]);
  assert.match(message, /an even number of a, b and c/);
});
