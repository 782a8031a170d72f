#!/usr/bin/env python3
"""The planner's regret: its time over that of the best method that can be forced.

Usage: bench/regret.py [--cap SECONDS] [--least SECONDS] VERB:FILE...

VERB is count, solve or optimize. All runs have one thread and are timed by the CPU. A forced method is stopped once it
has lost. The mean is over the problems that the planner finishes in no less than --least seconds, and over those that
only a forced method finishes, which count as if the planner had finished at the cap.
"""

import argparse
from collections import Counter
from pathlib import Path

from timing import best_of, excover, geometric_mean, print_header, print_row, run_once

RULES = ["fewest", "failures", "marked-first", "marked-last", "least-need"]
SEARCHES = {
    "links": "--engine links",
    **{f"bits, {rule}": f"--method search --engine bits --branching {rule} --look-ahead off" for rule in RULES},
    **{f"bits, {rule}, look-ahead": f"--method search --branching {rule} --look-ahead on" for rule in RULES[:2]},
}
SYMMETRY = {"symmetry": "--symmetry on"}
METHODS = {name: f"--method {name}" for name in ("sweep", "decomposition", "memo", "inclusion-exclusion", "learning")}
FORCED = {
    "count": {**METHODS, **SEARCHES, **SYMMETRY},
    "solve": {
        "learning": METHODS["learning"],
        **SEARCHES,
        **SYMMETRY,
        "sweep": METHODS["sweep"],
        "SAT": "--engine sat",
    },
    "optimize": {
        "branch and bound": "--method search --parts off",
        **{name: METHODS[name] for name in ("sweep", "decomposition")},
        **SYMMETRY,
    },
}
# Exit statuses with an answer, which may be that there is no solution.
ANSWERED = (0, 1)


def best_forced(command: list[str], limit: float) -> tuple[float, str] | None:
    """The time and the name of the fastest forced method that finishes within the limit."""
    best = None
    for name, flags in FORCED[command[1]].items():
        forced = [*command, *flags.split()]
        run = run_once(forced, timeout=limit)
        if run.status in ANSWERED:
            seconds = min(run.cpu, best_of(forced, timeout=limit, repeats=2).cpu) if run.cpu < 0.5 else run.cpu
            best = min(best or (seconds, name), (seconds, name))
            limit = min(limit, 1.2 * seconds + 0.01)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cap", type=float, default=5)
    parser.add_argument("--least", type=float, default=0.05)
    parser.add_argument("problems", nargs="+", metavar="VERB:FILE")
    arguments = parser.parse_args()
    regrets, winners = [], Counter[str]()
    print_header("Problem", "Planned", "Its method", "Best forced", "That method", "Regret")
    for verb, _, file in (problem.partition(":") for problem in arguments.problems):
        command = [excover(), verb, file, "--threads", "1"]
        planned = best_of([*command, "--stats"], timeout=arguments.cap)
        is_answered = planned.status in ANSWERED
        seconds = planned.cpu if is_answered else arguments.cap
        stated = (line.split(maxsplit=1)[1] for line in planned.stderr.splitlines() if line.startswith("engine:"))
        method = next(stated, "") if is_answered else "unfinished"
        winners[method] += 1
        best = best_forced(command, min(arguments.cap, 1.5 * seconds)) if seconds >= arguments.least else None
        if seconds >= arguments.least and (is_answered or best):
            # Where the planner beats every forced method, it has nothing to regret.
            regrets.append(max(1.0, seconds / best[0]) if best else 1.0)
            forced = (f"{best[0]:.3f}", best[1]) if best else ("slower", "")
            name = f"{verb} {Path(file).parent.name}/{Path(file).stem}"
            print_row(name, f"{seconds:.3f}", method, *forced, f"{regrets[-1]:.2f}")
    mean, worst = geometric_mean(regrets), max(regrets)
    print(f"\nOver {len(regrets)} problems: geometric mean {mean:.2f}, at worst {worst:.2f}\n")
    print_header("The planner's method", "Problems")
    for method, problems in winners.most_common():
        print_row(method, problems)


if __name__ == "__main__":
    main()
