#!/usr/bin/env python3
"""Times a count on a local Dask cluster with one worker and with two, and what a task costs the scheduler."""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import excover
from distributed import Client, LocalCluster
from timing import print_header, print_row


def problem_of(name: str) -> excover.Problem:
    """A file's problem, or for a number that of so many queens."""
    return excover.puzzles.Queens(int(name)).problem if name.isdigit() else excover.Problem.read(name)


@contextmanager
def cluster(workers: int) -> Iterator[Client]:
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as local,
        Client(local) as client,
    ):
        yield client


def tasks_done(client: Client) -> int:
    def done(dask_worker: Any) -> int:
        return int(dask_worker.state.executed_count)

    return sum(client.run(done).values())


def cpu_seconds(client: Client) -> float:
    return float(sum(client.run(time.process_time).values()))


def task_cost() -> None:
    """The shortest slices there are. The scheduler is in this process, so its time is counted with the driver's."""
    with cluster(2) as client:
        wall, cpu = time.perf_counter(), time.process_time()
        with suppress(excover.TimeLimit):
            excover.distributed.count(problem_of("20"), client, slice_seconds=1e-6, time_limit=4, engine="links")
        wall, cpu, tasks = time.perf_counter() - wall, time.process_time() - cpu, tasks_done(client)
    print(
        f"{tasks} tasks: {1e3 * cpu / tasks:.1f} ms of scheduler and driver each, {2e3 * wall / tasks:.1f} ms a round"
    )


def scaling(problem: excover.Problem) -> None:
    print_header("Workers", "Count", "Tasks", "Workers' CPU, s", "Wall, s", "Speed-up")
    times = []
    for workers in (1, 2):
        with cluster(workers) as client:
            before, started = cpu_seconds(client), time.perf_counter()
            count = excover.distributed.count(problem, client, progress=False)
            times.append(time.perf_counter() - started)
            seconds = (f"{each:.1f}" for each in (cpu_seconds(client) - before, times[-1]))
            print_row(workers, count, tasks_done(client), *seconds, f"{times[0] / times[-1]:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", nargs="?", help="a file or a number of queens; with none, the cost of a task")
    name = parser.parse_args().problem
    task_cost() if name is None else scaling(problem_of(name))
