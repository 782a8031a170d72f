"""A line of progress on standard error, for terminals and notebooks. A log gets a line a minute."""

from __future__ import annotations

import sys
import time
from decimal import Decimal

from ._answers import Progress

QUIET_START = 0.5
LOG_INTERVAL = 60
WIDTH = 20


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _time_left(elapsed: float, fraction: float) -> str:
    if fraction * 1e10 < elapsed:
        return "no end in sight"
    seconds = max(elapsed * (1 - fraction) / fraction, 1)
    for unit, word in ((31_557_600, "years"), (86_400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * unit:
            return f"about {seconds / unit:,.0f} {word} left"
    return f"about {seconds:.0f} s left"


class Bar:
    """Shows each `Progress` that it is called with, after half a second, and erases itself when it is done with."""

    def __init__(self) -> None:
        self._started = self._next_line = time.monotonic()
        self._length = 0

    def __call__(self, progress: Progress) -> None:
        elapsed = time.monotonic() - self._started
        if elapsed < QUIET_START:
            return
        if progress.bound is None:
            words = [_time_left(elapsed, progress.fraction)]
        else:
            words = [
                "nothing found yet" if progress.cost is None else f"cost {progress.cost}",
                f"bound {progress.bound}",
            ]
        for number, noun in ((progress.solutions, "solutions"), (progress.nodes, "nodes")):
            if number:
                words.append(f"{Decimal(number):.3g} {noun}" if number >= 10**9 else f"{number:,} {noun}")
        self._show(f"[{'#' * int(WIDTH * progress.fraction):{WIDTH}}] {progress.fraction:4.0%} {', '.join(words)}")

    def _show(self, line: str) -> None:
        if is_watched():
            print(f"\r{line:{self._length}}", end="", file=sys.stderr, flush=True)
            self._length = len(line)
        elif time.monotonic() >= self._next_line:
            print(line, file=sys.stderr, flush=True)
            self._next_line = time.monotonic() + LOG_INTERVAL

    def erase(self) -> None:
        if self._length:
            print(f"\r{'':{self._length}}\r", end="", file=sys.stderr, flush=True)
            self._length = 0

    # Nobody else knows when an iterator is done with.
    __del__ = erase
