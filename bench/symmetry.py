#!/usr/bin/env python3
"""Times a verb with symmetry and without, checks that the answers agree, and prints a Markdown table.

    bench/symmetry.py [--verb count] [--against PROGRAM] [--cap SECONDS] FILE...

Times are the CPU time of the whole process, on one thread. `--against` names another build of excover, to be timed in
place of `--symmetry off`.
"""

import argparse
import json
import shlex
import sys
from pathlib import Path

from timing import Run, best_of, excover, geometric_mean, print_header, print_row, run_once


def rounded(number: int) -> str:
    digits = str(number)
    return f"{number:,}" if len(digits) <= 15 else f"{digits[0]}.{digits[1:3]}e+{len(digits) - 1}"


def group_order(problem: Path, cap: float) -> str:
    run = run_once([excover(), "symmetry", problem, "--json"], timeout=cap)
    return rounded(json.loads(run.stdout)["order"]) if run.status == 0 else "not found"


def answer(run: Run) -> str | None:
    """The count, or whether there is a solution. None if the run was stopped."""
    if run.status not in (0, 1):
        return None
    text = run.stdout.strip()
    return text if text.isdigit() else "none" if run.status else "found"


def seconds(run: Run) -> str:
    return f">{run.wall:.0f}" if answer(run) is None else f"{run.cpu:.3f}" if run.cpu < 1 else f"{run.cpu:.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("problems", type=Path, nargs="+")
    parser.add_argument("--verb", type=shlex.split, default=["count"], help="with its flags, in quotes")
    parser.add_argument("--against", help="another build of excover")
    parser.add_argument("--cap", type=float, default=60, help="the most seconds for a run with symmetry")
    parser.add_argument("--other-cap", type=float, help="the same for the other run, or 0 to leave it out")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    sys.set_int_max_str_digits(0)
    other_cap = args.cap if args.other_cap is None else args.other_cap
    other_title = "The other build, s" if args.against else "Without symmetry, s"
    print_header("Problem", "Group", "Answer", "excover, s", *([other_title, "Ratio"] if other_cap else []))
    ratios, wrong = [], []
    for problem in args.problems:
        question = [*args.verb, problem, "--threads", "1"]
        own = best_of([excover(), *question], timeout=args.cap, repeats=args.repeats)
        found = answer(own) or "unfinished"
        cells = [group_order(problem, args.cap), rounded(int(found)) if found.isdigit() else found, seconds(own)]
        if other_cap:
            command = [args.against, *question] if args.against else [excover(), *question, "--symmetry", "off"]
            other = best_of(command, timeout=other_cap, repeats=args.repeats)
            ratio = f"{'' if answer(other) else '>'}{other.cpu / own.cpu:,.2f}" if answer(own) else ""
            cells += [seconds(other), ratio]
            if answer(own) and answer(other):
                ratios.append(other.cpu / own.cpu)
                wrong += [f"{problem}: {answer(own)} against {answer(other)}"] if answer(own) != answer(other) else []
        print_row(problem.stem, *cells)
    if ratios:
        print(f"\nOf the {len(ratios)} that both finish, the geometric mean is {geometric_mean(ratios):.2f}.")
    print(*wrong, sep="\n", file=sys.stderr, end="\n" if wrong else "")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
