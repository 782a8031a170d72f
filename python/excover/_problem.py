"""A problem, and every question about it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from operator import index
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core
from ._answers import Analysis, Argument, Conflict, Diagram, Estimate, Optimum, estimate_of
from ._contents import Contents
from ._errors import InputError, LimitReached
from ._files import FilePath
from ._keywords import Question, SavedQuestion, ask, native_keywords, objective, seeded
from ._ledger import Query, complain, take_saving, work_off
from ._proof import proved_listing, proving
from ._symmetry import Group, SolutionClass, Translator

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")


def natural(name: str, number: int, least: int = 0) -> int:
    """Checks an argument that counts something."""
    if not least <= index(number) < 2**63:
        raise InputError(f"{name} is a whole number from {least} up, not {number}")
    return index(number)


def unless_stopped(answer: T, limit: LimitReached | None) -> T:
    if limit is not None:
        limit.partial = answer
        raise limit
    return answer


class Problem(Contents):
    """An exact cover problem. It never changes, so threads can share it, and it pickles if its labels do.

    `options` is one of:

    - a dict from each option's label to its items. Solutions are then lists of labels.
    - a list of options. Solutions are then lists of indices from 0.
    - a NumPy array or SciPy sparse matrix of 0 and 1, with a row for each option. The items are the columns' indices.
      A pandas DataFrame brings its own labels, and a Series is read as a dict.

    Items, labels and colours are any hashable values. The keywords are:

    primary: The items to cover exactly once; by default all that aren't secondary. If it is given, an item that is in
        neither list is an error.
    secondary: The items to use at most once, or any number of times with one colour.
    bounds: For primary items, how often to cover them: 2, `(1, 3)` with both ends included, or `(1, None)`.
        `Soft(2, under=10)` may be missed at a price.
    colors: For options, a dict from secondary items to their colours. An option can also be such a dict itself, with
        None for an item without a colour.
    amounts: For options, a dict from primary items to how many times the option covers them. An option that is a
        dict can give the amounts of items with `bounds` itself, as in `{"seats": 30}`.
    repeats: For options, or one number for all: how many times a solution may take each, or `math.inf` for as often as
        its items allow. A solution lists an option as often as it takes it.
    costs: For options, a number. Sums are exact, and a float means what it prints as. The default is 0.
    empty_cost: What a cost of None or NaN stands for. Without it, whatever needs the costs is refused.
    at_least_once: Makes it set cover: items that must be covered may be covered more often.

    `colors`, `amounts`, `repeats` and `costs` are dicts by option, or lists in the order of the options.

    >>> problem = Problem(
    ...     {"ann": ["shift", "room"], "bob": ["shift", "room"], "cy": ["shift", "room"]},
    ...     secondary=["room"],
    ...     bounds={"shift": 2},
    ...     colors={"ann": {"room": "warm"}, "bob": {"room": "cold"}, "cy": {"room": "warm"}},
    ... )
    >>> problem.solve()
    ['ann', 'cy']

    Every question takes the `Settings`, and `take` and `ban`: options that a solution must have, or must not. It takes
    `symmetry`, `group` and `invariant` too: see `symmetries`.

    >>> problem.count(ban=["cy"], time_limit=10)
    0

    `solve`, `solutions`, `count` and `optimize` take `proof`, a file for a proof of their answer. VeriPB checks it
    against the problem as OPB: see `write`.
    """

    def _assumed(self, question: Mapping[str, Any], distinct: bool = False) -> Mapping[str, Any]:
        """The keywords, with those that name options or items in the native module's terms."""
        if not distinct and question.keys().isdisjoint(("take", "ban", "group", "invariant")):
            return question
        keywords = dict(question)
        for keyword in ("take", "ban"):
            if (options := keywords.pop(keyword, None)) is not None:
                keywords[f"_{keyword}"] = self._indices(options)
        if (group := keywords.pop("group", None)) is not None:
            keywords["_group"] = Translator(self).plain(group)
        if keywords.pop("invariant", None):
            if distinct:
                raise InputError("distinct and invariant don't go together")
            keywords["_invariant"] = True
        return {**keywords, "_distinct": True} if distinct else keywords

    def _ranking(self, found: _core._Ranking, fewest: bool) -> list[Optimum]:
        number = int if fewest else self._cost
        return [Optimum(self._answer(each), number(cost), number(bound), cost == bound) for each, cost, bound in found]

    def _saved(
        self, query: Query, question: Any, distinct: bool = False, start: list[int] | None = None
    ) -> tuple[_core.Ledger, LimitReached | None] | None:
        """Takes the keywords of a checkpoint out of the question, and if they name a file, works with it."""
        path, every = take_saving(question)
        if path is None:
            return None

        def work(ledger: _core.Ledger) -> None:
            if start is not None:
                ledger.start_from(start)
            ledger.run(complain)

        return ask(work_off, self._assumed(question, distinct), self._labeled.native, query, path, every, work)

    def _start(self, start: Iterable[Any], question: Any) -> list[int]:
        """The indices of a solution to start from. If it can't be one, the error says why by the options' labels."""
        start = list(start)
        if faults := self.violations(start):
            more = [f"and {len(faults) - 3} more"] if len(faults) > 3 else []
            raise InputError(f"the start is no solution: {'; '.join(faults[:3] + more)}")
        chosen = {self._places[option] for option in start}
        for keyword, fault in (("take", "lacks {!r}, which must be taken"), ("ban", "has {!r}, which is banned")):
            if question.get(keyword) is not None:
                # The options may come from an iterator, which can be read only once.
                indices = self._indices(question[keyword])
                question[keyword] = self._answer(indices)
                for option in self._answer([own for own in indices if (own in chosen) == (keyword == "ban")]):
                    raise InputError(f"the start {fault.format(option)}")
        return sorted(self._places[option] for option in start)

    def _optimize(
        self, query: Query, greedy: bool, start: Iterable[Any] | None, question: Any
    ) -> tuple[_core._Ranking, LimitReached | None]:
        indices = None if start is None else self._start(start, question)
        if (saved := self._saved(query, question, start=indices)) is None:
            return ask(self._labeled.native.optimize, self._assumed(question), *query, greedy, indices)
        return saved[0].ranking(), saved[1]

    def solve(self, *, proof: FilePath | None = None, **question: Unpack[Question]) -> list[Any] | None:
        """A solution, with its options in the order they were given, or None if there is none.

        >>> Problem([["a"], ["a", "b"]]).solve()
        [1]
        """
        if proof is not None:
            with proving(proof, question) as proved:
                return self.solve(**proved)
        solution = ask(self._labeled.native.solve, self._assumed(question))
        return None if solution is None else self._answer(solution)

    def solutions(
        self, *, distinct: bool = False, proof: FilePath | None = None, **question: Unpack[Question]
    ) -> Iterator[list[Any]]:
        """The solutions, found as they are asked for. After a KeyboardInterrupt it can go on.

        With `distinct`, it gives one solution of each class under the `symmetries`.

        >>> sorted(Problem([["a"], ["b"], ["a", "b"]]).solutions())
        [[0, 1], [2]]
        """
        found = proved_listing(
            proof, native_keywords(self._assumed(question, distinct)), self._labeled.native.solutions
        )
        return found if self._labeled.labels is None else map(self._answer, found)

    def count(self, *, distinct: bool = False, proof: FilePath | None = None, **question: Unpack[SavedQuestion]) -> int:
        """The number of solutions. With a `checkpoint` file, a count that was stopped or killed goes on from there.

        With `distinct`, it counts their classes under the `symmetries`.

        >>> Problem([[item] for item in range(100)] * 2).count() == 2**100
        True
        """
        if proof is not None:
            with proving(proof, question) as proved:
                return self.count(distinct=distinct, **proved)
        if not question or (saved := self._saved(("count", 1), question, distinct)) is None:
            return ask(self._labeled.native.count, self._assumed(question, distinct))
        unless_stopped(None, saved[1])
        return saved[0].count()

    def symmetries(self, *, keep_costs: bool = False, **question: Unpack[Question]) -> Group:
        """The permutations of the options that come from renaming items and colours, and keep `take` and `ban`.

        With `keep_costs`, they keep the costs too. Every question finds and uses them by itself where that pays, unless
        `symmetry` is True or False. `group` gives generators to use in their place, and with `invariant=True` a
        question is only about the solutions that the whole group leaves unchanged.

        >>> ring = Problem([(0, 1), (1, 2), (2, 3), (3, 0)])
        >>> ring.symmetries().order, ring.count(), ring.count(distinct=True)
        (8, 2, 1)
        >>> ring.count(group=[lambda cell: (cell + 1) % 4], invariant=True)
        0
        """
        return Translator(self).group(ask(self._labeled.native.symmetries, self._assumed(question), keep_costs))

    def classes(self, **question: Unpack[Question]) -> Iterator[SolutionClass]:
        """One solution of each class under the `symmetries`, with the order of its stabiliser.

        >>> [found.stabilizer for found in Problem([(0, 1), (1, 2), (2, 3), (3, 0)]).classes()]
        [4]
        """
        found = self._labeled.native.classes(native_keywords(self._assumed(question, distinct=True)))
        return map(lambda plain: SolutionClass(self._answer(plain[0]), plain[1]), found)

    def sample(self, n: int = 1, **question: Unpack[Question]) -> list[list[Any]]:
        """`n` independent and exactly uniform solutions, or none if there is none. Only a `seed` repeats them.

        >>> len(Problem([["a"], ["b"], ["a", "b"]]).sample(5, seed=1))
        5
        """
        samples = ask(self._labeled.native.sample, seeded(self._assumed(question)), natural("n", n))
        return list(map(self._answer, samples))

    def analyze(self, **question: Unpack[Question]) -> Analysis:
        """In how many solutions each option occurs.

        >>> analysis = Problem({"A": [1], "B": [1], "C": [2], "D": [1, 2, 3], "E": [3]}).analyze(ban=["D"])
        >>> analysis.solutions, analysis.frequencies["A"], analysis.always, analysis.never
        (2, 1, ['C', 'E'], ['D'])
        """
        count, frequencies = ask(self._labeled.native.analyze, self._assumed(question))
        return Analysis(count, dict(zip(self._labels, frequencies, strict=True)))

    def estimate(self, probes: int | None = None, **question: Unpack[Question]) -> Estimate:
        """Estimates a plain search from random paths down its tree: by default 10,000, or a second's worth.

        >>> Problem([["a"], ["a"], ["b"], ["b"]]).estimate().solutions
        Figure(value=4.0, error=0.0)
        """
        probes = None if probes is None else natural("probes", probes, 2)
        return estimate_of(ask(self._labeled.native.estimate, self._assumed(question), probes))

    def optimize(
        self,
        *,
        maximize: bool = False,
        fewest: bool = False,
        greedy: bool = False,
        start: Iterable[Any] | None = None,
        proof: FilePath | None = None,
        **question: Unpack[SavedQuestion],
    ) -> Optimum | None:
        """The solution of least cost, or None if there is no solution.

        `maximize` finds the greatest cost and `fewest` the fewest options. `greedy` stops at the first solution, which
        for set cover is the greedy one. `start` is a solution to begin with, so the answer is at least as good. After a
        limit, the exception's `partial` is the best solution so far, and a `proof` is of the bound so far.

        >>> Problem({"A": [1], "B": [2], "C": [1, 2]}, costs={"A": 0.1, "B": 0.2, "C": 0.4}).optimize()
        Optimum(solution=['A', 'B'], cost=0.3, bound=0.3, optimal=True)
        """
        if greedy and question.get("checkpoint") is not None:
            raise InputError("greedy does no search, so it takes no checkpoint")
        if greedy and proof is not None:
            raise InputError("greedy does no search, so it has no proof")
        if greedy and start is not None:
            raise InputError("greedy stops at the first solution, so it takes no start")
        with proving(proof, question) as proved:
            found, limit = self._optimize((objective(maximize, fewest), 1), greedy, start, proved)
        return unless_stopped(next(iter(self._ranking(found, fewest)), None), limit)

    def best(
        self,
        k: int,
        *,
        maximize: bool = False,
        fewest: bool = False,
        start: Iterable[Any] | None = None,
        **question: Unpack[SavedQuestion],
    ) -> list[Optimum]:
        """The `k` best solutions, the best first, or all if there are fewer. The keywords are as for `optimize`.

        >>> [found.cost for found in Problem([[1], [1], [1]], costs=[5, 3, 4]).best(2)]
        [3, 4]
        """
        found, limit = self._optimize((objective(maximize, fewest), natural("k", k, 1)), False, start, question)
        return unless_stopped(self._ranking(found, fewest), limit)

    def explain(self, **question: Unpack[Question]) -> Conflict | None:
        """A minimal set of items that can't all be covered, or None if there is a solution.

        >>> print(Problem([["mon", "ann"], ["tue", "ann"], ["wed", "bob"]], secondary=["ann", "bob"]).explain())
        mon and tue can't both be covered: each needs ann
        """
        found, limit = ask(self._labeled.native.explain, self._assumed(question))
        if found is None:
            return None
        items, contested = ([self._items[item] for item in group] for group in found[:2])
        conflict = Conflict(items, contested, found[2])
        conflict.minimal = found[3]
        conflict.argument = None if found[4] is None else self._argument(*found[4])
        return unless_stopped(conflict, limit)

    def refute(self, **question: Unpack[Question]) -> Argument | None:
        """An argument by arithmetic that there is no solution. It does not search, so None proves nothing.

        >>> print(Problem([["a", "b"], ["b", "c"], ["a", "c"]]).refute())
        every option covers an even number of a, b and c, but they must be covered 3 times in all
        """
        found = ask(self._labeled.native.refute, self._assumed(question))
        return None if found is None else self._argument(*found)

    def _argument(
        self, weights: list[tuple[int, int]], modulus: int | None, tight: list[tuple[int, int]], message: str
    ) -> Argument:
        own, before = ({self._items[item]: weight for item, weight in pairs} for pairs in (weights, tight))
        return Argument(own, modulus, before, message)

    def zdd(self, **question: Unpack[Question]) -> Diagram:
        """All solutions as a decision diagram, which finds any of them by its rank.

        >>> diagram = Problem([["a"], ["a"], ["b"], ["b"]]).zdd()
        >>> diagram.count(), len(diagram[3])
        (4, 2)
        """
        return Diagram(ask(self._labeled.native.zdd, self._assumed(question)), self._answer)
