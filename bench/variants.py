#!/usr/bin/env python3
"""Times `excover sudoku` on variants beside the Interactive Sudoku Solver (ISS), and prints Markdown tables.

    bench/variants.py solve FILE...     each has a puzzle a line, with its name in a comment above it
    bench/variants.py generate

excover's time is the CPU time of the whole process on one thread, over a file that repeats the puzzle. So it includes
reading the puzzle and preparing its rules. `iss FILE` is looked for on PATH. For each puzzle it prints the only
solution, the milliseconds of its search, and those of search and set-up together, each the best of several warm runs.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import best_of, excover, print_header, print_row, run_once

SUDOKU = [excover(), "sudoku"]
ONE_THREAD = ["--threads", "1"]
SEEDS = range(41)
REQUESTS = [
    "--killer",
    "--killer --difficulty medium",
    "--killer --difficulty hard",
    "--killer --difficulty expert",
    "--jigsaw",
    "--jigsaw --difficulty hard",
    "--samurai",
    "--needs x-wing",
    "--pattern x....x.x..x..x...x..xx..x....xx..x...x..x...xx....x...x......x..x......x..x...x..",
]


def solve_one(puzzle: str) -> tuple[str, float]:
    """The answer, and the milliseconds that one copy of the puzzle takes."""
    with tempfile.NamedTemporaryFile("w") as file:
        command = [*SUDOKU, "solve", file.name, *ONE_THREAD]
        print(puzzle, file=file, flush=True)
        once = run_once(command)
        copies = max(1, int(0.3 / max(once.cpu, 0.003)))
        print(f"{puzzle}\n" * (copies - 1), file=file, flush=True)
        return once.stdout.strip(), 1000 * best_of(command).cpu / copies


def solve(path: Path) -> None:
    lines = path.read_text().splitlines()
    named = [
        (above[1:].strip()[:32], line) for above, line in zip(["", *lines], lines, strict=False) if line[:1] not in "#"
    ]
    iss = shutil.which("iss") or sys.exit("iss is not on PATH")
    peer = subprocess.run([iss, path], capture_output=True, text=True, check=True).stdout.splitlines()
    print()
    print_header(path.name, "excover, ms", "ISS's search", "Ratio", "ISS with set-up", "Ratio")
    rows = []
    for (name, puzzle), theirs in zip(named, peer, strict=True):
        (answer, own), (their_answer, search, whole) = solve_one(puzzle), theirs.split()
        if answer != their_answer:
            sys.exit(f"{name}: excover says {answer}, and ISS {their_answer}")
        rows.append((name, own, float(search), float(whole)))
    rows.append(("All", sum(row[1] for row in rows), sum(row[2] for row in rows), sum(row[3] for row in rows)))
    for name, own, searched, with_setup in rows:
        print_row(
            name,
            f"{own:.2f}",
            f"{searched:.2f}",
            f"{searched / own:.1f}x",
            f"{with_setup:.2f}",
            f"{with_setup / own:.1f}x",
        )


def generate() -> None:
    print_header("Request", "Median, ms", "Slowest")
    for request in REQUESTS:
        runs = [run_once([*SUDOKU, "generate", *request.split(), "--seed", str(seed), *ONE_THREAD]) for seed in SEEDS]
        if failed := [run.stderr for run in runs if run.status != 0]:
            sys.exit(f"{request}: {failed[0]}")
        times = [1000 * run.cpu for run in runs]
        print_row(f"`{request[:32]}`", f"{statistics.median(times):.0f}", f"{max(times):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", choices=["solve", "generate"])
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()
    if arguments.work == "generate":
        generate()
    for path in arguments.files:
        solve(path)


if __name__ == "__main__":
    main()
