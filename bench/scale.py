#!/usr/bin/env python3
"""Measures excover on generated problems: deep and large ones, a second thread, and Ctrl-C."""

import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from timing import best_of, excover, print_header, print_row


def write_deep(path: Path, items: int) -> None:
    """Each item has two options of its own."""
    names = [f"i{item}" for item in range(items)]
    path.write_text(" ".join(names) + "".join(f"\n{name}\n{name}" for name in names))


def write_large(path: Path, options: int) -> None:
    """Options of ten random items out of 10,000. One more item has no option, so there is nothing to search."""
    rng, names = random.Random(1), [f"i{item}" for item in range(10_000)]
    with path.open("w") as file:
        print("uncovered", *names, file=file)
        file.writelines(" ".join(rng.sample(names, 10)) + "\n" for _ in range(options))


def seconds_after_ctrl_c(command: list[str | Path], delay: float) -> float:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    time.sleep(delay)
    start = time.perf_counter()
    process.send_signal(signal.SIGINT)
    if process.wait() != 130:
        raise SystemExit(f"{command} ended with status {process.returncode}")
    return time.perf_counter() - start


def measure(title: str, *arguments: str | Path) -> None:
    run = best_of([excover(), *arguments])
    if run.status != 0:
        raise SystemExit(f"{title}: {run.stderr}")
    print_row(title, f"{run.wall:.2f}", f"{run.megabytes:.0f}")


def main() -> None:
    print_header("Work", "Wall time, s", "MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "problem.dlx"
        # The smallest comes first, since a process starts with the peak memory of the one that made it.
        path.write_bytes(subprocess.check_output([excover(), "queens", "export", "16"]))
        for threads in (1, 2):
            measure(f"16 queens as DLX text, `--threads {threads}`", "count", path, "--threads", str(threads))
        for items in (100_000, 1_000_000):
            write_deep(path, items)
            measure(f"The first solution, {items:,} levels deep", "solve", path, "--threads", "1")
        for options in (1_000_000, 10_000_000):
            write_large(path, options)
            measure(f"Loading {options:,} options of ten items", "count", path, "--threads", "1")
        waits = [seconds_after_ctrl_c([excover(), "count", path], delay) for delay in (0.1, 0.5, 1.5)]
        path.write_bytes(subprocess.check_output([excover(), "queens", "export", "24"]))
        for verb in ("count", "sample", "zdd"):
            waits += [seconds_after_ctrl_c([excover(), verb, path], delay) for delay in (0.1, 0.5, 1.5)]
        print_row(f"Stopping after Ctrl-C, the slowest of {len(waits)}", f"{max(waits):.2f}", "")


if __name__ == "__main__":
    main()
