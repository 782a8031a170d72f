#!/usr/bin/env python3
"""Times `excover cut optimize` beside HiGHS and CP-SAT, checks that they agree, and prints a Markdown table.

    bench/cutting.py [--limit SECONDS] [--generated] [FILE...]

Each file is one of BPPLIB. HiGHS and CP-SAT (`pip install highspy ortools`) get the arc flow model, in which a bar is a
path from 0 to its length and pieces come widest first. They keep their defaults but for one thread and the limit. Their
times are the CPU time of solving alone, and excover's is that of the whole process. A stopped run counts as the limit.

`--generated` adds orders of several kinds, from a fixed seed.
"""

import argparse
import importlib
import json
import math
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from optimize import Result, highs_once
from timing import best_of, excover, geometric_mean, print_header, print_row

# For each kind of order: the stock, the number of widths, their range, and the range of their quantities.
GENERATED = {
    "paper-rolls": (560, 13, (138, 220), (20, 120)),
    "few-widths-many-pieces": (5600, 12, (200, 2400), (500, 9000)),
    "bars-in-mm": (6000, 60, (200, 2800), (1, 40)),
    "one-of-each": (1000, 500, (100, 700), (1, 1)),
}
# A row of the model: its terms as arc and coefficient, and the least that they add up to.
Row = tuple[list[tuple[int, int]], int]


def generated(folder: Path) -> Iterator[Path]:
    for name, (length, count, widths, quantities) in GENERATED.items():
        rng, file = random.Random(0), folder / f"{name}.txt"
        lines = (f"{rng.randint(*widths)} {rng.randint(*quantities)}" for _ in range(count))
        file.write_text("\n".join([str(count), str(length), *lines, ""]))
        yield file


def arc_flow(file: Path) -> tuple[list[int], list[int], list[Row]]:
    """The upper bound of each arc, the arcs that start a bar, and the rows."""
    _, (length,), *lines = ([int(word) for word in line.split()] for line in file.read_text().strip().splitlines())
    demands: Counter[int] = Counter()
    for width, *quantity in lines:
        demands[width] += quantity[0] if quantity else 1
    arcs: list[tuple[int, int]] = []
    reached = {0}
    for width in sorted(demands, reverse=True):
        copies = range(min(demands[width], length // width))
        tails = {tail + width * copy for tail in reached for copy in copies if tail + width * (copy + 1) <= length}
        arcs += [(tail, width) for tail in sorted(tails)]
        reached |= {tail + width for tail in tails}
    covers: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    flows: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for arc, (tail, width) in enumerate(arcs):
        covers[width].append((arc, 1))
        flows[tail].append((arc, -1))
        flows[tail + width].append((arc, 1))
    # A bar may end anywhere, so no more flow leaves a point than enters it.
    rows = [(covers[width], demands[width]) for width in demands] + [(flows[point], 0) for point in flows if point]
    return [demands[width] for _, width in arcs], [arc for arc, _ in flows[0]], rows


def ours(file: Path, limit: float) -> Result:
    flags = ["--format", "bpplib", "--json", "--threads", "1", "--time-limit", str(limit)]
    run = best_of([excover(), "cut", "optimize", file, *flags], timeout=limit + 5, repeats=5)
    if run.status not in (0, 3):
        sys.exit(f"{file}: {run.stderr}")
    answer = json.loads(run.stdout)
    proved = answer["status"] == "optimal"
    return Result(run.cpu if proved else limit, proved, answer["cost"], answer["bound"])


def highs(file: Path, limit: float) -> Result:
    bounds, starts, rows = arc_flow(file)
    lines = ["Minimize", *(f" + x{arc}" for arc in starts), "Subject To"]
    lines += [" ".join(f"{times:+} x{arc}" for arc, times in terms) + f" >= {least}" for terms, least in rows]
    lines += ["Bounds", *(f" x{arc} <= {bound}" for arc, bound in enumerate(bounds))]
    lines += ["General", *(f" x{arc}" for arc in range(len(bounds))), "End", ""]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.lp"
        model.write_text("\n".join(lines))
        return highs_once(model, limit)


def cp_sat(file: Path, limit: float) -> Result:
    cp_model = importlib.import_module("ortools.sat.python.cp_model")
    bounds, starts, rows = arc_flow(file)
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    flows = [model.new_int_var(0, bound, "") for bound in bounds]
    for terms, least in rows:
        model.add(sum(times * flows[arc] for arc, times in terms) >= least)
    model.minimize(sum(flows[arc] for arc in starts))
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = limit
    start = time.process_time()
    status = solver.solve(model)
    seconds, proved = time.process_time() - start, status == cp_model.OPTIMAL
    cost = solver.objective_value if proved or status == cp_model.FEASIBLE else math.inf
    return Result(min(seconds, limit) if proved else limit, proved, cost, solver.best_objective_bound)


def compare(files: list[Path], limit: float) -> None:
    print_header("File", "Cost", "excover", "HiGHS", "CP-SAT", "Ratio to the better")
    ratios = []
    for file in files:
        own, peers = ours(file, limit), []
        for peer in (highs, cp_sat):
            # Each has a process of its own, since OR-Tools brings another copy of HiGHS.
            with ProcessPoolExecutor(1) as pool:
                peers.append(pool.submit(peer, file, limit).result())
        if max(result.bound for result in [own, *peers]) > min(result.cost for result in [own, *peers]) + 1e-4:
            sys.exit(f"{file}: they disagree: {own!r} against {peers!r}")
        ratios.append(min(result.seconds for result in peers) / own.seconds)
        print_row(file.stem, own.cost, own, *peers, f"{ratios[-1]:.1f}x")
    print(f"\nGeometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--limit", type=float, default=60.0, metavar="SECONDS")
    parser.add_argument("--generated", action="store_true")
    arguments = parser.parse_args()
    if not arguments.files and not arguments.generated:
        parser.error("give files, or --generated")
    with tempfile.TemporaryDirectory() as folder:
        compare([*arguments.files, *(generated(Path(folder)) if arguments.generated else [])], arguments.limit)


if __name__ == "__main__":
    main()
