#!/usr/bin/env python3
"""Measures what checkpoints cost, and how evenly `split` cuts, on one thread. Each prints a Markdown table.

    bench/checkpoints.py overhead [--runs N] FILE...
    bench/checkpoints.py balance [--parts N] FILE...

Its files go in a temporary folder below the current one, so that they are written to a real disk.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Run, excover, print_header, print_row, run_once, ticks

# The seconds between two savings.
INTERVALS = (60, 0.05)


def run(*arguments: object) -> Run:
    done = run_once([excover(), *map(str, arguments), "--threads", "1", "--profile"], timeout=3600)
    return done if done.status == 0 else sys.exit(done.stderr)


def overhead(problem: Path, folder: Path, runs: int, /) -> list[str]:
    """The least wall time of a count without a checkpoint, and at each interval. The ways take turns."""
    checkpoint = folder / "checkpoint"
    ways = [(), *(("--checkpoint", checkpoint, "--checkpoint-every", every) for every in INTERVALS)]

    def seconds(flags: tuple[object, ...]) -> float:
        checkpoint.unlink(missing_ok=True)
        return run("count", problem, *flags).wall

    rounds = [[seconds(flags) for flags in ways] for _ in range(runs)]
    return [f"{min(times):.2f} s" for times in zip(*rounds, strict=True)]


def balance(problem: Path, folder: Path, parts: int, /) -> list[str]:
    """The ticks of the smallest and the largest job over their mean, and of all over those of one run."""
    whole = run("count", problem)
    run("split", problem, "--parts", parts, "--out", folder)
    jobs = [run("run", job) for job in sorted(folder.iterdir())]
    merged = subprocess.check_output([excover(), "merge"], input="".join(job.stdout for job in jobs), text=True)
    if merged != whole.stdout:
        sys.exit(f"{problem}: the parts add up to {merged.strip()}, not {whole.stdout.strip()}")
    sizes = list(map(ticks, jobs))
    mean = statistics.mean(sizes)
    if not mean:
        return ["finished by `split`", "", ""]
    return [f"{ratio:.2f}" for ratio in (min(sizes) / mean, max(sizes) / mean, sum(sizes) / ticks(whole))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["overhead", "balance"])
    parser.add_argument("problems", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--parts", type=int, default=64, metavar="N")
    parser.add_argument("--runs", type=int, default=3, metavar="N")
    given = parser.parse_args()
    if given.what == "overhead":
        measure, number = overhead, given.runs
        print_header("Problem", "No checkpoint", *(f"Every {every} s" for every in INTERVALS))
    else:
        measure, number = balance, given.parts
        print_header("Problem", "Smallest job", "Largest job", "All jobs")
    for problem in given.problems:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            print_row(problem.stem, *measure(problem, Path(folder), number))


if __name__ == "__main__":
    main()
