"""What questions give back."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from . import _core

Cost = int | float | Decimal


class Optimum(NamedTuple):
    """One of the best solutions found. The true solution of its rank is no better than `bound`."""

    solution: Any
    cost: Cost
    bound: Cost
    optimal: bool


class Argument(NamedTuple):
    """Weights for some items which show that there is no solution. An option weighs what its items do together.

    Without a `modulus`, the items that must be covered weigh more than all options of positive weight together. With
    one, every option weighs a multiple of it, and the items can't. If `tight` is not empty, it has the weights of a
    count without slack that comes first, and holds each of its items to one of its bounds.
    """

    weights: dict[Any, int]
    modulus: int | None
    tight: dict[Any, int]
    message: str

    def __str__(self) -> str:
        return self.message


class _ConflictFields(NamedTuple):
    items: list[Any]
    contested: list[Any]
    message: str


class Conflict(_ConflictFields):
    """Why there is no solution: the demands of `items` can't all be met within the limits of the `contested` items.

    If it is `minimal`, the rest can be met without the demand of any one of `items`. It may not be if a limit was
    reached, or if there is an `argument` by arithmetic and leaving out items would have taken long. Those two are
    attributes only, so that a conflict unpacks into three values.
    """

    minimal: bool = True
    argument: Argument | None = None

    def __str__(self) -> str:
        return self.message


class Miss(NamedTuple):
    """A soft bound that a solution misses: it covers `item` so many times. The `price` is that of the whole miss."""

    item: Any
    covered: int
    bound: int
    price: Cost | None
    message: str

    def __str__(self) -> str:
        return self.message


class Analysis(NamedTuple):
    """The number of solutions, and for each option the number that contain it."""

    solutions: int
    frequencies: dict[Any, int]

    @property
    def always(self) -> list[Any]:
        """The options that are in every solution. With no solution, there are none."""
        return [option for option, times in self.frequencies.items() if times == self.solutions > 0]

    @property
    def never(self) -> list[Any]:
        """The options that are in no solution."""
        return [option for option, times in self.frequencies.items() if times == 0]


class Figure(NamedTuple):
    """An unbiased estimate and its standard error. A few huge branches make both too low, more often than not."""

    value: float
    error: float


class Estimate(NamedTuple):
    """The size of a plain search on one thread. The planner may well find a shorter way."""

    nodes: Figure
    solutions: Figure
    seconds: Figure
    probes: int


def estimate_of(plain: tuple[tuple[float, float], tuple[float, float], tuple[float, float], int]) -> Estimate:
    nodes, solutions, seconds, probes = plain
    return Estimate(Figure(*nodes), Figure(*solutions), Figure(*seconds), probes)


class Progress(NamedTuple):
    """How far a search has come. `fraction` is an estimate, and may fall. `cost` and `bound` are for optimising."""

    fraction: float
    nodes: int
    solutions: int
    cost: Decimal | None = None
    bound: Decimal | None = None


def progress_of(fraction: float, nodes: int, solutions: int, *gap: str | None) -> Progress:
    return Progress(fraction, nodes, solutions, *(None if cost is None else Decimal(cost) for cost in gap))


class Stats(NamedTuple):
    """The method that led, the planner's decisions, and the work. `profile` has the nodes at each depth."""

    method: str
    decisions: list[str]
    nodes: int
    ticks: int
    threads: int
    profile: list[int]


class Diagram:
    """All solutions as a zero-suppressed decision diagram: see `Problem.zdd`."""

    def __init__(self, native: _core.Diagram, answer: Callable[[list[int]], list[Any]]) -> None:
        self._native = native
        self._answer = answer

    def count(self) -> int:
        """The number of solutions."""
        return self._native.count()

    @property
    def nodes(self) -> int:
        """The number of nodes, without the two terminals."""
        return self._native.node_count()

    def __getitem__(self, rank: int) -> list[Any]:
        """The solution with this rank, from 0. A uniform rank gives a uniform solution."""
        count = self.count()
        solution = self._native.solution(rank % count) if -count <= rank < count else None
        if solution is None:
            raise IndexError("there is no solution of that rank")
        return self._answer(solution)

    def graphillion(self, *, renumbered: bool = False) -> str:
        """The text that Graphillion's `loads` reads, as `excover zdd` writes it."""
        return self._native.graphillion(renumbered).decode()

    def dot(self) -> str:
        """A Graphviz graph."""
        return self._native.dot().decode()

    def __repr__(self) -> str:
        return f"<excover.Diagram of {self.nodes} nodes>"
