"""What runs on the cluster: the problem as a plugin of each worker, and the task that uses it.

A worker plugin is sent to each worker once, also to those that join or restart later. Tasks then depend on no data, so
the scheduler gives them to whichever thread is free.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, cast
from uuid import uuid4

from distributed import Client, Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from .. import _core
from ..puzzles import Puzzle

# A problem, or a puzzle and whether its classes are to be counted.
Subject = _core.Problem | tuple[Puzzle[Any], bool]


def native(subject: Subject) -> _core._Subject:
    return (subject[0]._native, subject[1]) if isinstance(subject, tuple) else subject


class Solvers(WorkerPlugin):
    """The problem, and on a worker its solvers."""

    def __init__(self, subject: Subject, keywords: Mapping[str, Any]) -> None:
        self._subject = subject
        self._keywords = dict(keywords)

    def setup(self, worker: Worker) -> None:
        limit = worker.memory_manager.memory_limit
        if limit and self._keywords.get("memory") is None:
            self._keywords["memory"] = limit // (4 * worker.state.nthreads)
        self.native = _core.Worker(self._keywords, native(self._subject))

    def teardown(self, worker: Worker) -> None:
        self.native.stop()


class Janitor(SchedulerPlugin):
    """Takes the problem off the cluster if its driver dies."""

    def __init__(self, name: str, client: str) -> None:
        self.name = name
        self._client = client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client and self.name in scheduler.worker_plugins:
            scheduler.remove_plugin(self.name)
            scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def excover_slice(name: str, task: bytes, seconds: float) -> bytes | None:
    """The report, or None if the run is over or the worker is closing. The dashboard shows this function's name."""
    solvers = cast(Solvers | None, get_worker().plugins.get(name))
    return None if solvers is None else solvers.native.work(task, seconds)


@contextmanager
def installed(client: Client, subject: Subject, keywords: Mapping[str, Any]) -> Iterator[str]:
    """Keeps the problem on the cluster for a block, under the name that it yields. Leaving ends all its slices."""
    name = f"excover-{uuid4().hex}"
    try:
        client.register_plugin(Janitor(name, client.id), name=name)
        # A worker that dies just now is no reason to fail: the others have the plugin, and new ones will get it.
        with suppress(OSError):
            client.register_plugin(Solvers(subject, keywords), name=name)
        yield name
    finally:
        # The cluster may be gone, and that must not hide an answer or the first error.
        for unregister in (client.unregister_worker_plugin, client.unregister_scheduler_plugin):
            with suppress(Exception):
                unregister(name)
