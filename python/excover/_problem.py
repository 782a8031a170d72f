"""A problem in the user's own terms, and every question about it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from operator import index
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from . import _core, _files, _reading, _tables
from ._answers import Analysis, Argument, Conflict, Cost, Diagram, Estimate, Miss, Optimum, estimate_of
from ._errors import InputError, LimitReached
from ._files import FilePath
from ._keywords import Model, Question, SavedQuestion, ask, native_keywords, seeded
from ._ledger import Query, complain, take_saving, work_off
from ._matrix import as_matrix, from_rows
from ._model import Labeled, build, warn
from ._symmetry import Group, SolutionClass, Translator
from ._tables import ListReading

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")

# A matrix is any of several types, of libraries that may not be installed.
Options = Mapping[Any, Iterable[Any]] | Iterable[Any] | Any
Format = Literal["dlx", "json", "matrix", "csv", "tsv", "orlib"]
Target = Literal["dlx", "json", "cnf", "lp", "csv", "tsv", "xlsx"]


def natural(name: str, number: int, least: int = 0) -> int:
    """Checks an argument that counts something."""
    if not least <= index(number) < 2**63:
        raise InputError(f"{name} is a whole number from {least} up, not {number}")
    return index(number)


def objective(maximize: bool, fewest: bool) -> str:
    if maximize and fewest:
        raise InputError("maximize and fewest don't go together")
    return "greatest" if maximize else "fewest" if fewest else "least"


def unless_stopped(answer: T, limit: LimitReached | None) -> T:
    if limit is not None:
        limit.partial = answer
        raise limit
    return answer


class Problem:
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
    """

    def __init__(self, options: Options, **model: Unpack[Model]) -> None:
        self._labeled = build(options, model)

    @classmethod
    def _of(cls, *labeled: Any) -> Problem:
        problem = cls.__new__(cls)
        problem._labeled = Labeled(*labeled)
        return problem

    @classmethod
    def _named(cls, native: _core.Problem) -> Problem:
        names = native.option_names()
        return cls._of(native, tuple(names) if names and len(set(names)) == len(names) else None)

    @classmethod
    def _read(
        cls, text: bytes, format: str | None, path: FilePath | None, at_least_once: bool, reading: ListReading
    ) -> Problem:
        extension = "" if path is None else _files.extension(path)
        native, warnings = _tables.read(text, format, extension, reading)
        for warning in warnings:
            warn(warning if path is None else f"{path}: {warning}")
        return cls._named(native.at_least_once() if at_least_once else native)

    @classmethod
    def read(
        cls,
        path: FilePath,
        format: Format | None = None,
        *,
        at_least_once: bool = False,
        **reading: Unpack[ListReading],
    ) -> Problem:
        """Reads a file as the command does: workbooks, .json, .csv and .tsv as what they are, and all else as DLX text.

        If every option has a name of its own, solutions are lists of names, and otherwise of indices from 0.
        `encoding`, `decimal`, `header` and `empty_cost` settle what a file leaves open, as the command's flags do.
        `sheet`, `each`, `total`, `split`, `bounds`, `bounds_sheet`, `cost` and `repeats` read tables and lists.

        >>> Problem.read("examples/toy.dlx").solve()
        [0, 3, 4]
        """
        return _reading.read_tables(
            path, lambda text: cls._read(text, format, path, at_least_once, reading), reading.get("encoding")
        )

    @classmethod
    def parse(
        cls, text: str | bytes, format: Format = "dlx", *, at_least_once: bool = False, **reading: Unpack[ListReading]
    ) -> Problem:
        r"""The same from a string.

        >>> Problem.parse("a b\na\nb\na b").count()
        2
        """
        data = text.encode() if isinstance(text, str) else _reading.decode_tables(text, reading.get("encoding"))
        return cls._read(data, format, None, at_least_once, reading)

    @classmethod
    def from_table(cls, table: Any, *, at_least_once: bool = False, **reading: Unpack[ListReading]) -> Problem:
        """The same from a pandas DataFrame or a list of dicts, which is read as a spreadsheet would be.

        >>> rows = [{"Person": "Ida", "Day": "Mon", "Cost": 3}, {"Person": "Ola", "Day": "Mon", "Cost": 2}]
        >>> problem = Problem.from_table(rows, each={"Person": (0, 5), "Day": 1})
        >>> problem.rows(problem.optimize().solution)
        [{'Person': 'Ola', 'Day': 'Mon', 'Cost': '2'}]
        """
        return cls._read(_tables.as_text(table), "tsv", None, at_least_once, reading)

    @classmethod
    def from_matrix(cls, rows: Iterable[Iterable[int]], **model: Unpack[Model]) -> Problem:
        """The problem whose options are these rows of 0 and 1, which may be plain lists.

        >>> Problem.from_matrix([[1, 0, 1], [1, 1, 0], [0, 1, 0]]).solve()
        [0, 2]
        """
        return cls(as_matrix(rows) or from_rows(rows), **model)

    def dumps(self, format: Target = "dlx") -> str:
        """The problem as DLX text, JSON, DIMACS CNF, CPLEX LP, or a table in CSV or TSV.

        >>> print(Problem([[(0, 0), "x"], [(0, 1)]], secondary=["x"]).dumps())
        (0,0) (0,1) | x
        (0,0) x
        (0,1)
        """
        if format == "xlsx":
            raise InputError("a workbook is not text: write it to a file")
        return self._labeled.native.write(format).decode()

    def write(self, path: FilePath, format: Target | None = None) -> None:
        """Writes that to a file, whole or not at all. By default the format is the extension's, or else DLX text."""
        written = _files.extension(path)
        if format is None and written not in ("json", "cnf", "lp", "csv", "tsv", "xlsx"):
            written = "dlx"
        _files.write(path, self._labeled.native.write(format or written), format or written)

    def write_solutions(self, path: FilePath, solutions: Iterable[Iterable[Any]]) -> None:
        """Writes solutions as the command does: a table in .csv, .tsv or .xlsx, JSON in .json, and otherwise text."""
        indices, extension = [], _files.extension(path)
        for solution in solutions:
            if isinstance(solution, str | int):
                raise TypeError("solutions is a list of solutions: for one, write [solution]")
            indices.append(self._indices(list(solution)))
        format = extension if extension in ("csv", "tsv", "xlsx") else "text"
        _files.write(path, self._labeled.native.write_solutions(indices, extension), format)

    def read_solutions(self, path: FilePath, *, encoding: str | None = None) -> list[list[Any]]:
        """The solutions in such a file, which may have been edited. Whether they are solutions is for `verify`."""
        return list(map(self._answer, _reading.read_tables(path, self._labeled.native.read_solutions, encoding)))

    # What it is made of.

    @property
    def _labels(self) -> tuple[Hashable, ...] | range:
        native, labels = self._labeled[:2]
        return range(native.option_count()) if labels is None else labels

    @cached_property
    def _items(self) -> list[Hashable]:
        return list(self._labeled.native.item_names() if self._labeled.items is None else self._labeled.items)

    @cached_property
    def _colors(self) -> list[Hashable]:
        return list(self._labeled.native.color_names() if self._labeled.colors is None else self._labeled.colors)

    @property
    def primary(self) -> list[Any]:
        """The primary items."""
        return list(self.bounds)

    @property
    def secondary(self) -> list[Any]:
        """The secondary items."""
        return [item for item, bounds in zip(self._items, self._labeled.native.bounds(), strict=True) if not bounds]

    @property
    def bounds(self) -> dict[Any, tuple[int, int | None]]:
        """How often each primary item is to be covered. Soft bounds are left out, since they may be missed."""
        return {item: bounds for item, bounds in zip(self._items, self._labeled.native.bounds(), strict=True) if bounds}

    @cached_property
    def options(self) -> Mapping[Any, Mapping[Any, Any]]:
        r"""For each option, its items with their colours, their amounts if above 1, or None.

        >>> dict(Problem.parse("a | x\na x:red").options[0])
        {'a': None, 'x': 'red'}
        """
        native = self._labeled.native
        colors: dict[int | None, Hashable] = dict(enumerate(self._colors))
        options = (
            {self._items[item]: colors.get(color) if amount == 1 else amount for item, color, amount in uses}
            for uses in native.uses()
        )
        return MappingProxyType(dict(zip(self._labels, map(MappingProxyType, options), strict=True)))

    @cached_property
    def repeats(self) -> Mapping[Any, int]:
        r"""For each option that may be taken more than once, how many times.

        >>> dict(Problem.parse("7|sum\nsum:2 |*\nsum").repeats)
        {0: 3}
        """
        pairs = zip(self._labels, self._labeled.native.repeats(), strict=True)
        return MappingProxyType({option: times for option, times in pairs if times > 1})

    def __reduce__(self) -> tuple[Any, ...]:
        native, labels, items, colors, float_costs = self._labeled
        return self._of, (native, labels, items and list(items), colors and list(colors), float_costs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Problem):
            return NotImplemented
        mine, theirs = ((each._labeled.native, each._labels, each._items) for each in (self, other))
        return mine == theirs and self.options == other.options

    def __hash__(self) -> int:
        return hash(self._labels)

    def __repr__(self) -> str:
        items = f"{len(self.primary)} primary and {len(self.secondary)} secondary items"
        return f"<excover.Problem of {len(self._labels)} options, {items}>"

    # Between labels and indices.

    def _answer(self, indices: list[int]) -> list[Any]:
        labels = self._labeled.labels
        return indices if labels is None else [labels[option] for option in indices]

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {label: place for place, label in enumerate(self._labels)}

    def _indices(self, options: Any) -> list[int]:
        """The indices of some options, or of one."""
        is_one = isinstance(options, str) or not isinstance(options, Iterable)
        if is_one or (isinstance(options, tuple | frozenset) and options in self._places):
            options = [options]
        options = list(options)
        for option in options:
            if option not in self._places:
                raise InputError(f"there is no option {option!r}")
        return [self._places[option] for option in options]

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

    def _cost(self, text: str) -> Cost:
        if self._labeled.float_costs:
            return float(text)
        return Decimal(text) if self._labeled.native.cost_decimals() else int(text)

    def _ranking(self, found: _core._Ranking, fewest: bool) -> list[Optimum]:
        number = int if fewest else self._cost
        return [Optimum(self._answer(each), number(cost), number(bound), cost == bound) for each, cost, bound in found]

    # The questions.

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

    def solve(self, **question: Unpack[Question]) -> list[Any] | None:
        """A solution, with its options in the order they were given, or None if there is none.

        >>> Problem([["a"], ["a", "b"]]).solve()
        [1]
        """
        solution = ask(self._labeled.native.solve, self._assumed(question))
        return None if solution is None else self._answer(solution)

    def solutions(self, *, distinct: bool = False, **question: Unpack[Question]) -> Iterator[list[Any]]:
        """The solutions, found as they are asked for. After a KeyboardInterrupt it can go on.

        With `distinct`, it gives one solution of each class under the `symmetries`.

        >>> sorted(Problem([["a"], ["b"], ["a", "b"]]).solutions())
        [[0, 1], [2]]
        """
        found = self._labeled.native.solutions(native_keywords(self._assumed(question, distinct)))
        return found if self._labeled.labels is None else map(self._answer, found)

    def count(self, *, distinct: bool = False, **question: Unpack[SavedQuestion]) -> int:
        """The number of solutions. With a `checkpoint` file, a count that was stopped or killed goes on from there.

        With `distinct`, it counts their classes under the `symmetries`.

        >>> Problem([[item] for item in range(100)] * 2).count() == 2**100
        True
        """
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
        **question: Unpack[SavedQuestion],
    ) -> Optimum | None:
        """The solution of least cost, or None if there is no solution.

        `maximize` finds the greatest cost and `fewest` the fewest options. `greedy` stops at the first solution, which
        for set cover is the greedy one. `start` is a solution to begin with, so the answer is at least as good. After a
        limit, the exception's `partial` is the best solution so far.

        >>> Problem({"A": [1], "B": [2], "C": [1, 2]}, costs={"A": 0.1, "B": 0.2, "C": 0.4}).optimize()
        Optimum(solution=['A', 'B'], cost=0.3, bound=0.3, optimal=True)
        """
        if greedy and question.get("checkpoint") is not None:
            raise InputError("greedy does no search, so it takes no checkpoint")
        if greedy and start is not None:
            raise InputError("greedy stops at the first solution, so it takes no start")
        found, limit = self._optimize((objective(maximize, fewest), 1), greedy, start, question)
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

    def cost(self, options: Iterable[Any]) -> Cost:
        """The sum of the costs of some options, and of the prices of the soft bounds that they miss."""
        return self._cost(self._labeled.native.total_cost(self._indices(options)))

    def misses(self, solution: Iterable[Any]) -> list[Miss]:
        """The soft bounds that a solution misses."""
        return [
            Miss(self._items[item], covered, bound, None if price is None else self._cost(price), message)
            for item, covered, bound, price, message in self._labeled.native.misses(self._indices(solution))
        ]

    def rows(self, solution: Iterable[Any]) -> list[dict[str, str]]:
        """For a problem that was read from a list: the rows that a solution takes, as text by heading."""
        rows = self._labeled.native.rows(self._indices(solution))
        if rows is None:
            raise InputError("only a problem that was read from a list, with each or bounds, has rows")
        return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]

    def verify(self, solution: Iterable[Any]) -> bool:
        """Whether these options are a solution. The check shares no code with the search."""
        return not self.violations(solution)

    def violations(self, solution: Iterable[Any]) -> list[str]:
        """Every way in which these options fail to be a solution.

        >>> Problem({"A": [1], "B": [1, 2], "C": [3]}).violations(["A", "B"])
        ["1 is covered by 'A', 'B', but takes at most 1", '3 is not covered']
        """
        solution = list(solution)
        words = [f"there is no option {option!r}" for option in solution if option not in self._places]
        known = [self._places[option] for option in solution if option in self._places]
        violations = self._labeled.native.violations(known)
        bounds = self._labeled.native.bounds() if violations else []
        for kind, item, options in violations:
            names = ", ".join(map(repr, self._answer(options)))
            if kind == "repeated":
                most = self.repeats.get(self._answer(options)[0], 1)
                words.append(f"option {names} is listed {'twice' if most == 1 else f'more than {most} times'}")
            elif item is None:
                words.append(f"option {names} has no primary item")
            elif (limits := bounds[item]) is None:
                words.append(f"{names} both use {self._items[item]!r} without agreeing on a colour")
            elif options:
                covered = sum(self.options[option][self._items[item]] or 1 for option in self._answer(options))
                limit = f"needs at least {limits[0]}" if covered < limits[0] else f"takes at most {limits[1]}"
                times = "" if covered == len(options) else f" {covered} times"
                words.append(f"{self._items[item]!r} is covered{times} by {names}, but {limit}")
            else:
                words.append(f"{self._items[item]!r} is not covered")
        return words
