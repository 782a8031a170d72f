"""Times the puzzle commands beside Knuth's SSXCC on the same puzzle as a plain problem, and checks the counts.

Usage: python3 bench/puzzles.py [--queens FILE] [--only TEXT] [--alone]

SSXCC is `ssxcc` on PATH. It gets what `export` writes, or for the queens another FILE, such as Knuth's own.
"""

import argparse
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


def time_ours(work: Work, flags: list[str]) -> Run:
    run = best_of([excover(), *work.command("count"), "--threads", "1", *flags], timeout=TIMEOUT, repeats=7)
    if run.stdout.strip() != str(work.count):
        sys.exit(f"excover should count {work.count}, and said: {run.stdout}{run.stderr}")
    return run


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--queens", type=Path, metavar="FILE", help="16 queens as a DLX file, for SSXCC")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the commands with this in them")
    parser.add_argument("--alone", action="store_true", help="time excover with each kind of vectors, and no peer")
    flags = parser.parse_args()
    works = {name: work for work in WORKS if flags.only in (name := " ".join(work.command("count")))}
    if flags.alone:
        kinds = ["avx512", "avx2", "portable"]
        print_header("Command", *(f"{kind}, s" for kind in kinds))
        for name, work in works.items():
            print_row(f"`{name}`", *(f"{time_ours(work, ['--vectors', kind]).cpu:.3f}" for kind in kinds))
        return
    peer = shutil.which("ssxcc") or sys.exit("there is no ssxcc on PATH: add it, or use --alone")
    print_header("Command", "excover, s", "SSXCC, s", "Ratio", "Target")
    for name, work in works.items():
        ours = time_ours(work, []).cpu
        theirs = time_peer(peer, work, flags.queens if work.puzzle == "queens" else None).cpu
        print_row(f"`{name}`", f"{ours:.3f}", f"{theirs:.1f}", f"{theirs / ours:.0f}x", f"{work.target}x")


if __name__ == "__main__":
    main()
