"""What rosters, timetables and cutting orders, and their solutions, have in common."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from operator import index
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from . import _core, _files, _puzzle, _reading
from ._answers import Estimate, Optimum
from ._errors import InputError, TimeLimit
from ._files import FilePath
from ._keywords import SavedSettings, Settings, ask
from ._model import cost_text
from ._problem import Problem, unless_stopped

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Number = int | Decimal


def to_json(data: object) -> str:
    """Plain data as JSON. Decimals, fractions and dates become text."""

    def plain(value: Any) -> object:
        if isinstance(value, Mapping):
            return dict(value)
        return index(value) if hasattr(value, "__index__") else cost_text(value)

    try:
        return json.dumps(data, default=plain, allow_nan=False)
    except ValueError as error:
        raise InputError(str(error)) from None


def from_json(text: str | bytes) -> Any:
    return json.loads(text, parse_float=Decimal)


class Audit(NamedTuple):
    """What the checker finds: each breach of a hard rule, and what is paid for. It is true if there is no breach."""

    faults: list[str]
    charges: list[tuple[str, Number]]
    cost: Number

    def __bool__(self) -> bool:
        return not self.faults


class Solution:
    """A solution of a `schedule`. It prints as a table, and draws itself in Jupyter."""

    def __init__(self, schedule: Schedule[Any], text: str) -> None:
        self.schedule = schedule
        self._json = text

    @property
    def _fields(self) -> Any:
        return from_json(self._json)

    @property
    def cost(self) -> Number:
        """What it pays, by the checker."""
        return self.schedule.verify(self).cost

    def rows(self) -> list[list[str]]:
        """The cells of its table, headings first."""
        rows: list[list[str]] = from_json(self.schedule._native.show(self._json, "rows"))
        return rows

    def svg(self) -> str:
        """A picture of it."""
        return self.schedule._native.show(self._json, "svg").decode()

    def write(self, path: FilePath) -> None:
        """Saves it by the file's extension: as a table in .csv, .tsv or .xlsx, as .svg or .json, or else as text."""
        extension = _files.extension(path)
        format = extension if extension in ("csv", "tsv", "xlsx", "svg", "json") else "text"
        _files.write(path, self.schedule._native.show(self._json, format), format)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return self.schedule._native.show(self._json, "text").decode().rstrip("\n")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return (self._json, self.schedule._recipe) == (other._json, other.schedule._recipe)

    def __hash__(self) -> int:
        return hash(self._json)


class _Cover(_puzzle.Puzzle[_puzzle.Solution]):
    """A schedule's exact cover problem, with the verbs of a puzzle."""

    _solution = _puzzle.Solution

    def __init__(self, native: _core.Puzzle) -> None:
        self._native = native


S = TypeVar("S", bound=Solution)


class Schedule(Generic[S]):
    """The verbs of all schedules. Each takes the `Settings`.

    `optimize`, `solve` and `explain` work at real sizes. The others build the exact cover problem of the hard rules,
    and refuse one that is too large.
    """

    _solution: type[S]

    def _make(self, *recipe: Any) -> None:
        """`recipe` names a native constructor, and then gives its arguments. It is all that needs to be pickled."""
        self._recipe = recipe
        self._native: _core.Schedule = getattr(_core.Schedule, recipe[0])(*recipe[1:])

    @classmethod
    def _made(cls, *recipe: Any) -> Self:
        schedule = cls.__new__(cls)
        schedule._make(*recipe)
        return schedule

    def __reduce__(self) -> tuple[Any, ...]:
        return self._made, self._recipe

    def __repr__(self) -> str:
        return f"<excover.schedules.{type(self).__name__}>"

    def _search(self, settings: Settings, cheapest: bool) -> Optimum | None:
        (is_impossible, best, bound), limit = ask(self._native.search, settings, cheapest)
        if best is None or bound is None:
            gave_up = TimeLimit("nothing was found and nothing was proved; a time_limit lets the search go on")
            return unless_stopped(None, None if is_impossible else limit or gave_up)
        found = Optimum(self._solution(self, best[0]), from_json(best[1]), from_json(bound), best[1] == bound)
        return unless_stopped(found, limit if cheapest else None)

    def optimize(self, **settings: Unpack[Settings]) -> Optimum | None:
        """The cheapest solution with its cost and bound, or None if there is no solution.

        Without a limit, a search that can't prove its answer may end by itself, and `optimal` is then false. After a
        limit, the exception's `partial` is the best so far.
        """
        return self._search(settings, True)

    def solve(self, *, proof: FilePath | None = None, **settings: Unpack[Settings]) -> S | None:
        """Any solution that keeps the hard rules, or None if there is none.

        With a file for a `proof`, it searches the exact cover `problem`, which is far slower.
        """
        if proof is not None:
            solution = self._cover.solve(proof=proof, **settings)
            return None if solution is None else self._decoded(solution)
        found = self._search(settings, False)
        return None if found is None else found.solution

    def explain(self, **settings: Unpack[Settings]) -> str | None:
        """Why there is no solution, or None if there is one."""
        return ask(self._native.explain, settings) if self.solve(**settings) is None else None

    def verify(self, solution: Solution | Mapping[str, Any] | FilePath, *, encoding: str | None = None) -> Audit:
        """Checks and prices a solution. It may also be a file that `write` made and somebody edited, or its JSON."""
        if isinstance(solution, str | os.PathLike):
            text, *others = _reading.read_tables(solution, self._native.read_solutions, encoding)
            if others:
                raise InputError(f"{os.fspath(solution)} has {len(others) + 1} solutions, and verify takes one")
        else:
            text = solution._json if isinstance(solution, Solution) else to_json(solution)
        audit = from_json(self._native.audit(text))
        return Audit(audit["faults"], [(charge["for"], charge["cost"]) for charge in audit["charges"]], audit["cost"])

    @cached_property
    def _cover(self) -> _Cover:
        return _Cover(self._native.puzzle())

    @property
    def problem(self) -> Problem:
        """The exact cover problem, for any other question. `decode` says what its solutions mean."""
        return self._cover.problem

    def _decoded(self, solution: _puzzle.Solution) -> S:
        return self._solution(self, self._cover._native.json(solution.options))

    def decode(self, options: list[int]) -> S:
        """The solution that these options of `problem` stand for."""
        return self._decoded(self._cover.decode(options))

    def solutions(self, *, proof: FilePath | None = None, **settings: Unpack[Settings]) -> Iterator[S]:
        """The solutions, found as they are asked for."""
        return map(self._decoded, self._cover.solutions(proof=proof, **settings))

    def count(self, *, proof: FilePath | None = None, **settings: Unpack[SavedSettings]) -> int:
        """The number of solutions."""
        return self._cover.count(proof=proof, **settings)

    def sample(self, n: int = 1, **settings: Unpack[Settings]) -> list[S]:
        """`n` independent and exactly uniform solutions, or none if there is none. Only a `seed` repeats them."""
        return [self._decoded(solution) for solution in self._cover.sample(n, **settings)]

    def estimate(self, probes: int | None = None, **settings: Unpack[Settings]) -> Estimate:
        """The size of a search for all solutions."""
        return self._cover.estimate(probes, **settings)
