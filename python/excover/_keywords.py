"""The keywords that many calls share."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, TypeVar

from ._answers import Progress, Stats, progress_of
from ._bar import Bar
from ._errors import InputError
from ._files import FilePath

if TYPE_CHECKING:
    from ._symmetry import GivenGroup

T = TypeVar("T")

Bounds = int | range | tuple[int, int | None]


class Settings(TypedDict, total=False):
    """How to search. None stands for the default, and no setting changes a count or a least cost.

    threads: By default one for `solve`, `solutions` and `explain`, whose answers are then the same in every run, and
        every core for the rest.
    time_limit: Seconds, after which `TimeLimit` is raised. For an iterator they count from when it was made.
    node_limit: About how many nodes, after which `NodeLimit` is raised.
    memory: The most bytes for the search; by default a quarter of what the machine or the control group has.
    seed: The seed of all that is random; by default a new one for each `sample`, and otherwise 0.
    progress: True for a bar on standard error, or a function that is given a `Progress` up to ten times a second. If it
        raises, the search stops.
    stats: A function that is given the `Stats` at the end, such as `print`.
    engine, method, branching, look_ahead, preprocess, parts, vectors: They force what the planner would choose.
    """

    threads: int | None
    time_limit: float | None
    node_limit: int | None
    memory: int | None
    seed: int | None
    progress: bool | Callable[[Progress], object] | None
    stats: Callable[[Stats], object] | None
    engine: Literal["auto", "links", "bits", "sat"] | None
    method: Literal["auto", "search", "memo", "sweep", "decomposition", "inclusion-exclusion", "learning"] | None
    branching: Literal["auto", "fewest", "first", "marked-first", "marked-last", "least-need", "failures"] | None
    look_ahead: bool | None
    preprocess: bool | None
    parts: bool | None
    vectors: Literal["avx512", "avx2", "portable"] | None


class Question(Settings, total=False):
    """`Settings`, and what narrows a question down.

    take, ban: The options that every solution must have, or must lack.
    symmetry: True or False forces whether the search uses the problem's symmetries.
    group: Symmetries to use in place of those that are found. It is a list of generators, each a dict or a function
        from items to their images, a list of cycles of items, or a `Symmetry`. It may also be a `Group`, or the text
        or the `Path` of a group file.
    invariant: Only the solutions that the whole group leaves unchanged.
    """

    take: Iterable[Any] | None
    ban: Iterable[Any] | None
    symmetry: bool | None
    group: GivenGroup | None
    invariant: bool | None


class Posed(TypedDict, total=False):
    """What an OPB file needs to know of the question that a proof answers."""

    take: Iterable[Any] | None
    ban: Iterable[Any] | None
    maximize: bool
    fewest: bool


class Saving(TypedDict, total=False):
    """How a long search survives a crash.

    checkpoint: A file that is written atomically as the search goes on, and when it ends in any way. The same call then
        resumes, or gives the finished answer again. It is the file of the command's `--checkpoint`.
    checkpoint_every: The seconds between two savings; by default 60.
    """

    checkpoint: FilePath | None
    checkpoint_every: float | None


class SavedSettings(Settings, Saving, total=False):
    """The keywords of a puzzle's verb that can have a checkpoint."""


class SavedQuestion(Question, Saving, total=False):
    """The keywords of a question that can have a checkpoint."""


class Soft(NamedTuple):
    """Bounds that may be missed, at a price for each unit `under` or `over` them. A bound without a price is hard.

    >>> import excover
    >>> problem = excover.Problem({"ida": ["mon"]}, bounds={"mon": Soft(2, under=10)}, costs={"ida": 3})
    >>> problem.optimize().cost
    13
    """

    bounds: Any
    under: Any = None
    over: Any = None


class Model(TypedDict, total=False):
    """What a problem has besides its options: see `Problem`."""

    primary: Iterable[Hashable] | None
    secondary: Iterable[Hashable] | None
    bounds: Mapping[Any, Bounds | Soft] | None
    colors: Mapping[Any, Mapping[Any, Hashable]] | Iterable[Mapping[Any, Hashable] | None] | None
    amounts: Mapping[Any, Mapping[Any, int]] | Iterable[Mapping[Any, int] | None] | None
    repeats: float | Mapping[Any, float] | Iterable[float | None] | None
    costs: Mapping[Any, Any] | Iterable[Any] | None
    empty_cost: Any
    at_least_once: bool


class Shortcut(Model, Question, total=False):
    """The keywords of both a problem and a question."""


class SavedShortcut(Shortcut, Saving, total=False):
    """The same for a question that can have a checkpoint."""


def reporter(progress: bool | Callable[[Progress], object] | None) -> Callable[[Progress], object] | None:
    """What the `progress` keyword stands for."""
    if progress is not None and not isinstance(progress, bool) and not callable(progress):
        raise TypeError(f"progress is True or a function, not {progress!r}")
    return Bar() if progress is True else progress or None


def native_keywords(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with callbacks that take the native module's plain values."""
    keywords = dict(settings)
    report, stats = reporter(keywords.pop("progress", None)), keywords.get("stats")
    if report is not None:
        keywords["progress"] = lambda *plain: report(progress_of(*plain))
    if stats is not None:
        if not callable(stats):
            raise TypeError(f"stats is a function, such as print, not {stats!r}")
        keywords["stats"] = lambda *plain: stats(Stats(*plain))
    return keywords


def objective(maximize: bool, fewest: bool) -> str:
    if maximize and fewest:
        raise InputError("maximize and fewest don't go together")
    return "greatest" if maximize else "fewest" if fewest else "least"


def seeded(settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """The settings with a new seed, unless they have one."""
    if settings.get("seed") is not None:
        return settings
    return {**settings, "seed": int.from_bytes(os.urandom(8), "little")}


def ask(question: Callable[..., T], settings: Mapping[str, Any], *arguments: object) -> T:
    """Calls a native method with the settings, and clears its progress bar however it ends."""
    if not settings:
        return question(settings, *arguments)
    if settings.get("progress") is not True:
        return question(native_keywords(settings), *arguments)
    bar = Bar()
    try:
        return question(native_keywords({**settings, "progress": bar}), *arguments)
    finally:
        bar.erase()
