"""Measures what checkpoints cost, and how evenly `split` cuts.

python3 bench/checkpoints.py overhead FILE...
python3 bench/checkpoints.py balance --parts 64 FILE...
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def run(*command: object) -> tuple[float, str, int]:
    """The seconds, the output and the ticks of a command, on one thread."""
    start = time.perf_counter()
    done = subprocess.run([*map(str, command), "--threads", "1", "--stats"], capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout, int(re.findall(r"work: +(\d+)", done.stderr)[0])


def overhead(excover: Path, problem: Path, folder: Path, runs: int) -> str:
    checkpoint = folder / "checkpoint"
    ways: dict[str, list[object]] = {
        "none": [],
        "every 60 s": ["--checkpoint", checkpoint],
        "every 0.05 s": ["--checkpoint", checkpoint, "--checkpoint-every", 0.05],
    }
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(runs):
        for name, flags in ways.items():
            checkpoint.unlink(missing_ok=True)
            seconds[name].append(run(excover, "count", problem, *flags)[0])
    return ", ".join(f"{name} {statistics.median(times):.3f} s" for name, times in seconds.items())


def balance(excover: Path, problem: Path, folder: Path, parts: int) -> str:
    _, count, whole = run(excover, "count", problem)
    run(excover, "split", problem, "--parts", parts, "--out", folder)
    _, results, ticks = zip(*(run(excover, "run", job) for job in sorted(folder.iterdir())), strict=True)
    merged = subprocess.run([excover, "merge"], input="".join(results), capture_output=True, text=True, check=True)
    if merged.stdout != count:
        raise SystemExit(f"{problem}: the parts add up to {merged.stdout.strip()}, not {count.strip()}")
    mean = statistics.mean(ticks)
    return (
        f"least {min(ticks) / mean:.2f} and most {max(ticks) / mean:.2f} of the mean; "
        f"together {sum(ticks) / whole:.2f} of one run"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["overhead", "balance"])
    parser.add_argument("problems", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--parts", type=int, default=64)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--excover", type=Path, default=Path("target/release/excover"))
    given = parser.parse_args()
    measure, number = (overhead, given.runs) if given.what == "overhead" else (balance, given.parts)
    for problem in given.problems:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            print(f"{problem.name}: {measure(given.excover, problem, Path(folder), number)}", flush=True)


if __name__ == "__main__":
    main()
