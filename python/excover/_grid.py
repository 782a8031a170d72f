"""A Sudoku's rules and its grid."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable
from math import isqrt
from operator import index
from typing import Any, Literal

from . import _core, _reading
from ._errors import FormatError, InputError
from ._files import FilePath
from ._matrix import cells_of, is_frame
from ._problem import natural

Puzzle = str | Iterable[Any]


class DrawingWarning(UserWarning):
    """A puzzle's link holds something that no rule accounts for, so its real rules may stand only in its text."""


def _plain(value: Any) -> Any:
    """What JSON lacks: whole numbers and sequences of other types, such as NumPy's."""
    if isinstance(value, Iterable):
        return list(value)
    try:
        return index(value)
    except TypeError:
        raise InputError(f"rules hold text, whole numbers, lists and dictionaries, not {value!r}") from None


class Rules:
    """A kind of Sudoku. The default is the classic one at any size, and the variants mix freely.

    The keywords are the keys of a TOML file of rules, with underscores. `box` is the rows and columns of a box. Cells
    are text such as `"r1c1 r1c2"`, or pairs of a row and a column from 0. A cage or another mark with a number may be a
    pair of that number and its cells. Marks need a `size` unless it is 9.

    >>> from excover.sudoku import count
    >>> count("." * 16), count("." * 16, rules=Rules(diagonal=True))
    (288, 48)
    >>> count("." * 16, rules=Rules(size=4, thermometers=["r1c1-r1c4"], cages=[(5, [(2, 0), (3, 0)])]))
    6
    """

    # Whether they came with a puzzle's text or were made for it. Other rules are then added, and don't replace them.
    _are_own = False

    def __init__(
        self,
        *,
        size: int | None = None,
        box: tuple[int, int] | str | None = None,
        diagonal: bool = False,
        windoku: bool = False,
        anti_knight: bool = False,
        anti_king: bool = False,
        regions: str | None = None,
        cages: Iterable[Any] = (),
        **others: Any,
    ) -> None:
        if box is not None and not isinstance(box, str):
            box = "x".join(str(natural("a box's side", side)) for side in box)
        switches = {"diagonal": diagonal, "windoku": windoku, "anti_knight": anti_knight, "anti_king": anti_king}
        size = None if size is None else natural("size", size)
        fields = {"size": size, "box": box, "regions": regions, "cages": cages, **others}
        self._native = _core.Variant(
            json.dumps(fields | {key: bool(on) for key, on in switches.items()}, default=_plain)
        )

    @classmethod
    def _of(cls, native: _core.Variant) -> Rules:
        rules = cls.__new__(cls)
        rules._native, rules._are_own = native, True
        return rules

    @classmethod
    def _read(cls, native: _core.Variant) -> Rules:
        """The rules that came with a puzzle. The native module calls this."""
        for note in native.notes():
            warnings.warn(note, DrawingWarning, stacklevel=4)
        return cls._of(native)

    @classmethod
    def read(cls, path: FilePath, *, encoding: str | None = None) -> Rules:
        """The rules in a TOML file."""
        return read_toml(path, encoding).rules

    @property
    def fields(self) -> dict[str, Any]:
        """The keywords that make these rules, with any `title`, `author`, `text` and `notes` of the puzzle."""
        return {key.replace("-", "_"): value for key, value in json.loads(self._native.fields()).items()}

    def __eq__(self, other: object) -> bool:
        return self._native.fields() == other._native.fields() if isinstance(other, Rules) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._native.fields())

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in self.fields.items())})"


CLASSIC = Rules()


class Grid(str):
    """A puzzle or a solution. It is its line of text, with `.` for a blank, and knows its `rules` and its `cells`.

    In Jupyter it draws itself.

    >>> grid = Grid([[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [0, 0, 0, 4]])
    >>> grid, grid.size, grid.clues
    ('1.....2..3.....4', 4, 4)
    """

    __slots__ = ("__weakref__", "_alphabet", "_givens", "cells", "rules")

    # The native module fills these in.
    rules: Rules
    cells: bytes
    _alphabet: int
    _givens: bytes

    def __new__(cls, puzzle: Puzzle, rules: Rules | None = None) -> Grid:
        if isinstance(puzzle, Grid):
            if rules is not None and puzzle.rules._are_own:
                rules = Rules._of(rules._native.added_to(puzzle.rules._native))
            return puzzle if rules is None else grid_of(rules, puzzle.cells, puzzle._alphabet)
        rules = rules or CLASSIC
        if isinstance(puzzle, str):
            return rules._native.read_one((Grid, rules), puzzle)
        rows = list(cells_of(puzzle) if is_frame(puzzle) else puzzle)
        if all(isinstance(row, str) and len(row) > 2 for row in rows):
            return cls("\n".join(rows), rules)
        if isinstance(rows[0], str) or not isinstance(rows[0], Iterable):
            cells = rows
        else:
            rows = [list(row) for row in rows]
            for number, row in enumerate(rows):
                if len(row) != len(rows):
                    raise InputError(f"there are {len(rows)} rows, but row {number} has {len(row)} cells")
            cells = [cell for row in rows for cell in row]
        if any(isinstance(cell, str) for cell in cells):
            side, symbols = isqrt(len(cells)), [str(cell or ".").strip() or "." for cell in cells]
            return cls("\n".join(" ".join(symbols[at : at + side]) for at in range(0, len(cells), side)), rules)
        for cell in cells:
            if (cell or 0) not in range(-1, 256):
                raise InputError(f"a cell is a digit, or 0, -1 or None for a blank, not {cell!r}")
        if -1 in cells and 0 in cells:
            raise InputError("there is a 0 as well as -1 for a blank: if the digits start at 0, add 1 to every cell")
        return grid_of(rules, bytes(max(int(cell or 0), 0) for cell in cells), 0)

    def __reduce__(self) -> tuple[Any, ...]:
        return grid_of, (self.rules, self.cells, self._alphabet, self._givens)

    def _filled(self, cells: bytes) -> Grid:
        return grid_of(self.rules, cells, self._alphabet, self.cells)

    @property
    def size(self) -> int:
        """The number of rows and of columns, which is 21 for a samurai."""
        return isqrt(len(self.cells))

    @property
    def rows(self) -> list[list[int]]:
        """The digits from 1, with 0 for a blank."""
        return [list(self.cells[start : start + self.size]) for start in range(0, len(self.cells), self.size)]

    @property
    def clues(self) -> int:
        """The number of cells that hold a digit."""
        return len(self.cells) - self.cells.count(0)

    def clashes(self) -> list[str]:
        """Every way in which its digits break a rule as they stand."""
        return self.rules._native.clashes(self.cells, self._alphabet)

    def is_solved(self) -> bool:
        """Whether it is full and obeys every rule, by a check that shares no logic with the solvers."""
        return self.rules._native.is_solved_by(self.cells)

    def instructions(self) -> list[str]:
        """Its rules in words."""
        return self.rules._native.instructions(self.cells, self._alphabet)

    def write(self, form: Literal["link", "json", "toml"] = "link") -> str:
        """The puzzle with its rules: as an f-puzzles link, as the JSON of f-puzzles, or as a TOML file."""
        return self.rules._native.write(self.cells, form)

    def draw(self) -> str:
        """The grid as text, with lines round its boxes or regions."""
        return self.rules._native.draw(self.cells, self._alphabet)

    def svg(self) -> str:
        """A picture of it. In a solution the givens stand out."""
        solution = None if self.cells == self._givens else self.cells
        sheet = (self.rules._native, (self._givens, self._alphabet), solution, None)
        return _core.print_sudoku([sheet], None, None).decode()

    def _repr_svg_(self) -> str:
        return self.svg()


def grid_of(rules: Rules, cells: bytes, alphabet: int, givens: bytes | None = None) -> Grid:
    return rules._native.make_grid((Grid, rules), cells, alphabet, givens)


def read_toml(path: FilePath, encoding: str | None) -> Grid:
    return _reading.read_text(path, _from_toml, encoding, _core.MAX_RULES_BYTES)


def _from_toml(text: str) -> Grid:
    try:
        native, givens = _core.Variant.from_toml(text)
    except FormatError:
        raise
    except InputError as error:
        raise FormatError(str(error)) from None
    rules = Rules._read(native)
    rules._are_own = False
    return grid_of(rules, *(givens or (bytes((native.fixed_size() or 9) ** 2), 0)))
