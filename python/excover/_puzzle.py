"""What all puzzles and their solutions have in common."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _core
from ._answers import Estimate, Optimum, estimate_of
from ._errors import InputError, LimitReached
from ._files import FilePath
from ._keywords import SavedSettings, Settings, ask, native_keywords, seeded
from ._ledger import take_saving, work_off
from ._problem import Problem, natural, unless_stopped
from ._proof import proved_listing, proving

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Solution:
    """A solution of a `puzzle`. `options` are its indices in the puzzle's problem."""

    def __init__(self, puzzle: Puzzle[Any], options: Iterable[int]) -> None:
        self.puzzle = puzzle
        self.options = sorted(options)

    @cached_property
    def _fields(self) -> Any:
        return json.loads(self.puzzle._native.json(self.options))

    def svg(self) -> str:
        """A picture of it."""
        return self.puzzle._native.svg([self.options])

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return self.puzzle._native.text(self.options).rstrip("\n")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return (self.options, self.puzzle._recipe) == (other.options, other.puzzle._recipe)

    def __hash__(self) -> int:
        return hash(tuple(self.options))


def svg(solutions: Iterable[Solution]) -> str:
    """One picture of several solutions of one puzzle, side by side.

    >>> from excover.puzzles import Queens
    >>> svg(Queens(6).solutions()).startswith("<svg")
    True
    """
    solutions = list(solutions)
    if not solutions or any(each.puzzle._recipe != solutions[0].puzzle._recipe for each in solutions):
        raise InputError("a picture takes one or more solutions of the same puzzle")
    return solutions[0].puzzle._native.svg([each.options for each in solutions])


S = TypeVar("S", bound=Solution)


class Puzzle(Generic[S]):
    """The verbs of all puzzles. Each takes the `Settings`.

    With `distinct`, solutions that differ only by a symmetry of the puzzle are taken as one. `proof` is a file for a
    proof of the answer, which VeriPB checks against `problem` as OPB.
    """

    _solution: type[S]
    _float_costs = False

    def _make(self, *recipe: Any) -> None:
        """`recipe` names a native constructor or a puzzle of the library's table, and then gives the arguments.

        It is all that needs to be pickled.
        """
        self._recipe = recipe
        make = getattr(_core.Puzzle, recipe[0], partial(_core.Puzzle.listed, recipe[0]))
        self._native: _core.Puzzle = make(*recipe[1:])

    @classmethod
    def _made(cls, *recipe: Any) -> Self:
        puzzle = cls.__new__(cls)
        puzzle._make(*recipe)
        return puzzle

    def __reduce__(self) -> tuple[Any, ...]:
        state = {key: value for key, value in vars(self).items() if key not in ("_native", "_recipe", "problem")}
        return self._made, self._recipe, state

    def __repr__(self) -> str:
        return f"<excover.puzzles.{type(self).__name__} of {self._native.problem().option_count()} options>"

    @cached_property
    def problem(self) -> Problem:
        """The exact cover problem, for any other question. `decode` says what its solutions mean."""
        return Problem._of(self._native.problem(), None, None, None, self._float_costs)

    def decode(self, options: Iterable[int]) -> S:
        """The solution that these options of `problem` stand for."""
        options = list(options)
        for violation in self.problem.violations(options):
            raise InputError(f"that is no solution of the puzzle: {violation}")
        return self._solution(self, options)

    def solve(self, *, proof: FilePath | None = None, **settings: Unpack[Settings]) -> S | None:
        """A solution, or None if there is none."""
        with proving(proof, settings) as proved:
            return next(self.solutions(**proved), None)

    def solutions(
        self, *, distinct: bool = False, proof: FilePath | None = None, **settings: Unpack[Settings]
    ) -> Iterator[S]:
        """The solutions, found as they are asked for."""
        found = proved_listing(proof, native_keywords(settings), lambda own: self._native.solutions(own, distinct))
        return map(partial(self._solution, self), found)

    def count(self, *, distinct: bool = False, proof: FilePath | None = None, **settings: Unpack[SavedSettings]) -> int:
        """The number of solutions. With a `checkpoint` file, a count that was stopped or killed goes on from there."""
        if proof is not None:
            with proving(proof, settings) as proved:
                return self.count(distinct=distinct, **proved)
        path, every = take_saving(settings)
        if path is None:
            return ask(self._native.count, settings, distinct)
        ledger, limit = ask(work_off, settings, (self._native, distinct), ("count", 1), path, every)
        unless_stopped(None, limit)
        return ledger.count()

    def sample(self, n: int = 1, **settings: Unpack[Settings]) -> list[S]:
        """`n` independent and exactly uniform solutions, or none if there is none. Only a `seed` repeats them."""
        samples = ask(self._native.sample, seeded(settings), natural("n", n))
        return [self._solution(self, options) for options in samples]

    def estimate(self, probes: int | None = None, **settings: Unpack[Settings]) -> Estimate:
        """The size of a search for all solutions without the help of symmetry."""
        probes = None if probes is None else natural("probes", probes, 2)
        return estimate_of(ask(self._native.estimate, settings, probes))

    def _optimum(self, problem: Problem, maximize: bool, proof: FilePath | None, settings: Any) -> Optimum | None:
        """The best solution by the costs of a problem that has the puzzle's options."""

        def decoded(found: Optimum | None) -> Optimum | None:
            return found and found._replace(solution=self._solution(self, found.solution))

        try:
            return decoded(problem.optimize(maximize=maximize, proof=proof, **settings))
        except LimitReached as limit:
            limit.partial = decoded(limit.partial)
            raise

    def explain(self, **settings: Unpack[Settings]) -> str | None:
        """Why there is no solution, or None if there is one.

        >>> from excover.puzzles import Packing
        >>> Packing(board=".###/####/####/###.", pieces={"D": {"shape": "##", "count": "any"}}).explain()
        "chessboard parity: the board has 6 black and 8 white cells to fill, ..."
        """
        if self.solve(**settings) is not None:
            return None
        return ask(self._native.why_none, settings) or str(self.problem.explain(**settings))
