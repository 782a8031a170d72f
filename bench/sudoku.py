#!/usr/bin/env python3
"""Times `excover sudoku` beside its peers, checks that they agree, and prints Markdown tables.

    bench/sudoku.py FOLDER [solve] [generate] [large] [rate]

FOLDER holds easy.txt, 17-clue.txt, multiple.txt, top1465.txt, hardest-11plus.txt, hardest-1106.txt, 16x16-tough.txt
and rated.txt (lines of `PUZZLE RATING`). Times are CPU time of the whole process on one thread, the best of a few runs.

Peers are looked for on PATH. `tdoku` and `sudoku-crate` are programs round those libraries that take `solve FILE` and
print as `excover sudoku solve` does; `sudoku-crate generate N` prints N puzzles. `ssxcc` is Knuth's program.
"""

import argparse
import bisect
import shutil
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from timing import Run, excover, print_header, print_row, run_once

EXCOVER = [excover(), "sudoku"]
TIMEOUT = 600
ONE_THREAD = ["--threads", "1"]
# Each set, with about as many puzzles as keep a peer busy for half a second.
SETS = {
    "easy": 400_000,
    "17-clue": 150_000,
    "multiple": 200_000,
    "top1465": 45_000,
    "hardest-11plus": 9_000,
    "hardest-1106": 6_000,
}


def run(command: Sequence[str], text: str = "") -> Run:
    """Runs a command that must succeed, on this standard input."""
    done = run_on(command, text, TIMEOUT)
    return done if done.status == 0 else sys.exit(f"{' '.join(command)} failed: {done.stderr}")


def run_on(command: Sequence[str], text: str, timeout: float) -> Run:
    with tempfile.NamedTemporaryFile("w") as file:
        print(text, file=file, flush=True)
        return run_once(command, Path(file.name), timeout)


def race(commands: Sequence[Sequence[str]]) -> list[Run]:
    """The best of three runs of each command, taking turns."""
    rounds = [[run(command) for command in commands] for _ in range(3)]
    return [min(runs, key=lambda run: run.cpu) for runs in zip(*rounds, strict=True)]


def found(*names: str) -> list[str]:
    for name in names:
        if not shutil.which(name):
            print(f"{name} is not on PATH, and is left out", file=sys.stderr)
    return [name for name in names if shutil.which(name)]


def header(*titles: str) -> None:
    print()
    print_header(*titles)


def verdicts(output: str) -> list[str]:
    """The answers, less the solution shown for a puzzle that has several."""
    return ["multiple" if line.endswith("multiple") else line for line in output.splitlines()]


def solve(folder: Path) -> None:
    peers = found("tdoku", "sudoku-crate")
    header("Puzzles a second", "excover", "Held to AVX2", *peers, "Ratio", "Ratio, held to AVX2")
    for name, wanted in SETS.items():
        lines = (folder / f"{name}.txt").read_text().splitlines()
        lines *= max(1, round(wanted / len(lines)))
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
            print(*lines, sep="\n", file=file, flush=True)
            command = [*EXCOVER, "solve", file.name, *ONE_THREAD]
            runs = race([command, [*command, "--vectors", "avx2"], *([peer, "solve", file.name] for peer in peers)])
        if any(verdicts(done.stdout) != verdicts(runs[0].stdout) for done in runs):
            sys.exit(f"the answers differ on {name}")
        times = [done.cpu for done in runs]
        ratios = [f"{min(times[2:]) / own:.1f}x" if peers else "" for own in times[:2]]
        print_row(name, *(f"{len(lines) / seconds:,.0f}" for seconds in times), *ratios)


def generate(_folder: Path) -> None:
    peers, count = found("sudoku-crate"), 3000
    header("Puzzles a second", "excover", *peers, "Ratio")
    ours, *theirs = race(
        [
            [*EXCOVER, "generate", "-n", str(count), "--seed", "1", *ONE_THREAD],
            *([p, "generate", str(count)] for p in peers),
        ]
    )
    rates = (f"{count / done.cpu:,.0f}" for done in [ours, *theirs])
    print_row("minimal 9x9", *rates, f"{theirs[0].cpu / ours.cpu:.1f}x" if theirs else "")
    header("One minimal puzzle, over 21 seeds", "Median ms", "Slowest ms")
    for size, level in [(9, "easy"), (9, "medium"), (9, "hard"), (9, "expert"), (9, "extreme"), (16, "easy")]:
        command = [*EXCOVER, "generate", "--size", str(size), "--difficulty", level, "--minimal", *ONE_THREAD]
        times = [1000 * run([*command, "--seed", str(seed)]).cpu for seed in range(21)]
        print_row(f"{level} {size}x{size}", f"{statistics.median(times):.1f}", f"{max(times):.1f}")


def large(folder: Path, every: int, cap: int) -> None:
    lines = (folder / "16x16-tough.txt").read_text().splitlines()[::every]
    ours = run([*EXCOVER, "count", *ONE_THREAD], "\n".join(lines))
    header("16x16-tough", "Seconds", "Stopped", "Against excover")
    print_row(f"excover, {len(lines)} puzzles", f"{ours.cpu:.2f}", 0, "")
    for peer in found("ssxcc"):
        theirs, stopped = 0.0, 0
        for line, count in zip(lines, ours.stdout.split(), strict=True):
            done = run_on([peer], run([*EXCOVER, "export"], line).stdout, cap)
            theirs += done.cpu
            stopped += done.status is None
            if done.status is not None and f"Altogether {count} solution" not in done.stderr:
                sys.exit(f"the counts differ on {line}")
        print_row(peer, f"{theirs:.2f}", stopped, f"{'over ' if stopped else ''}{theirs / ours.cpu:.1f}x")


def ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect.bisect_left(ordered, value) + bisect.bisect_right(ordered, value)) / 2 for value in values]


def rate(folder: Path) -> None:
    file = folder / "rated.txt"
    done = run([*EXCOVER, "rate", str(file), *ONE_THREAD])
    ours, theirs = (
        [round(10 * float(line.split()[1])) for line in text.splitlines()] for text in (done.stdout, file.read_text())
    )
    gaps = [abs(a - b) for a, b in zip(ours, theirs, strict=True)]
    header("Puzzles", "Rank correlation", "Within 0.3", "Equal", "Seconds")
    shares = (f"{sum(gap <= most for gap in gaps) / len(gaps):.1%}" for most in (3, 0))
    print_row(len(gaps), f"{statistics.correlation(ranks(ours), ranks(theirs)):.4f}", *shares, f"{done.cpu:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=["solve", "generate", "large", "rate"])
    parser.add_argument("--every", type=int, default=1, help="take every Nth 16x16 puzzle")
    parser.add_argument("--cap", type=int, default=3, help="stop SSXCC after this many seconds on a puzzle")
    arguments = parser.parse_args()
    parts = {
        "solve": solve,
        "generate": generate,
        "large": lambda folder: large(folder, arguments.every, arguments.cap),
        "rate": rate,
    }
    for part in arguments.parts:
        if part not in parts:
            parser.error(f"the parts are {', '.join(parts)}")
        parts[part](arguments.folder)


if __name__ == "__main__":
    main()
