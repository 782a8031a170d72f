import assert from "node:assert/strict";
import { test } from "node:test";

import { count, explain, inspect, matrix, optimize, readSheet, sheetNames, solve, tableColumns } from "excover";

import { endlessCover, example, randomNumbers, range, workbook } from "./problems.js";

const csv = (text, more) => ({ text, format: "csv", ...more });
const LIST = "Person,Day,Hours,Cost\nIda,Mon,8,3\nIda,Tue,6,1\nOla,Mon,8,2\nOla,Tue,8,5\n";
const cost = async (problem, options) => (await optimize(problem, options)).cost;

test("the best solution comes with its cost, its bound and no gap", async () => {
  const roster = await optimize(csv(example("roster-excel.csv")));
  assert.deepEqual([roster.status, roster.cost, roster.bound, roster.gap], ["optimal", "18.7", "18.7", 0]);
  assert.equal(roster.solution.cost, "18.7");
  const pair = "a b\na |1.5\nb |2\na b |4";
  assert.deepEqual((await optimize(pair)).solution, { options: [0, 1], labels: ["a", "b"], cost: "3.5" });
  assert.equal(await cost(pair, { objective: "greatest" }), "4");
  assert.equal(await cost(pair, { objective: "fewest" }), "1");
  assert.equal(await cost(pair, { ban: [0] }), "4");
  const none = { status: "infeasible", cost: null, bound: null, gap: null, solution: null };
  assert.deepEqual(await optimize(pair, { ban: [0, 2] }), none);
  await assert.rejects(optimize(pair, { objective: "best" }), /`objective`.*least/);
  const unknown = { primary: ["a"], options: [{ items: ["a"], cost: null }] };
  await assert.rejects(optimize(unknown), /options\[0\].*emptyCost/);
});

test("counts and optima with amounts, repeats and soft bounds are those of brute force", async () => {
  const below = randomNumbers(3);
  let solvable = 0;
  for (let round = 0; round < 60; round++) {
    const soft = () => [{}, { under: 4 }, { over: 3 }][below(3)];
    const primary = ["a", "b"].map((name) => ({ name, min: 2 + below(3), max: 4 + below(2), ...soft() }));
    const option = () => ({
      amounts: { [primary[below(2)].name]: 1 + below(3) },
      repeats: 1 + below(3),
      cost: below(9),
    });
    const options = range(4).map(option);
    const choices = options.reduce(
      (all, { repeats }) => all.flatMap((own) => range(repeats + 1).map((n) => [...own, n])),
      [[]],
    );
    const costs = choices.flatMap((times) => {
      const sum = (value) => options.reduce((total, own, index) => total + times[index] * value(own), 0);
      const prices = primary.map(({ name, min, max, under = Infinity, over = Infinity }) => {
        const covered = sum(({ amounts }) => amounts[name] ?? 0);
        return covered < min ? under * (min - covered) : covered > max ? over * (covered - max) : 0;
      });
      return [sum((own) => own.cost) + prices[0] + prices[1]].filter(Number.isFinite);
    });
    solvable += Number(costs.length > 0);
    assert.equal(await count({ primary, options }), BigInt(costs.length));
    assert.equal(await cost({ primary, options }), costs.length > 0 ? String(Math.min(...costs)) : null);
  }
  assert.ok(solvable > 30 && solvable < 60, `${solvable} had a solution`);
});

test("a solution lists an option as often as it is taken", async () => {
  const data = { primary: [{ name: "seats", min: 6 }], options: [{ amounts: { seats: 2 }, repeats: Infinity }] };
  for (const problem of [data, "6|seats\nseats:2 |*"]) {
    assert.deepEqual((await solve(problem)).options, [0, 0, 0]);
    const [{ amounts, repeats }] = (await matrix(problem)).options;
    assert.deepEqual([amounts, repeats], [[2], 3]);
  }
});

test("an aborted optimisation keeps its best solution, with a bound below it", async () => {
  const [problem, controller, seen] = [endlessCover(), new AbortController(), []];
  const onProgress = ({ best }) => best.gap !== null && seen.push(best) === 3 && controller.abort();
  const best = await optimize(problem, { signal: controller.signal, onProgress });
  assert.deepEqual([best.status, best], ["stopped", seen[2]]);
  assert.ok(Number(best.bound) < Number(best.cost) && Number(best.cost) <= Number(seen[0].cost));
  const taken = best.solution.options.map((option) => problem.options[option]);
  assert.equal(String(taken.reduce((sum, { cost }) => sum + cost, 0)), best.cost);
  assert.equal(new Set(taken.flatMap(({ items }) => items)).size, problem.primary.length);
  assert.equal((await optimize(problem, { signal: AbortSignal.abort() })).status, "stopped");
});

test("the reason why there is no solution has the problem's own names", async () => {
  const text = String(example("short-staffed.dlx"));
  const { message, items, contested, minimal, argument } = await explain(text);
  assert.equal(message, "mon, tue and wed can't all be covered: each needs ann or bob");
  assert.deepEqual([items, contested, minimal], [["mon", "tue", "wed"], ["ann", "bob"], true]);
  assert.match(argument.message, /3 times/);
  assert.equal(await explain("a\na"), null);
  assert.deepEqual((await explain("a\na", { ban: [0] })).items, ["a"]);
});

test("an explanation that runs out of time says so", async () => {
  const cover = endlessCover();
  const primary = range(400).map(String);
  await assert.rejects(explain({ ...cover, primary }, { seconds: 0 }), /time ran out/);
});

test("a list is read by rules, as data or as the command's text", async () => {
  await assert.rejects(inspect(csv(LIST)), /`each: \["Person=1", "Day=1"\]`/);
  const { headings, list } = await tableColumns(csv(LIST));
  assert.deepEqual([headings.join(), list.each], ["Person,Day,Hours,Cost", ["Person", "Day"]]);
  const best = (...each) => cost(csv(LIST, { each }));
  assert.equal(await best("Person=1", { column: "Day" }), "3");
  assert.equal(await best({ column: "Day", min: 2 }, { column: "Person", sum: "Hours", max: 14 }), null);
  assert.equal(await best({ column: "Day", min: 2, under: 10 }, { column: "Person", sum: "Hours", max: 14 }), "16");
  assert.equal(await best({ column: ["Person", "Day"], max: 1 }, { min: 3 }), "6");
  assert.equal(await cost(csv(LIST, { each: ["Day"], cost: "Hours" })), "14");
  const routes = 'Route,Cost,Stops\nr1,5,"a, b"\nr2,4,"c, d"\nr3,3,"a, d"\nr4,7,"b, c"';
  assert.equal(await cost(csv(routes, { each: ["Stops"], split: ["Stops"] })), "9");
  await assert.rejects(best("Day", { column: "Person", min: 3, max: 2 }), /`each\[1\]`.*exceeds/);
  await assert.rejects(best({ column: "Day", most: 2 }), /`most` is no setting/);
  await assert.rejects(inspect({ text: "a\na", format: "dlx", each: ["a"] }), /only for tables/);
});

test("an error in a table of bounds says which table it is in", async () => {
  const problem = csv(LIST, { bounds: [csv("Day,min\nMon,1\nTue,1"), csv("Person,max\nIda,1\nOla,some")] });
  await assert.rejects(inspect(problem), ({ remark }) => remark.bounds === 1 && remark.line === 3);
});

test("a solution's table has the list's own rows, and no cell is a formula", async () => {
  const problem = csv("Person,Day\n=Zoë,Mon", { each: [{ column: "Day", min: 2, under: 10 }] });
  const { cost, misses, table } = (await optimize(problem, { table: true })).solution;
  assert.deepEqual([cost, misses], ["10", ["Mon has 1 and needs 2: 1 too few, at a price of 10"]]);
  assert.deepEqual(table.rows, [
    ["option", "Person", "Day"],
    ["1", "=Zoë", "Mon"],
  ]);
  assert.equal(table.csv, `\ufeff"solution","option","Person","Day"\n1,1,"'=Zoë","Mon"\n`);
  assert.equal(table.tsv, `"option"\t"Person"\t"Day"\n1\t"'=Zoë"\t"Mon"\n`);
});

for (const format of ["xlsx", "ods"]) {
  test(`the sheets of an .${format} file are problems and tables of bounds`, async () => {
    const text = workbook(format);
    assert.deepEqual(await sheetNames(text), ["Shifts", "People"]);
    await assert.rejects(inspect({ text, format }), /several sheets.*`sheet: "Shifts"`/);
    const list = { text, format, sheet: "Shifts", each: ["Day"] };
    assert.equal(await cost(list), "3.125");
    assert.equal(await cost({ ...list, bounds: [await readSheet(text, "People")] }), "4.125");
    await assert.rejects(sheetNames(text.subarray(0, 700)), { name: "ExcoverError", message: /workbook/ });
  });
}
