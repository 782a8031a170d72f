#!/usr/bin/env python3
"""Sets search against learning, on first solutions and on impossible problems, and prints a Markdown table.

    bench/sat.py [--limit SECONDS] [FILE...]

It times `excover solve` on one thread, for the files given or else for problems that it makes from fixed seeds.
Every solution goes through `excover verify`, and all ways must agree on whether there is one.
"""

import argparse
import itertools
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from timing import best_of, excover, print_header, print_row

WAYS = {
    "Search": ["--method", "search"],
    "Learning": ["--method", "learning"],
    "CaDiCaL": ["--engine", "sat"],
    "Default": [],
}


def dlx(primary: Iterable[str], options: Iterable[Iterable[str]]) -> str:
    """A problem whose secondary items are all those that are not primary."""
    header, lines = list(primary), [list(option) for option in options]
    used = {word.split(":")[0] for line in lines for word in line}
    secondary = sorted(used - {item.split("|")[-1] for item in header})
    return "\n".join(" ".join(line) for line in [[*header, "|", *secondary], *lines]) + "\n"


def exported(*puzzle: str) -> str:
    command = [excover(), puzzle[0], "export", *puzzle[1:]]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def latin_square(order: int, holes: float) -> str:
    """A shuffled cyclic square with a share of its cells to be filled in again."""
    rng = random.Random(1)
    symbols = rng.sample(range(order), order)
    cells = [cell for cell in itertools.product(range(order), repeat=2) if rng.random() < holes]

    def items(row: int, column: int, symbol: int) -> list[str]:
        return [f"p{row},{column}", f"r{row},{symbol}", f"c{column},{symbol}"]

    missing = {item for row, column in cells for item in items(row, column, symbols[(row + column) % order])}
    options = (items(row, column, symbol) for row, column in cells for symbol in range(order))
    return dlx(sorted(missing), filter(missing.issuperset, options))


def timetable(exams: int, slots: int, clashes: int) -> str:
    """Exams in slots, where random pairs of exams share a student."""
    pairs = random.Random(1).sample(list(itertools.combinations(range(exams), 2)), clashes)
    options = (
        [f"e{exam}", *(f"s{a},{b},{slot}" for a, b in pairs if exam in (a, b))]
        for exam in range(exams)
        for slot in range(slots)
    )
    return dlx((f"e{exam}" for exam in range(exams)), options)


def circuit(bits: int, product: int) -> str:
    """Two factors of `bits` bits: each cell of a multiplier is an item, and each wire an item with two colours."""
    cells = list(itertools.product(range(bits), repeat=2))
    known = {f"s{row},{row}": product >> row & 1 for row in range(bits)}
    known |= {f"s{bits - 1},{place}": product >> place & 1 for place in range(bits, 2 * bits)}
    known |= {f"s-1,{place}": 0 for place in range(bits)} | {f"c{row},0": 0 for row in range(bits)}
    options = []
    for (row, column), (a, b, before, carry) in itertools.product(cells, itertools.product((0, 1), repeat=4)):
        total, place = a * b + before + carry, row + column
        out = f"c{row},{column + 1}" if column + 1 < bits else f"s{row},{place + 1}"
        wires = {f"a{row}": a, f"b{column}": b, f"s{row - 1},{place}": before, f"c{row},{column}": carry}
        wires |= {f"s{row},{place}": total % 2, out: total // 2}
        if all(known.get(wire, value) == value for wire, value in wires.items()):
            options.append([f"g{row},{column}", *(f"{wire}:{value}" for wire, value in wires.items())])
    return dlx((f"g{row},{column}" for row, column in cells), options)


def clauses(variables: int, count: int) -> str:
    """Random 3-SAT: each clause is an item, with an option for each of the seven ways to satisfy it."""
    rng, options = random.Random(1), []
    for clause in range(count):
        own, forbidden = rng.sample(range(variables), 3), rng.randrange(8)
        for values in range(8):
            if values != forbidden:
                options.append([f"c{clause}", *(f"v{name}:{values >> at & 1}" for at, name in enumerate(own))])
    return dlx((f"c{clause}" for clause in range(count)), options)


def endless_order(jobs: int) -> str:
    """Jobs to be put in an order in which each follows some other. A pair's colour says which of them is first."""

    def before(first: int, second: int) -> str:
        return f"o{min(first, second)},{max(first, second)}:{first}"

    options = [[f"j{job}", before(other, job)] for job, other in itertools.permutations(range(jobs), 2)]
    for order in itertools.permutations(range(jobs), 3):
        triple = "t{},{},{}".format(*sorted(order))
        options.append([triple, *itertools.starmap(before, itertools.combinations(order, 2))])
    return dlx(dict.fromkeys(option[0] for option in options), options)


def short_staffed(people: int) -> str:
    shifts = [f"s{shift}" for shift in range(people + 1)]
    return dlx(shifts, ([shift, f"p{person}"] for shift in shifts for person in range(people)))


PROBLEMS: dict[str, Callable[[], str]] = {
    "pentominoes on a chessboard": lambda: exported("pack", "--preset", "scott"),
    "Langford pairs, 32": lambda: exported("langford", "32"),
    "100 queens": lambda: exported("queens", "100"),
    "Latin square of order 36, 40% to fill in": lambda: latin_square(36, 0.4),
    "150 exams in 5 slots, 930 clashes": lambda: timetable(150, 5, 930),
    "factors of a 36-bit number": lambda: circuit(18, 200_003 * 240_007),
    "Langford pairs, 13": lambda: exported("langford", "13"),
    "12 shifts for 11 people": lambda: short_staffed(11),
    "41 shifts for 40 people": lambda: short_staffed(40),
    "150 exams in 4 slots, 700 clashes": lambda: timetable(150, 4, 700),
    "770 random clauses of 175 variables": lambda: clauses(175, 770),
    "13 jobs that each follow another": lambda: endless_order(13),
    "factors of a 31-bit prime": lambda: circuit(17, 2**31 - 1),
}


def compare(name: str, file: Path, limit: float) -> None:
    cells, statuses = [], set()
    for flags in WAYS.values():
        run = best_of([excover(), "solve", file, "--threads", "1", "--time-limit", str(limit), *flags])
        if run.status == 0:
            verify = [excover(), "verify", str(file), "-"]
            subprocess.run(verify, input=run.stdout, text=True, capture_output=True, check=True)
        elif run.status not in (1, 3):
            sys.exit(f"{name}: {run.stderr}")
        statuses.add(run.status)
        cells.append(f"over {limit:g} s" if run.status == 3 else f"{run.cpu:.3f} s")
    if statuses >= {0, 1}:
        sys.exit(f"{name}: they disagree")
    print_row(name, "yes" if 0 in statuses else "no" if 1 in statuses else "unknown", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--limit", type=float, default=5.0, metavar="SECONDS")
    arguments = parser.parse_args()
    print_header("Problem", "Solvable", *WAYS)
    for file in arguments.files:
        compare(file.stem, file, arguments.limit)
    if not arguments.files:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "problem.dlx"
            for name, make in PROBLEMS.items():
                file.write_text(make())
                compare(name, file, arguments.limit)


if __name__ == "__main__":
    main()
