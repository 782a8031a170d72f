"""Counts, first solutions and optima on a Dask cluster. It needs the `dask` extra, on the workers too.

A task works for a slice of time, and returns its result with the work left over. So a skewed tree balances itself, a
lost worker costs one slice, and workers may join at any time.

Each function takes a `Problem`, or options with a problem's keywords, then a Dask `Client` or None for the current one.
It takes the keywords of the problem's own methods, but for `threads` and `stats`, and also:

checkpoint, checkpoint_every: The file, the same as that of `Problem.count` and the command, and the seconds between
    two savings.
slice_seconds: The most that a task is meant to take. Slices are shorter while a run is young or workers are idle.
progress: By default a bar in a terminal or a notebook. True also writes a line a minute to a log.
memory: For each thread of a worker; by default a quarter of its share of the worker's limit.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

try:
    from distributed import Client, get_client
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError('excover.distributed needs Dask: pip install "dask[distributed]"') from missing

from .. import _core, sudoku
from .._answers import Optimum
from .._bar import Bar, is_watched
from .._contents import Options
from .._errors import CheckpointError, InputError, LimitReached
from .._keywords import SavedShortcut, objective, reporter
from .._ledger import Query, take_saving, work_off
from .._problem import Problem, natural, unless_stopped
from .._shortcuts import split
from ..puzzles import Puzzle
from ._driver import drive
from ._pace import LONGEST
from ._plugins import Subject, native

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["best", "count", "optimize", "solve"]


class Keywords(SavedShortcut, total=False):
    slice_seconds: float


def _run(
    options: Options, client: Client | None, query: Query, keywords: Any, distinct: bool = False
) -> tuple[Problem, _core.Ledger, LimitReached | None]:
    problem, question = split(options.problem if isinstance(options, Puzzle) else options, keywords)
    is_puzzle = isinstance(options, Puzzle)
    keywords = dict(problem._assumed(question, distinct and not is_puzzle))
    is_narrowed = keywords.get("_take") or keywords.get("_ban") or keywords.keys() & {"_group", "_invariant"}
    for keyword in keywords.keys() & {"threads", "stats"}:
        raise TypeError(f"{keyword} does not apply to a cluster, where each thread of a worker does its own tasks")
    path, every = take_saving(keywords)
    longest, progress = keywords.pop("slice_seconds", LONGEST), keywords.pop("progress", None)
    if not longest > 0:
        raise InputError(f"slice_seconds is a number above 0, not {longest!r}")
    client = get_client() if client is None else client
    if client.asynchronous:
        raise InputError("the client is asynchronous: make one without asynchronous=True")
    report = reporter(is_watched() if progress is None else progress)

    def work_on(subject: Subject) -> tuple[Problem, _core.Ledger, LimitReached | None]:
        work = partial(drive, client, subject, keywords, longest, report)
        return problem, *work_off(keywords, native(subject), query, path, every, work)

    try:
        # Assumptions break a puzzle's symmetries, so under them it is counted as its problem.
        if not isinstance(options, Puzzle) or query[0] != "count" or is_narrowed:
            if distinct and is_puzzle:
                raise InputError("distinct is for a whole puzzle: give its problem, to use take, ban or group")
            return work_on(problem._labeled.native)
        try:
            return work_on((options, distinct))
        except CheckpointError as refusal:
            # The checkpoint may be that of the puzzle's problem, which has the same count.
            if not distinct:
                with suppress(CheckpointError):
                    return work_on(problem._labeled.native)
            raise refusal
    finally:
        if isinstance(report, Bar):
            report.erase()


def _ranking(given: Options, solved: Problem, ledger: _core.Ledger, fewest: bool) -> list[Optimum]:
    ranking = solved._ranking(ledger.ranking(), fewest)
    if isinstance(given, Puzzle):
        return [found._replace(solution=given.decode(found.solution)) for found in ranking]
    return ranking


def count(
    problem: Options, client: Client | None = None, *, distinct: bool = False, **keywords: Unpack[Keywords]
) -> int:
    """The number of solutions of a problem, a puzzle or a Sudoku `Grid`.

    With `distinct` it counts their classes: under a puzzle's own symmetries, or under all that a problem has.
    """
    if isinstance(problem, sudoku.Grid):
        problem = sudoku.problem(problem)
    _, ledger, limit = _run(problem, client, ("count", 1), keywords, distinct)
    unless_stopped(None, limit)
    return ledger.count()


def solve(problem: Options, client: Client | None = None, **keywords: Unpack[Keywords]) -> Any:
    """The first solution that any worker finds, or None if there is none."""
    solved, ledger, limit = _run(problem, client, ("first", 1), keywords)
    unless_stopped(None, limit)
    solution = ledger.solution()
    if solution is None:
        return None
    return problem.decode(solution) if isinstance(problem, Puzzle) else solved._answer(solution)


def optimize(
    problem: Options,
    client: Client | None = None,
    *,
    maximize: bool = False,
    fewest: bool = False,
    **keywords: Unpack[Keywords],
) -> Optimum | None:
    """The solution of least cost, or None if there is no solution: see `Problem.optimize`."""
    solved, ledger, limit = _run(problem, client, (objective(maximize, fewest), 1), keywords)
    return unless_stopped(next(iter(_ranking(problem, solved, ledger, fewest)), None), limit)


def best(
    problem: Options,
    k: int,
    client: Client | None = None,
    *,
    maximize: bool = False,
    fewest: bool = False,
    **keywords: Unpack[Keywords],
) -> list[Optimum]:
    """The `k` best solutions, the best first, or all if there are fewer."""
    solved, ledger, limit = _run(problem, client, (objective(maximize, fewest), natural("k", k, 1)), keywords)
    return unless_stopped(_ranking(problem, solved, ledger, fewest), limit)
