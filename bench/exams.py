#!/usr/bin/env python3
"""Times `excover timetable optimize` for the fewest slots beside CP-SAT and CaDiCaL, and prints a Markdown table.

    bench/exams.py [--limit SECONDS] [--generated] [--alone] [FILE.stu...]

`--generated` adds universities from fixed seeds, with seats, with rooms, and with a clique that is not tight. `--alone`
leaves out the other solvers (`pip install ortools python-sat`).

Every solver has one thread. The other two get a model with a variable for each exam, slot and room, and for free a
greedy timetable and a greedy clique, whose exams are fixed to the first slots. CP-SAT minimises the slots. CaDiCaL is
asked for one slot less until it finds none, and is given no seats or rooms. Their times are the CPU time of solving
alone, and excover's is that of the whole process. Each timetable of excover's is checked here.
"""

import argparse
import importlib
import json
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from timing import best_of, excover, print_header, print_row


@dataclass
class University:
    """The exams of each student, and the seats of each room. One room is a limit on the seats of a slot."""

    name: str
    students: list[list[int]]
    rooms: list[int] = field(default_factory=list)

    @cached_property
    def sizes(self) -> Counter[int]:
        return Counter(exam for exams in self.students for exam in exams)

    @cached_property
    def clashes(self) -> dict[int, set[int]]:
        clashes: dict[int, set[int]] = {exam: set() for exam in self.sizes}
        for exams in self.students:
            for exam in exams:
                clashes[exam].update(other for other in exams if other != exam)
        return clashes

    @cached_property
    def groups(self) -> set[frozenset[int]]:
        """Sets of exams that need a slot each."""
        return {frozenset(exams) for exams in self.students if len(exams) > 1}

    @cached_property
    def clique(self) -> list[int]:
        """The largest of the greedy cliques that start at each exam."""
        best: list[int] = []
        for start, candidates in self.clashes.items():
            clique = [start]
            while candidates:
                clique.append(max(candidates, key=lambda exam: len(self.clashes[exam])))
                candidates = candidates & self.clashes[clique[-1]]
            best = max(best, clique, key=len)
        return best

    @cached_property
    def greedy_slots(self) -> int:
        """The slots of a first fit, with the exams that have the most clashes first."""
        slots: list[tuple[set[int], list[int]]] = []
        for exam in sorted(self.sizes, key=lambda exam: -len(self.clashes[exam])):
            empty = (set[int](), list(self.rooms or [sys.maxsize]))
            fits = (slot for slot in slots if not slot[0] & self.clashes[exam] and max(slot[1]) >= self.sizes[exam])
            held, free = next(fits, empty)
            if not held:
                slots.append(empty)
            held.add(exam)
            free[free.index(min(seats for seats in free if seats >= self.sizes[exam]))] -= self.sizes[exam]
        return len(slots)


@dataclass(frozen=True)
class Result:
    seconds: float
    slots: int
    bound: int

    def __str__(self) -> str:
        return (
            f"{self.slots} in {self.seconds:.3f} s" if self.slots == self.bound else f"{self.slots}, bound {self.bound}"
        )


def faculties(seed: int, exams: int, students: int) -> list[list[int]]:
    """Each student takes a few exams near each other in a ring, and now and then any other."""
    rng = random.Random(seed)
    weights = [rng.lognormvariate(0, 0.8) for _ in range(exams)]
    enrolments = []
    for _ in range(students):
        first = rng.randrange(exams)
        near = [(first + step) % exams for step in range(16)]
        chosen = rng.choices(near, [weights[exam] for exam in near], k=rng.randint(2, 6))
        enrolments.append(sorted({*chosen, *rng.choices(range(exams), weights, k=rng.random() < 0.3)}))
    return enrolments


def generated() -> Iterator[University]:
    for seed, (exams, students) in enumerate([(100, 1500), (300, 6000), (1000, 20_000)]):
        enrolments = faculties(seed, exams, students)
        plain = University(f"{exams} exams", enrolments)
        largest, total = max(plain.sizes.values()), plain.sizes.total()
        seats = max(largest, total // plain.greedy_slots)
        yield plain
        yield University(f"{exams} exams, seats", enrolments, [seats])
        yield University(f"{exams} exams, rooms", enrolments, [largest, *(seats // part for part in (3, 4, 8, 12))])
    for exams, share in [(50, 0.5), (70, 0.5), (150, 0.1)]:
        rng = random.Random(exams)
        pairs = [[first, second] for first in range(exams) for second in range(first) if rng.random() < share]
        yield University(f"{exams} exams, {share:.0%} of pairs at random", pairs)


def check(university: University, answer: dict[str, Any]) -> None:
    slots = {int(exam): slot for exam, slot in answer["slots"].items()}
    loads: Counter[tuple[int, int]] = Counter()
    for exam, size in university.sizes.items():
        loads[slots[exam], int(answer.get("rooms", {}).get(str(exam), 0))] += size
    has_clash = any(len({slots[exam] for exam in exams}) < len(exams) for exams in university.groups)
    is_full = university.rooms and any(load > university.rooms[room] for (_, room), load in loads.items())
    if has_clash or is_full or max(slots.values()) != answer["cost"]:
        sys.exit(f"{university.name}: the timetable is wrong")


def ours(university: University, limit: float) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        file, rooms = Path(folder) / "exams.stu", Path(folder) / "rooms.csv"
        file.write_text("".join(" ".join(map(str, exams)) + "\n" for exams in university.students))
        rooms.write_text("Room,Seats\n" + "".join(f"{room},{seats}\n" for room, seats in enumerate(university.rooms)))
        flags = [
            "--json",
            "--threads",
            "1",
            "--time-limit",
            str(limit),
            *["--rooms", str(rooms)] * bool(university.rooms),
        ]
        run = best_of([excover(), "timetable", "optimize", file, *flags], timeout=limit + 5)
    if run.status not in (0, 3):
        sys.exit(f"{university.name}: {run.stderr}")
    answer = json.loads(run.stdout)
    check(university, answer)
    return Result(run.cpu, answer["cost"], answer["bound"])


def cp_sat(university: University, limit: float) -> Result:
    cp_model = importlib.import_module("ortools.sat.python.cp_model")
    model, slots, sizes = cp_model.CpModel(), range(university.greedy_slots), university.sizes
    is_used = [model.new_bool_var("") for _ in slots]
    is_in = {(exam, slot): model.new_bool_var("") for exam in sizes for slot in slots}
    for exam in sizes:
        model.add_exactly_one(is_in[exam, slot] for slot in slots)
    for slot, exam in enumerate(university.clique):
        model.add(is_in[exam, slot] == 1)
    for slot in slots:
        model.add_implication(is_used[slot], is_used[max(slot - 1, 0)])
        for exam in sizes:
            model.add_implication(is_in[exam, slot], is_used[slot])
        for exams in university.groups:
            model.add_at_most_one(is_in[exam, slot] for exam in exams)
        rooms = [{exam: model.new_bool_var("") for exam in sizes if sizes[exam] <= seats} for seats in university.rooms]
        for room, seats in zip(rooms, university.rooms, strict=True):
            model.add(sum(sizes[exam] * is_there for exam, is_there in room.items()) <= seats * is_used[slot])
        for exam in sizes if rooms else ():
            model.add(sum(room[exam] for room in rooms if exam in room) == is_in[exam, slot])
    model.minimize(sum(is_used))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = limit
    start = time.process_time()
    has_solution = solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    best = round(solver.objective_value) if has_solution else len(slots)
    return Result(time.process_time() - start, best, max(round(solver.best_objective_bound), len(university.clique)))


def descend(university: University, results: Connection) -> None:
    """Sends a result once CaDiCaL has the formula, and then each time that it gains."""
    solvers = importlib.import_module("pysat.solvers")
    most, bound = university.greedy_slots, len(university.clique)
    first = {exam: 1 + most * number for number, exam in enumerate(university.sizes)}
    solver = solvers.Cadical195()
    for exam, others in university.clashes.items():
        solver.add_clause([first[exam] + slot for slot in range(most)])
        for other in (other for other in others if other < exam):
            for slot in range(most):
                solver.add_clause([-first[exam] - slot, -first[other] - slot])
    for slot, exam in enumerate(university.clique):
        solver.add_clause([first[exam] + slot])
    start = time.process_time()
    results.send(Result(0, most, bound))
    while most > bound:
        for variable in first.values():
            solver.add_clause([-variable - (most - 1)])
        most, bound = (most - 1, bound) if solver.solve() else (most, most)
        results.send(Result(time.process_time() - start, most, bound))


def cadical(university: University, limit: float) -> Result:
    """It can't be interrupted, so it runs in a process of its own."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=descend, args=(university, sender))
    process.start()
    sender.close()
    result: Result = receiver.recv()
    deadline = time.monotonic() + limit
    while result.slots > result.bound and receiver.poll(max(0, deadline - time.monotonic())):
        result = receiver.recv()
    process.kill()
    process.join()
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE.stu")
    parser.add_argument("--limit", type=float, default=10.0, metavar="SECONDS")
    parser.add_argument("--generated", action="store_true")
    parser.add_argument("--alone", action="store_true")
    arguments = parser.parse_args()
    if not arguments.files and not arguments.generated:
        parser.error("give files, or --generated")
    universities = [
        University(file.stem, [sorted(set(map(int, line.split()))) for line in file.read_text().splitlines()])
        for file in arguments.files
    ]
    print_header("University", "excover", "CP-SAT", "CaDiCaL")
    for university in [*universities, *(generated() if arguments.generated else [])]:
        solvers = [ours, None, None] if arguments.alone else [ours, cp_sat, None if university.rooms else cadical]
        results = [solver(university, arguments.limit) if solver else None for solver in solvers]
        if max(result.bound for result in results if result) > min(result.slots for result in results if result):
            sys.exit(f"{university.name}: they disagree: {results}")
        print_row(university.name, *(result or "" for result in results))


if __name__ == "__main__":
    main()
