#!/usr/bin/env python3
"""Times `excover optimize` beside HiGHS, checks that they agree, and prints a Markdown table.

    bench/optimize.py [--limit SECONDS] [--awkward SIZE] [FILE...]

A `.txt` file is a set partitioning file of the OR-Library; any other goes by its extension. HiGHS (`pip install
highspy`) reads what `excover convert --to lp` writes, and keeps its defaults but for one thread and the limit. Its
time is the CPU time of solving alone, and excover's is that of the whole process, reading included. A run that is
stopped counts as the limit.

`--awkward` adds square assignments of that size, from a fixed seed, with costs that are hard on floating point.
"""

import argparse
import importlib
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import best_of, excover, geometric_mean, print_header, print_row

# For each kind of awkward costs: the cost of the option in a row and a column.
AWKWARD_COSTS: dict[str, Callable[[random.Random, int, int], float]] = {
    "whole-numbers": lambda rng, _row, _column: rng.randint(1, 10_000),
    "tied-floats": lambda rng, _row, _column: rng.randint(1, 20) * 100 / 3,
    "random-floats": lambda rng, _row, _column: rng.uniform(0.001, 100),
    "near-1e12": lambda rng, _row, _column: 10**12 + rng.randint(1, 10_000),
    "one-penalty": lambda rng, row, column: 10**15 if row == column == 0 else rng.randint(1, 10_000) / 1000,
    "mostly-penalties": lambda rng, _row, _column: 10**15 if rng.random() < 0.7 else rng.randint(1, 10_000) / 1000,
    "paid-penalty": lambda rng, row, _column: rng.randint(1, 10_000) + (10**15 if row == 0 else 0),
    "mixed-magnitudes": lambda rng, _row, _column: rng.randint(1, 9999) * 10 ** rng.randint(0, 14),
}


@dataclass(frozen=True)
class Result:
    """With no solution found, the cost is infinite."""

    seconds: float
    proved: bool
    cost: float
    bound: float

    def __str__(self) -> str:
        return f"{self.seconds:.4f} s" if self.proved else f"stopped at {self.cost:.0f}, bound {self.bound:.0f}"


def awkward_assignments(size: int, folder: Path) -> Iterator[Path]:
    """Writes an assignment with each kind of awkward costs."""
    for name, cost in AWKWARD_COSTS.items():
        rng, file = random.Random(0), folder / f"{name}.dlx"
        items = " ".join(f"{side}{place}" for side in "ab" for place in range(size))
        options = (f"a{row} b{column} |{cost(rng, row, column)}" for row in range(size) for column in range(size))
        file.write_text("\n".join([items, *options, ""]))
        yield file


def source(file: Path) -> list[str | Path]:
    return [file, "--format", "orlib"] if file.suffix == ".txt" else [file]


def ours(file: Path, limit: float) -> Result:
    command = [excover(), "optimize", *source(file), "--json", "--threads", "1", "--time-limit", str(limit)]
    run = best_of(command, timeout=limit + 5, repeats=5)
    if run.status not in (0, 3):
        sys.exit(f"{file}: {run.stderr}")
    answer = json.loads(run.stdout)
    proved, cost = answer["status"] == "optimal", answer["cost"]
    return Result(run.cpu if proved else limit, proved, math.inf if cost is None else cost, answer["bound"])


def highs_once(model: Path, limit: float) -> Result:
    highspy = importlib.import_module("highspy")
    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "time_limit": limit}.items():
        solver.setOptionValue(option, value)
    if solver.readModel(str(model)) == highspy.HighsStatus.kError:
        sys.exit("HiGHS can't read the LP file")
    start = time.process_time()
    solver.run()
    seconds = time.process_time() - start
    proved, info = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal, solver.getInfo()
    return Result(min(seconds, limit) if proved else limit, proved, info.objective_function_value, info.mip_dual_bound)


def highs(file: Path, limit: float) -> Result:
    """The best of three runs, or of fewer once they have taken a second."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.lp"
        subprocess.run([excover(), "convert", *source(file), "--to", "lp", "--output", model], check=True)
        runs = [highs_once(model, limit)]
        while len(runs) < 3 and sum(run.seconds for run in runs) < 1:
            runs.append(highs_once(model, limit))
    return min(runs, key=lambda run: run.seconds)


def compare(files: list[Path], limit: float) -> None:
    print_header("File", "Cost", "excover", "HiGHS", "Ratio")
    ratios = []
    for file in files:
        own, peer = ours(file, limit), highs(file, limit)
        if max(own.bound, peer.bound) > min(own.cost, peer.cost) + 1e-6 * (1 + abs(own.bound)):
            sys.exit(f"{file}: they disagree: {own!r} against {peer!r}")
        ratios.append(peer.seconds / own.seconds)
        print_row(file.stem, f"{own.cost:.16g}", own, peer, f"{ratios[-1]:.1f}x")
    print(f"\nGeometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--limit", type=float, default=60.0, metavar="SECONDS")
    parser.add_argument("--awkward", type=int, metavar="SIZE")
    arguments = parser.parse_args()
    if not arguments.files and not arguments.awkward:
        parser.error("give files, or --awkward")
    with tempfile.TemporaryDirectory() as folder:
        made = awkward_assignments(arguments.awkward, Path(folder)) if arguments.awkward else []
        compare([*arguments.files, *made], arguments.limit)


if __name__ == "__main__":
    main()
