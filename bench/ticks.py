#!/usr/bin/env python3
"""How many ticks each method counts in a second of one thread. The planner takes these rates to be equal.

Usage: bench/ticks.py [--seconds SECONDS] FILE...

Each method works on each file for about that long. The methods take turns file by file, so that a change in the
machine's speed falls on all alike. Runs that end within a third of the time are left out, since reading the file would
be much of them.
"""

import argparse
import statistics
from collections import defaultdict
from pathlib import Path

from timing import excover, print_header, print_row, run_once, ticks

METHODS = {
    "links": "count --engine links",
    "bits": "count --method search --engine bits --branching fewest --look-ahead off",
    "bits with look-ahead": "count --method search --branching fewest --look-ahead on",
    "memo": "count --method memo",
    "sweep": "count --method sweep",
    "decomposition": "count --method decomposition",
    "learning": "solve --method learning",
    "SAT": "solve --engine sat",
}
# The exit statuses of a run that has worked: an answer, no solution, or a limit.
WORKED = (0, 1, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=0.5)
    parser.add_argument("problems", type=Path, nargs="+", metavar="FILE")
    arguments = parser.parse_args()
    rates = defaultdict[str, list[float]](list)
    for problem in arguments.problems:
        for name, flags in METHODS.items():
            limit = ["--threads", "1", "--profile", "--time-limit", str(arguments.seconds)]
            run = run_once([excover(), *flags.split(), problem, *limit])
            # A run that is stopped while it is being set up reports no work.
            if run.status in WORKED and "work:" in run.stderr and run.cpu >= arguments.seconds / 3:
                rates[name].append(ticks(run) / run.cpu / 1e9)
    print_header("Method", "Files", "Median, in billions", "Least", "Most")
    for name, own in rates.items():
        print_row(name, len(own), *(f"{rate:.1f}" for rate in (statistics.median(own), min(own), max(own))))


if __name__ == "__main__":
    main()
