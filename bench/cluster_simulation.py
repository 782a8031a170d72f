#!/usr/bin/env python3
"""Records the tasks of a real count, and from them SIMULATES a count of a core-month on 100 and 1,000 workers.

The record shows how unevenly work is cut, how wrong its estimated sizes are, and what slicing costs. The simulation
takes the tree to be like that at every scale. It lends tasks by the ledger's rule and times slices by the driver's,
with one scheduler that handles a task at a time. Workers are equal, and none fails.
"""

import argparse
import heapq
import random
import time
from dataclasses import dataclass, field
from pathlib import Path

import excover
from cluster_count import problem_of
from excover import _core
from excover.distributed._pace import LONGEST, slice_seconds
from timing import print_header, print_row

MONTH = 30 * 86_400
# As in the library: the ledger's tasks for each worker, and the share of a slice that probing for a cut may add.
TASKS_PER_WORKER = 3
PROBING = 1 / 32


@dataclass
class Task:
    estimate: float
    seconds: float
    left: range
    # Its seconds with those of all that it left over.
    whole: float = 0


@dataclass
class Record:
    tasks: int
    # The seconds of all slices, less those of the same count in one piece, for each slice.
    overhead: float
    # For each part of each cut: its true size as a multiple of an even share, and its estimate over its true size.
    parts: list[tuple[float, float]] = field(default_factory=list)


def record(problem: excover.Problem, workers: int, seconds: float) -> Record:
    """Does the tasks of so many workers one after another, in slices of so many seconds."""
    started = time.process_time()
    count = problem.count(threads=1, method="search")
    plain = time.process_time() - started

    native, tasks, next_id = problem._labeled.native, {}, 1
    ledger, worker = _core.Ledger({}, native, "count", 1, None, 0), _core.Worker({"method": "search"}, native)
    while lent := ledger.lend(workers):
        others, started = ledger.open_tasks() - 1, time.process_time()
        ledger.settle(worker.work(lent[2], seconds) or b"")
        left = range(next_id, next_id := next_id + ledger.open_tasks() - others)
        tasks[lent[0]] = Task(lent[1], time.process_time() - started, left)
    assert ledger.count() == count

    for _, task in sorted(tasks.items(), reverse=True):
        task.whole = task.seconds + sum(tasks[part].whole for part in task.left)
    made = Record(len(tasks), max(0, tasks[0].whole - plain) / len(tasks))
    for parts in ([tasks[part] for part in task.left] for task in tasks.values() if len(task.left) > 1):
        even = sum(part.whole for part in parts) / len(parts)
        made.parts += [(part.whole / even, part.estimate / part.whole) for part in parts]
    return made


def efficiency(made: Record, work: float, workers: int, cost: float, trip: float, seed: int) -> float:
    """`work` over the workers' time. A task takes the scheduler `cost` seconds, and idles its worker for `trip`."""
    rng = random.Random(seed)
    # Waiting tasks by their estimates, negated, with their true sizes. Running ones by their ends, with their rests.
    waiting, estimated = [(-1.0, work)], 1.0
    running: list[tuple[float, float, list[tuple[float, float]]]] = []
    now = 0.0
    while waiting or running:
        while waiting and len(running) < workers:
            seconds = slice_seconds(now, len(waiting) + len(running), workers, LONGEST)
            negated, size = heapq.heappop(waiting)
            fair = int(TASKS_PER_WORKER * workers * -negated / max(estimated, -negated))
            parts = 1 if workers == 1 else max(fair, 2 if len(waiting) < workers else 1)
            busy, left = min(size, seconds), []
            if size > seconds:
                drawn = rng.choices(made.parts, k=parts)
                unit = (size - seconds) / sum(share for share, _ in drawn)
                left = [(-share * unit * error, share * unit) for share, error in drawn]
                busy *= 1 + PROBING * (parts > 1)
            now += cost
            heapq.heappush(running, (now + trip + made.overhead + busy, negated, left))
        end, negated, left = heapq.heappop(running)
        now, estimated = max(now, end), estimated + negated - sum(part[0] for part in left)
        for part in left:
            heapq.heappush(waiting, part)
    return work / (workers * now)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="+", help="files, or numbers of queens, that take some seconds to count")
    parser.add_argument("--cost", type=float, required=True, help="a task's ms of scheduler, from cluster_count.py")
    parser.add_argument("--round", type=float, required=True, help="a task's ms for a round, from the same")
    arguments = parser.parse_args()
    runs = {"A minute on 2": (60, 2), "A month on 100": (MONTH, 100), "A month on 1,000": (MONTH, 1000)}
    print_header("Recorded", "Tasks", "Largest part", "Slicing, ms", *(f"{name}, simulated" for name in runs))
    for name in arguments.problems:
        made = record(problem_of(name), 100, 0.005)
        times = arguments.cost / 1e3, arguments.round / 1e3
        worst = (min(efficiency(made, *run, *times, seed) for seed in range(3)) for run in runs.values())
        largest = f"{max(made.parts)[0]:.0f}x even"
        print_row(
            Path(name).stem, made.tasks, largest, f"{1e3 * made.overhead:.1f}", *(f"{each:.1%}" for each in worst)
        )


if __name__ == "__main__":
    main()
