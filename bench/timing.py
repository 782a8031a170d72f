"""What the benchmarks share: timing a whole process, and printing a table."""

import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Run:
    """One run of a program. `status` is None if it was stopped for taking too long."""

    cpu: float
    wall: float
    megabytes: float
    status: int | None
    stdout: str
    stderr: str


def excover() -> str:
    """The binary to time: EXCOVER, or else the release build."""
    path = os.environ.get("EXCOVER", str(ROOT / "target/release/excover"))
    return shutil.which(path) or sys.exit(f"there is no {path}: run `cargo build --release`, or set EXCOVER")


def run_once(command: Sequence[str | Path], stdin: Path | None = None, timeout: float = 60) -> Run:
    """Runs a command to its end, or kills it after `timeout` seconds."""
    with (
        (stdin or Path(os.devnull)).open("rb") as source,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=out, stderr=err)
        timer = threading.Timer(timeout, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        return Run(
            cpu=usage.ru_utime + usage.ru_stime,
            wall=wall,
            megabytes=usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
            status=None if wall >= timeout else process.returncode,
            stdout=out.read().decode(errors="replace"),
            stderr=err.read().decode(errors="replace"),
        )


def best_of(command: Sequence[str | Path], stdin: Path | None = None, timeout: float = 60, repeats: int = 3) -> Run:
    """The run with the least CPU time of `repeats`, or of fewer once they have taken a second."""
    runs = [run_once(command, stdin, timeout)]
    while len(runs) < repeats and sum(run.wall for run in runs) < 1:
        runs.append(run_once(command, stdin, timeout))
    return min(runs, key=lambda run: run.cpu)


def ticks(run: Run) -> int:
    """The work of a run of excover that had `--profile`."""
    return int(re.findall(r"work: +(\d+)", run.stderr)[0])


def geometric_mean(values: Iterable[float]) -> float:
    logarithms = [math.log(value) for value in values]
    return math.exp(sum(logarithms) / len(logarithms))


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))
