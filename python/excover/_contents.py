"""What a problem is made of, in the user's own terms: making, reading and writing one, and checking a solution."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal

from . import _core, _files, _reading, _tables
from ._answers import Cost, Miss
from ._errors import InputError
from ._files import FilePath
from ._keywords import Model, Posed, objective
from ._matrix import as_matrix, from_rows
from ._model import Labeled, build, warn
from ._tables import ListReading

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

# A matrix is any of several types, of libraries that may not be installed.
Options = Mapping[Any, Iterable[Any]] | Iterable[Any] | Any
Format = Literal["dlx", "json", "matrix", "csv", "tsv", "orlib"]
Target = Literal["dlx", "json", "cnf", "lp", "opb", "csv", "tsv", "xlsx"]


class Contents:
    """The part of a `Problem` that needs no search."""

    def __init__(self, options: Options, **model: Unpack[Model]) -> None:
        self._labeled = build(options, model)

    @classmethod
    def _of(cls, *labeled: Any) -> Self:
        problem = cls.__new__(cls)
        problem._labeled = Labeled(*labeled)
        return problem

    @classmethod
    def _named(cls, native: _core.Problem) -> Self:
        names = native.option_names()
        return cls._of(native, tuple(names) if names and len(set(names)) == len(names) else None)

    @classmethod
    def _read(
        cls, text: bytes, format: str | None, path: FilePath | None, at_least_once: bool, reading: ListReading
    ) -> Self:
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
    ) -> Self:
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
    ) -> Self:
        r"""The same from a string.

        >>> Problem.parse("a b\na\nb\na b").count()
        2
        """
        data = text.encode() if isinstance(text, str) else _reading.decode_tables(text, reading.get("encoding"))
        return cls._read(data, format, None, at_least_once, reading)

    @classmethod
    def from_table(cls, table: Any, *, at_least_once: bool = False, **reading: Unpack[ListReading]) -> Self:
        """The same from a pandas DataFrame or a list of dicts, which is read as a spreadsheet would be.

        >>> rows = [{"Person": "Ida", "Day": "Mon", "Cost": 3}, {"Person": "Ola", "Day": "Mon", "Cost": 2}]
        >>> problem = Problem.from_table(rows, each={"Person": (0, 5), "Day": 1})
        >>> problem.rows(problem.optimize().solution)
        [{'Person': 'Ola', 'Day': 'Mon', 'Cost': '2'}]
        """
        return cls._read(_tables.as_text(table), "tsv", None, at_least_once, reading)

    @classmethod
    def from_matrix(cls, rows: Iterable[Iterable[int]], **model: Unpack[Model]) -> Self:
        """The problem whose options are these rows of 0 and 1, which may be plain lists.

        >>> Problem.from_matrix([[1, 0, 1], [1, 1, 0], [0, 1, 0]]).solve()
        [0, 2]
        """
        return cls(as_matrix(rows) or from_rows(rows), **model)

    def _written(self, format: str, question: Posed) -> bytes:
        if unknown := question.keys() - Posed.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
        take, ban = (self._indices(() if own is None else own) for own in (question.get("take"), question.get("ban")))
        goal = objective(question.get("maximize", False), question.get("fewest", False))
        if format == "opb":
            return self._labeled.native.write_opb(take, ban, goal)
        if take or ban or goal != "least":
            raise InputError("only OPB can have take, ban, maximize or fewest")
        return self._labeled.native.write(format)

    def dumps(self, format: Target = "dlx", **question: Unpack[Posed]) -> str:
        """The problem as DLX text, JSON, DIMACS CNF, CPLEX LP, OPB, or a table in CSV or TSV.

        OPB is what a proof is checked against. It takes the `take`, `ban`, `maximize` and `fewest` of the question.

        >>> print(Problem([[(0, 0), "x"], [(0, 1)]], secondary=["x"]).dumps())
        (0,0) (0,1) | x
        (0,0) x
        (0,1)
        """
        if format == "xlsx":
            raise InputError("a workbook is not text: write it to a file")
        return self._written(format, question).decode()

    def write(self, path: FilePath, format: Target | None = None, **question: Unpack[Posed]) -> None:
        """Writes that to a file, whole or not at all. By default the format is the extension's, or else DLX text."""
        written = _files.extension(path)
        if format is None and written not in ("json", "cnf", "lp", "opb", "csv", "tsv", "xlsx"):
            written = "dlx"
        _files.write(path, self._written(format or written, question), format or written)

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
        if not isinstance(other, Contents):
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

    def _cost(self, text: str) -> Cost:
        if self._labeled.float_costs:
            return float(text)
        return Decimal(text) if self._labeled.native.cost_decimals() else int(text)

    # What a choice of options comes to.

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
