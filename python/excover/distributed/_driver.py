"""The driver: it keeps one task in flight for each thread of the cluster, and swaps each for its report.

The ledger counts a task only in exchange for its report and only once, so nothing here can make a count wrong.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client, KilledWorker

from .. import _core
from .._answers import Progress, progress_of
from .._errors import Error
from .._ledger import save
from ._pace import slice_seconds
from ._plugins import Subject, excover_slice, installed

# The seconds between two looks at the limits, and at the size of the cluster.
REVIEW = 0.1
CENSUS = 1.0
# Dask tries a task on several workers before it gives up. A task that it gives up on this often is itself to blame.
MOST_LOSSES = 5


class _Flight:
    """The tasks that are on the cluster."""

    def __init__(self, client: Client, name: str, ledger: _core.Ledger, longest: float) -> None:
        self._executor = client.get_executor()
        self._name = name
        self._ledger = ledger
        self._longest = longest
        self._started = time.monotonic()
        self._ids: dict[Future[bytes | None], int] = {}
        self._landed: SimpleQueue[Future[bytes | None]] = SimpleQueue()
        self._losses: Counter[int] = Counter()

    def fill(self, threads: int) -> None:
        while len(self._ids) < threads and (lent := self._ledger.lend(threads)):
            seconds = slice_seconds(time.monotonic() - self._started, self._ledger.open_tasks(), threads, self._longest)
            future = self._executor.submit(excover_slice, self._name, lent[2], seconds)
            self._ids[future] = lent[0]
            future.add_done_callback(self._landed.put)

    def settle_next(self, timeout: float) -> None:
        try:
            future = self._landed.get(timeout=timeout)
        except Empty:
            return
        task, report, cause = self._ids.pop(future), None, None
        try:
            report = future.result()
        except KilledWorker as killed:
            cause = killed
        if report is not None:
            self._ledger.settle(report)
            return
        self._losses[task] += 1
        if self._losses[task] >= MOST_LOSSES:
            raise Error("a task was lost again and again; if workers run out of memory, give a lower memory") from cause
        self._ledger.recall(task)

    def abandon(self) -> None:
        for future in self._ids:
            future.cancel()


def drive(
    client: Client,
    subject: Subject,
    keywords: Mapping[str, Any],
    longest: float,
    report: Callable[[Progress], object] | None,
    ledger: _core.Ledger,
) -> None:
    """Has the cluster do all the ledger's open work."""
    if not ledger.open_tasks():
        return
    settings = {keyword: value for keyword, value in keywords.items() if keyword not in ("time_limit", "node_limit")}
    with installed(client, subject, settings) as name:
        flight, threads, reviewed, counted = _Flight(client, name, ledger, longest), 1, -REVIEW, -CENSUS
        try:
            while ledger.open_tasks():
                now = time.monotonic()
                if now >= reviewed + REVIEW:
                    reviewed, progress = now, progress_of(*ledger.review())
                    save(ledger)
                    if report is not None:
                        report(progress)
                if now >= counted + CENSUS:
                    counted, threads = now, max(1, sum(client.nthreads().values()))
                flight.fill(threads)
                flight.settle_next(REVIEW)
        finally:
            flight.abandon()
