#!/usr/bin/env python3
"""Times the puzzle commands, checks their counts against the published ones, and prints Markdown tables.

    bench/puzzles.py peer [--queens FILE] [--only TEXT]    beside Knuth's SSXCC on the plain problem
    bench/puzzles.py vectors [--only TEXT]                 the same counts with each kind of vectors
    bench/puzzles.py counts                                the other published counts
    bench/puzzles.py packings [--only TEXT]                hard counts and first solutions, from bench/packings

SSXCC is `ssxcc` on PATH. It gets what `export` writes, or for the queens another FILE, such as Knuth's own.
"""

import argparse
import datetime
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import Run, best_of, excover, print_header, print_row, run_once

TIMEOUT = 600


@dataclass(frozen=True)
class Work:
    """A count: the puzzle, the arguments after the verb, the published total, and the ratio aimed at."""

    puzzle: str
    arguments: str
    count: int
    target: int

    def command(self, verb: str) -> list[str]:
        return [self.puzzle, verb, *self.arguments.split()]


WORKS = [
    Work("pack", "--preset pentominoes", 9356, 60),
    Work("pack", "--preset solid-pentominoes", 31520, 60),
    Work("queens", "16", 14772512, 40),
]

# The board of a set of pentominoes, and its distinct packings.
BOXES = {"6, 10": 2339, "5, 12": 1010, "4, 15": 368, "3, 20": 2, "3, 4, 5": 3940, "2, 5, 6": 264, "2, 3, 10": 12}
COUNTS = {
    "pack count --preset scott --distinct": 65,
    "pack count --preset soma --distinct": 240,
    "pack count --preset hexiamonds --distinct": 156,
    "pack count --preset kanoodle": 371020,
    "queens count 14": 365596,
    "queens count 14 --method cover": 365596,
    "queens count 14 --method backtrack": 365596,
    "langford count 12 --distinct": 108144,
    "latin count 7 --reduced": 16942080,
}
CALENDAR_TOTAL = 24405

# A file of bench/packings, its distinct packings or None if one solution is wanted, and the seconds aimed at.
PACKINGS = [
    ("bedlam", 19186, 1),
    ("tetris-cube", 9839, 2),
    ("onesided-5x18", 686628, 60),
    ("heptominoes-11x69", None, 60),
    ("partridge-8", None, 60),
]
SEEDS = range(5)


def time_count(arguments: list[str], count: int, stdin: Path | None = None) -> float:
    run = best_of([excover(), *arguments, "--threads", "1"], stdin, TIMEOUT, repeats=7)
    if run.stdout.strip() != str(count):
        sys.exit(f"`{' '.join(arguments)}` should count {count}, and said: {run.stdout}{run.stderr}")
    return run.cpu


def time_peer(peer: str, work: Work, problem: Path | None) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        if problem is None:
            problem = Path(folder) / "plain.dlx"
            problem.write_text(run_once([excover(), *work.command("export")]).stdout)
        run = run_once([peer], problem, TIMEOUT)
    found = re.search(r"Altogether (\d+) solution", run.stdout + run.stderr)
    if found is None or int(found[1]) != work.count:
        sys.exit(f"SSXCC should count {work.count}, and said: {run.stderr[-300:]}")
    return run


def beside_peer(works: dict[str, Work], queens: Path | None) -> None:
    peer = shutil.which("ssxcc") or sys.exit("there is no ssxcc on PATH")
    print_header("Command", "excover", "SSXCC", "Ratio", "Target")
    for name, work in works.items():
        ours = time_count(work.command("count"), work.count)
        theirs = time_peer(peer, work, queens if work.puzzle == "queens" else None).cpu
        print_row(f"`{name}`", f"{ours:.3f} s", f"{theirs:.1f} s", f"{theirs / ours:.0f}x", f"{work.target}x")


def by_vectors(works: dict[str, Work]) -> None:
    kinds = ["avx512", "avx2", "portable"]
    print_header("Command", *(f"At most {kind}" for kind in kinds))
    for name, work in works.items():
        times = (time_count([*work.command("count"), "--vectors", kind], work.count) for kind in kinds)
        print_row(f"`{name}`", *(f"{seconds:.3f} s" for seconds in times))


def published_counts() -> None:
    print_header("Work", "Count", "Time")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "box.toml"
        for box, count in BOXES.items():
            file.write_text(f'box = [{box}]\nset = "pentominoes"\n')
            seconds = time_count(["pack", "count", "--distinct"], count, file)
            print_row(f"Pentominoes in {box.replace(', ', 'x')}, distinct", f"{count:,}", f"{seconds:.3f} s")
    for command, count in COUNTS.items():
        print_row(f"`{command}`", f"{count:,}", f"{time_count(command.split(), count):.3f} s")
    calendar = [excover(), "pack", "count", "--preset", "calendar", "--threads", "1", "--date"]
    days = (datetime.date(2000, 1, 1) + datetime.timedelta(day) for day in range(366))
    runs = [run_once([*calendar, f"{day:%m-%d}"]) for day in days]
    if (total := sum(int(run.stdout) for run in runs)) != CALENDAR_TOTAL:
        sys.exit(f"the calendar should total {CALENDAR_TOTAL}, not {total}")
    print_row("The calendar, a process for each of 366 dates", f"{total:,}", f"{sum(run.cpu for run in runs):.3f} s")


def hard_packings(only: str) -> None:
    print_header("File", "Question", "Time", "Target")
    for name, count, target in PACKINGS:
        if only not in name:
            continue
        file = Path(__file__).parent / "packings" / f"{name}.toml"
        if count is not None:
            repeats = 9 if target < 10 else 1
            all_times = sorted(time_count(["pack", "count", "--distinct"], count, file) for _ in range(repeats))
            spread = f" ({all_times[0]:.2f} to {all_times[-1]:.2f})" if repeats > 1 else ""
            times = f"{all_times[repeats // 2]:.2f} s{spread}"
            print_row(f"`{file.name}`", f"Count {count:,} distinct", times, f"{target} s")
            continue
        solve = [excover(), "pack", "solve", "--threads", "1", "--seed"]
        runs = [run_once([*solve, str(seed)], file, TIMEOUT) for seed in SEEDS]
        if any(run.status != 0 for run in runs):
            sys.exit(f"{file.name} was not solved with every seed")
        times = f"{min(run.cpu for run in runs):.1f} to {max(run.cpu for run in runs):.1f} s"
        print_row(f"`{file.name}`", f"A first solution, with {len(SEEDS)} seeds", times, f"{target} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["peer", "vectors", "counts", "packings"])
    parser.add_argument("--queens", type=Path, metavar="FILE", help="16 queens as a DLX file, for SSXCC")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the commands with this in them")
    flags = parser.parse_args()
    works = {name: work for work in WORKS if flags.only in (name := " ".join(work.command("count")))}
    if flags.part == "peer":
        beside_peer(works, flags.queens)
    elif flags.part == "vectors":
        by_vectors(works)
    elif flags.part == "packings":
        hard_packings(flags.only)
    else:
        published_counts()


if __name__ == "__main__":
    main()
