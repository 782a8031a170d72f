#!/usr/bin/env python3
"""Runs `excover roster optimize` beside CP-SAT and HiGHS, and prints a Markdown table.

    bench/rosters.py [--limit SECONDS] [--alone] FILE...

The files are in the format of Curtois and Qu's benchmark. `--alone` leaves out the other solvers (`pip install ortools
highspy`). They get the usual compact model, with a 0-1 variable for each person, day and shift, and one for each day
and each weekend that is worked. Every solver has one thread and the same limit. CP-SAT does very differently with its
default search and with its strongest linear relaxation, so it runs with both. The others' times are the CPU time of
solving alone, and excover's is that of the whole process. Each roster of excover's is checked and priced in that model.
"""

import argparse
import importlib
import json
import math
import multiprocessing
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from optimize import Result
from timing import best_of, excover, print_header, print_row

Key = tuple[str | int, ...]
Terms = dict[int, int]
NO_LIMIT = 10**9


@dataclass
class Model:
    """An integer program. Its variables are numbered, and range from 0 to their `highest`."""

    numbers: dict[Key, int] = field(default_factory=dict)
    highest: list[int] = field(default_factory=list)
    costs: defaultdict[int, int] = field(default_factory=partial(defaultdict, int))
    offset: int = 0
    rows: list[tuple[int, Terms, int]] = field(default_factory=list)
    # For each day and shift, the people wanted and the variables that count them.
    cover: dict[tuple[int, str], tuple[int, list[int]]] = field(default_factory=dict)

    def variable(self, *key: str | int, highest: int = 1) -> int:
        self.numbers[key] = len(self.highest)
        self.highest.append(highest)
        return self.numbers[key]

    def shifts(self, person: str, day: int, codes: Iterable[str]) -> list[int]:
        return [self.numbers[key] for code in codes if (key := ("shift", person, day, code)) in self.numbers]

    def at_most(self, variables: Iterable[int], most: int) -> None:
        terms = dict.fromkeys(variables, 1)
        if len(terms) > most:
            self.rows.append((-NO_LIMIT, terms, most))


def sections(file: Path) -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = defaultdict(list)
    section = ""
    for line in map(str.strip, file.read_text().splitlines()):
        if line.startswith("SECTION_"):
            section = line.removeprefix("SECTION_")
        elif line and not line.startswith("#"):
            found[section].append(line.split(","))
    return found


def add_person(model: Model, record: list[str], days: int, shifts: list[list[str]], days_off: set[int]) -> None:
    person = record[0]
    most = {code: int(limit) for code, limit in (part.split("=") for part in record[1].split("|"))}
    most_minutes, least_minutes, longest, shortest, shortest_rest, most_weekends = map(int, record[2:])
    codes = [code for code, _, _ in shifts if most.get(code, days) > 0]
    works = [model.variable("works", person, day) for day in range(days)]
    for day in range(days):
        own = [] if day in days_off else [model.variable("shift", person, day, code) for code in codes]
        model.rows.append((0, dict.fromkeys(own, 1) | {works[day]: -1}, 0))
    minutes: Terms = {}
    for code, length, _ in shifts:
        own = [shift for day in range(days) for shift in model.shifts(person, day, [code])]
        model.at_most(own, most.get(code, days))
        minutes |= dict.fromkeys(own, int(length))
    model.rows.append((least_minutes, minutes, most_minutes))
    # One row serves all shifts that ban the same followers, which is tighter than a row for each pair.
    for banned in sorted({frozenset(followers.split("|")) for _, _, followers in shifts if followers}, key=sorted):
        before = [code for code, _, followers in shifts if banned <= set(followers.split("|"))]
        for day in range(days - 1):
            model.at_most(model.shifts(person, day, before) + model.shifts(person, day + 1, sorted(banned)), 1)
    for day in range(days - longest):
        model.at_most(works[day : day + longest + 1], longest)
    # A run that starts after the first day goes on for its least length, as far as the roster reaches.
    for day in range(1, days):
        for least, sign, bound in [(shortest, 1, 0), (shortest_rest, -1, 1)]:
            for later in range(day + 1, min(day + least, days)):
                model.rows.append((-NO_LIMIT, {works[day - 1]: -sign, works[day]: sign, works[later]: -sign}, bound))
    weekends = [model.variable("weekend", person, saturday) for saturday in range(5, days, 7)]
    for day in range(days):
        if day % 7 >= 5:
            model.rows.append((-NO_LIMIT, {works[day]: 1, weekends[day // 7]: -1}, 0))
    model.at_most(weekends, most_weekends)


def compact_model(file: Path) -> Model:
    found, model = sections(file), Model()
    days, people = int(found["HORIZON"][0][0]), [record[0] for record in found["STAFF"]]
    for record in found["STAFF"]:
        days_off = {int(day) for person, *own in found["DAYS_OFF"] if person == record[0] for day in own}
        add_person(model, record, days, found["SHIFTS"], days_off)
    for section, sign in [("SHIFT_ON_REQUESTS", -1), ("SHIFT_OFF_REQUESTS", 1)]:
        for person, day, code, weight in found[section]:
            model.offset += int(weight) if sign < 0 else 0
            for shift in model.shifts(person, int(day), [code]):
                model.costs[shift] += sign * int(weight)
    for day, code, wanted, under_weight, over_weight in found["COVER"]:
        under = model.variable("under", int(day), code, highest=int(wanted))
        over = model.variable("over", int(day), code, highest=len(people))
        model.costs[under], model.costs[over] = int(under_weight), int(over_weight)
        present = [shift for person in people for shift in model.shifts(person, int(day), [code])]
        model.cover[int(day), code] = int(wanted), present
        model.rows.append((int(wanted), dict.fromkeys(present, 1) | {under: 1, over: -1}, int(wanted)))
    return model


def checked_cost(model: Model, lines: dict[str, list[str]]) -> int | None:
    """The cost of a roster in the model, or None if it breaks a row."""
    values = [0] * len(model.highest)
    for person, line in lines.items():
        for day, code in enumerate(line):
            if code != "off":
                keys: list[Key] = [("shift", person, day, code), ("works", person, day)]
                keys += [("weekend", person, day // 7 * 7 + 5)] if day % 7 >= 5 else []
                for key in keys:
                    values[model.numbers[key]] = 1
    for (day, code), (wanted, present) in model.cover.items():
        extra = sum(values[shift] for shift in present) - wanted
        values[model.numbers["over" if extra > 0 else "under", day, code]] = abs(extra)

    def total(terms: Terms) -> int:
        return sum(factor * values[variable] for variable, factor in terms.items())

    is_valid = all(low <= total(terms) <= high for low, terms, high in model.rows)
    return model.offset + total(model.costs) if is_valid else None


def ours(file: Path, model: Model, limit: float) -> Result:
    flags = ["--format", "curtois", "--json", "--threads", "1", "--time-limit", str(limit)]
    run = best_of([excover(), "roster", "optimize", file, *flags], timeout=limit + 5)
    if run.status == 1:
        return Result(run.cpu, True, math.inf, math.inf)
    if run.status not in (0, 3):
        sys.exit(f"{file}: {run.stderr}")
    answer = json.loads(run.stdout)
    if answer["cost"] is None:
        return Result(run.cpu, False, math.inf, answer["bound"])
    if checked_cost(model, {line["name"]: line["shifts"] for line in answer["roster"]}) != answer["cost"]:
        sys.exit(f"{file}: the roster breaks a rule, or has another cost")
    return Result(run.cpu, answer["status"] == "optimal", answer["cost"], answer["bound"])


def cp_sat(model: Model, limit: float, linearization_level: int) -> Result:
    cp_model = importlib.import_module("ortools.sat.python.cp_model")
    program, solver = cp_model.CpModel(), cp_model.CpSolver()
    variables = [program.new_int_var(0, highest, "") for highest in model.highest]
    for low, terms, high in model.rows:
        program.add_linear_constraint(sum(factor * variables[own] for own, factor in terms.items()), low, high)
    program.minimize(model.offset + sum(cost * variables[own] for own, cost in model.costs.items()))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, limit
    solver.parameters.linearization_level = linearization_level
    start = time.process_time()
    status = solver.solve(program)
    seconds = time.process_time() - start
    if status == cp_model.INFEASIBLE:
        return Result(seconds, True, math.inf, math.inf)
    cost = math.inf if status == cp_model.UNKNOWN else solver.objective_value
    return Result(seconds, status == cp_model.OPTIMAL, cost, solver.best_objective_bound)


def highs(model: Model, limit: float) -> Result:
    highspy = importlib.import_module("highspy")
    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "time_limit": limit, "mip_rel_gap": 0.0}.items():
        solver.setOptionValue(option, value)
    for variable, highest in enumerate(model.highest):
        solver.addCol(model.costs.get(variable, 0), 0, highest, 0, [], [])
        solver.changeColIntegrality(variable, highspy.HighsVarType.kInteger)
    for low, terms, high in model.rows:
        solver.addRow(-math.inf if low == -NO_LIMIT else low, high, len(terms), list(terms), list(terms.values()))
    solver.changeObjectiveOffset(model.offset)
    start = time.process_time()
    solver.run()
    seconds, status, info = time.process_time() - start, solver.getModelStatus(), solver.getInfo()
    if status == highspy.HighsModelStatus.kInfeasible:
        return Result(seconds, True, math.inf, math.inf)
    proved = status == highspy.HighsModelStatus.kOptimal
    return Result(seconds, proved, info.objective_function_value, info.mip_dual_bound)


PEERS: dict[str, Callable[[Model, float], Result]] = {
    "CP-SAT": partial(cp_sat, linearization_level=1),
    "CP-SAT, full LP": partial(cp_sat, linearization_level=2),
    "HiGHS": highs,
}


def shown(result: Result) -> str:
    if not result.proved:
        return str(result).replace("at inf", "with no roster")
    return f"{'impossible' if math.isinf(result.cost) else round(result.cost)} in {result.seconds:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--limit", type=float, default=60.0, metavar="SECONDS")
    parser.add_argument("--alone", action="store_true")
    arguments = parser.parse_args()
    peers = {} if arguments.alone else PEERS
    print_header("File", "excover", *peers)
    for file in arguments.files:
        model = compact_model(file)
        results = [ours(file, model, arguments.limit)]
        for peer in peers.values():
            # OR-Tools has its own copy of HiGHS, so the two can't be loaded into one process.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                results.append(process.submit(peer, model, arguments.limit).result())
        if max(result.bound for result in results) > min(result.cost for result in results) + 1e-3:
            sys.exit(f"{file}: they disagree: {results!r}")
        print_row(file.stem, *map(shown, results))


if __name__ == "__main__":
    main()
