"""A question's open work and its checkpoint file, for searches here and on a cluster alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from . import _core
from ._errors import CheckpointError, LimitReached
from ._files import FilePath
from ._model import warn

# What to ask: "count", "first" or an objective, and how many of the best solutions are wanted.
Query = tuple[str, int]

# The seconds between two savings, by default.
EVERY = 60


def take_saving(keywords: Any) -> tuple[FilePath | None, float]:
    """Takes a checkpoint's file and interval out of the keywords."""
    path, every = keywords.pop("checkpoint", None), keywords.pop("checkpoint_every", None)
    return path, EVERY if every is None else every


def complain(why: str) -> None:
    warn(f"the checkpoint {why}; it keeps what was last saved")


def save(ledger: _core.Ledger, last: bool = False) -> None:
    """A full disk is no reason to lose the work in memory too, so it only warns."""
    try:
        ledger.save(last)
    except CheckpointError as error:
        complain(str(error))


def work_off(
    keywords: Mapping[str, Any],
    subject: _core._Subject,
    query: Query,
    path: FilePath | None,
    every: float,
    work: Callable[[_core.Ledger], None] = lambda ledger: ledger.run(complain),
) -> tuple[_core.Ledger, LimitReached | None]:
    """Opens a ledger, does its work, and saves it however that ends. Gives it with the limit, if it met one."""
    ledger = _core.Ledger(keywords, subject, *query, path, every)
    try:
        work(ledger)
    except LimitReached as limit:
        return ledger, limit
    finally:
        save(ledger, last=True)
    return ledger, None
