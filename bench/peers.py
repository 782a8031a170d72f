#!/usr/bin/env python3
"""Times `excover count` beside Knuth's programs on a folder of problems, and checks that the counts agree.

The peers are looked for on PATH. Times are the CPU time of the whole process, and excover gets one thread.
"""

import argparse
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from timing import Run, best_of, excover, geometric_mean, print_header, print_row, run_once

PEERS = ["ssxcc", "ssxcc-frb", "xccdc-wtd", "dlx6", "dlx2", "ssmcc", "dlx3-sharp", "dlx3"]


@dataclass(frozen=True)
class Result:
    """A run, and its count if it reached one."""

    run: Run
    count: int | None

    @property
    def failed(self) -> bool:
        return self.count is None and self.run.status is not None

    def __str__(self) -> str:
        if self.failed:
            return "failed"
        return f"{'>' if self.count is None else ''}{1000 * self.run.cpu:,.{1 if self.run.cpu < 0.01 else 0}f}"


def ours(problem: Path, flags: list[str], cap: float) -> Result:
    run = best_of([excover(), "count", problem, "--threads", "1", *flags], timeout=cap)
    return Result(run, int(run.stdout) if run.status == 0 else None)


def theirs(peer: str, problem: Path, cap: float) -> Result:
    run = run_once([peer], problem, cap)
    found = re.search(r"Altogether (\d+) solution", run.stderr)
    return Result(run, int(found[1]) if found else None)


def ratio(peers: list[Result], own: Result) -> tuple[float, str] | None:
    """The time of the fastest of `peers` over ours, and a mark if that is only a lower bound."""
    best = min((peer for peer in peers if not peer.failed), key=lambda peer: peer.run.cpu, default=None)
    if best is None or own.count is None:
        return None
    return best.run.cpu / own.run.cpu, ">" if best.count is None else ""


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, nargs="+", help="DLX files, or folders of .dlx files")
    parser.add_argument("--peers", type=str.split, help=f"by default those found of: {' '.join(PEERS)}")
    parser.add_argument("--flags", type=shlex.split, default=[], help="for excover, as in --flags='--engine links'")
    parser.add_argument("--cap", type=float, default=60, help="the most seconds for excover and for the first peer")
    parser.add_argument("--other-cap", type=float, help="the most seconds for the other peers, if not the same")
    return parser.parse_args()


def main() -> int:
    args = arguments()
    peers = [peer for peer in PEERS if shutil.which(peer)] if args.peers is None else args.peers
    if missing := [peer for peer in peers if not shutil.which(peer)]:
        sys.exit(f"not on PATH: {', '.join(missing)}")
    problems = [file for path in args.problems for file in (sorted(path.glob("*.dlx")) if path.is_dir() else [path])]
    # The ratios are to the first peer, and to the fastest of all.
    groups = {f"{peers[0]} / excover": 1, "best / excover": len(peers)} if len(peers) > 1 else {"Ratio": 1}
    groups = groups if peers else {}
    print_header("File", "Solutions", "excover, ms", "MB", *peers, *groups)
    ratios: dict[str, list[float]] = {title: [] for title in groups}
    wrong = []
    for problem in problems:
        own = ours(problem, args.flags, args.cap)
        caps = [args.cap] + [args.other_cap or args.cap] * len(peers)
        results = [theirs(peer, problem, cap) for peer, cap in zip(peers, caps, strict=False)]
        for peer, result in zip(peers, results, strict=True):
            # Knuth's counts wrap at 2^64.
            if own.count is not None and result.count not in (None, own.count % 2**64):
                wrong.append(f"{problem}: excover counts {own.count}, {peer} {result.count}")
        cells = []
        for title, size in groups.items():
            found = ratio(results[:size], own)
            cells.append(f"{found[1]}{found[0]:,.1f}" if found else "")
            ratios[title] += found[:1] if found else []
        count = "" if own.count is None else f"{own.count:,}" if own.count < 10**15 else f"{own.count:.2e}"
        print_row(problem.stem, count, own, f"{own.run.megabytes:.0f}", *results, *cells)
    for title, values in ratios.items():
        if values:
            print(f"\n{title}: geometric mean {geometric_mean(values):.1f}, least {min(values):.2f}, of {len(values)}")
    print(*wrong, sep="\n", file=sys.stderr, end="\n" if wrong else "")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
