"""Packing, queens, Latin squares, Langford pairs, Instant Insanity and perfect matchings.

Every `Puzzle` has the same verbs. Its solutions print as text, and draw themselves in Jupyter. Rows, columns and layers
count from 0.

>>> Packing(box=(3, 20), set="pentominoes").count(distinct=True)
2
>>> Queens(4, place=[(0, 1)]).solve().columns
[1, 3, 0, 2]
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence, Sized
from operator import index
from typing import TYPE_CHECKING, Any, Literal

from . import _core, _reading
from ._answers import Optimum
from ._errors import InputError
from ._files import FilePath
from ._keywords import SavedSettings
from ._model import cost_text, is_empty, is_float
from ._packing import Card, Packed, Packing, Placed
from ._problem import natural
from ._puzzle import Puzzle, Solution, svg
from ._reading import Reading, TableReading

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

__all__ = [
    "Card",
    "Columns",
    "Insanity",
    "Langford",
    "Latin",
    "Matching",
    "Packed",
    "Packing",
    "Pairs",
    "Placed",
    "Puzzle",
    "Queens",
    "Row",
    "Solution",
    "Square",
    "Tower",
    "svg",
]


class Columns(Solution):
    """A solution of `Queens`."""

    @property
    def columns(self) -> list[int]:
        """The column of each row's queen."""
        return [column - 1 for column in self._fields["columns"]]


class Queens(Puzzle[Columns]):
    """`n` queens of which none attacks another. `place` has the row and column of those that stand already.

    >>> Queens(8).count(), Queens(8).count(distinct=True)
    (92, 12)
    """

    _solution = Columns

    def __init__(
        self,
        n: int,
        *,
        place: Iterable[tuple[int, int]] = (),
        algorithm: Literal["auto", "backtrack", "bitwise", "cover"] = "auto",
    ) -> None:
        squares = [(index(row), index(column)) for row, column in place]
        for square in squares:
            if not 0 <= min(square) <= max(square) < n:
                raise InputError(f"{square} is off the board, whose rows and columns go from 0 to {n - 1}")
        self._make("queens", natural("n", n), [(row + 1, column + 1) for row, column in squares], algorithm)


class Square(Solution):
    """A solution of `Latin`."""

    @property
    def rows(self) -> list[list[int]]:
        """The symbols of each row, from 1."""
        return [list(row) for row in self._fields["rows"]]


class Latin(Puzzle[Square]):
    """A Latin square to complete: its order, its rows with 0 or None for an empty cell, or its text.

    A `reduced` square has its first row and first column in order.

    >>> Latin(5, reduced=True).count()
    56
    >>> Latin([[2, 0], [0, 0]]).solve().rows
    [[2, 1], [1, 2]]
    """

    _solution = Square

    def __init__(self, square: int | str | Iterable[Iterable[int | None]], *, reduced: bool = False) -> None:
        if not isinstance(square, Iterable):
            square = natural("the order", square)
        elif not isinstance(square, str):
            square = [[natural("a symbol", symbol or 0) for symbol in row] for row in square]
        self._make("latin", square, reduced)

    @classmethod
    def read(cls, path: FilePath, *, reduced: bool = False, **reading: Unpack[TableReading]) -> Self:
        """The partial square in a file: a row a line, with `.` for an empty cell."""
        keywords = _reading.native(reading, TableReading)
        return _reading.read_text(
            path,
            lambda text: cls._made("latin", text, reduced, keywords),
            reading.get("encoding"),
            _core.MAX_LATIN_BYTES,
        )


class Row(Solution):
    """A solution of `Langford`."""

    @property
    def sequence(self) -> list[int]:
        """The number in each slot."""
        return list(self._fields["sequence"])


class Langford(Puzzle[Row]):
    """Two each of 1 to `n` in a row, with k numbers between the two k's.

    >>> sorted(solution.sequence for solution in Langford(3).solutions())
    [[2, 3, 1, 2, 1, 3], [3, 1, 2, 1, 3, 2]]
    """

    _solution = Row

    def __init__(self, n: int) -> None:
        self._make("langford", natural("n", n))


class Tower(Solution):
    """A solution of `Insanity`."""

    @property
    def cubes(self) -> list[list[str]]:
        """For each cube, the colours at the front, right, back and left."""
        return [list(cube) for cube in self._fields["cubes"]]


class Insanity(Puzzle[Tower]):
    """Cubes to stack so that no side shows a colour twice; by default the four of Instant Insanity.

    A cube is the colours of its top, front, right, back, left and bottom. One string is read as a file would be.

    >>> Insanity().count(distinct=True)
    1
    """

    _solution = Tower

    def __init__(self, cubes: str | Iterable[Iterable[str]] | None = None, **reading: Unpack[TableReading]) -> None:
        if cubes is not None and not isinstance(cubes, str):
            cubes = faces = [list(cube) for cube in cubes]
            for number, cube in enumerate(faces):
                if len(cube) != 6:
                    raise InputError(f"cube {number} has {len(cube)} faces, not 6")
        self._make("insanity", cubes, _reading.native(reading, TableReading))

    @classmethod
    def read(cls, path: FilePath, **reading: Unpack[TableReading]) -> Self:
        """The cubes in a file, one a line."""
        encoding = reading.get("encoding")
        return _reading.read_text(path, lambda text: cls(text, **reading), encoding, _core.MAX_CUBES_BYTES)


class Pairs(Solution):
    """A solution of `Matching`."""

    puzzle: Matching

    @property
    def pairs(self) -> list[tuple[Any, Any]]:
        """The ends of each edge."""
        vertices = self.puzzle._vertices
        return [(vertices.get(one, one), vertices.get(other, other)) for one, other in self._fields["pairs"]]


class Matching(Puzzle[Pairs]):
    """A graph whose vertices are to be paired along its edges.

    An edge is two hashable values and perhaps a weight. One string is read as a file would be, with the keywords
    of `Problem.read`.

    >>> square = Matching([(0, 1, 5), (1, 2, 1), (2, 3, 5), (3, 0, 1)])
    >>> square.count(), square.optimize().solution.pairs
    (2, [(1, 2), (3, 0)])
    """

    _solution = Pairs

    def __init__(self, edges: str | Iterable[Sequence[Any]], **reading: Unpack[Reading]) -> None:
        self._vertices: dict[str, Hashable] = {}
        keywords = _reading.native(reading)
        if isinstance(edges, str):
            self._make("matching", edges, keywords)
            return
        names: dict[Hashable, str] = {}
        named = []
        for edge in edges:
            if isinstance(edge, str) or not isinstance(edge, Sized) or len(edge) not in (2, 3):
                raise InputError(f"an edge is two vertices and perhaps a weight, not {edge!r}")
            one, other, *weight = list(edge)
            for vertex in (one, other):
                if vertex not in names:
                    name = _core.name(vertex)
                    while name in self._vertices:
                        name += f"'{len(names)}"
                    names[vertex], self._vertices[name] = name, vertex
            self._float_costs |= any(map(is_float, weight))
            named.append((names[one], names[other], None if all(map(is_empty, weight)) else cost_text(weight[0])))
        self._make("matching", named, keywords)

    @classmethod
    def read(cls, path: FilePath, **reading: Unpack[Reading]) -> Self:
        """The edges in a file, one a line."""
        return _reading.read_text(path, lambda text: cls(text, **reading), reading.get("encoding"))

    def optimize(
        self, *, maximize: bool = False, proof: FilePath | None = None, **settings: Unpack[SavedSettings]
    ) -> Optimum | None:
        """The perfect matching of least weight, or None if there is none: see `Problem.optimize`."""
        return self._optimum(self.problem, maximize, proof, settings)
