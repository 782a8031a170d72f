"""Packing puzzles, their BurrTools files and their challenge cards."""

from __future__ import annotations

import datetime
import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from operator import index
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _core, _files, _reading
from ._answers import Optimum
from ._errors import InputError
from ._files import FilePath
from ._keywords import SavedSettings, Settings, ask, seeded
from ._problem import natural
from ._puzzle import Puzzle, Solution

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Place = tuple[int, int, int]
Goal = Literal["most-cells", "most-pieces", "fewest-pieces", "least-cost"]
Difficulty = Literal["easy", "medium", "hard", "expert"]


class Placed(NamedTuple):
    """A piece on the board, with the layer, row and column of each of its cells, counted from 0."""

    name: str
    cells: list[Place]
    fixed: bool


def _places(piece: Mapping[str, Any]) -> list[Place]:
    return [(layer - 1, row - 1, column - 1) for layer, row, column in piece["cells"]]


def _placed(pieces: Iterable[Mapping[str, Any]]) -> list[Placed]:
    return [Placed(piece["name"], _places(piece), piece["fixed"]) for piece in pieces]


class Packed(Solution):
    """A solution of `Packing`."""

    @property
    def pieces(self) -> list[Placed]:
        """The pieces, the fixed ones first."""
        return _placed(self._fields["pieces"])

    @property
    def colors(self) -> dict[Place, str]:
        """The letter of the colour that the pieces have on each cell, where they have one."""
        colored = (zip(_places(piece), piece.get("colors", ""), strict=False) for piece in self._fields["pieces"])
        return {place: letter for cells in colored for place, letter in cells if letter != "#"}


class Card:
    """A challenge with one solution.

    `fixed` is the picture of the given pieces, and `pieces` is the solution, in which those are marked as fixed.
    `wrong_placements` are those of a plain search, and decide the `difficulty`.
    """

    def __init__(self, puzzle: Packing, text: str) -> None:
        fields = json.loads(text)
        self.puzzle = puzzle
        self.difficulty: Difficulty = fields["difficulty"]
        self.wrong_placements: int = fields["wrong_placements"]
        self.fixed: str = fields["fixed"]
        self.pieces = _placed(fields["pieces"])
        self._json = text

    def _repr_svg_(self) -> str:
        return self.puzzle.cards_svg([self])

    def __repr__(self) -> str:
        return self.fixed.rstrip("\n")


def _plain(value: Any) -> Any:
    """A value that JSON does not know, as one that it does."""
    if isinstance(value, Mapping):
        return dict(value)
    return str(value) if isinstance(value, Decimal) else index(value)


def _date_text(date: datetime.date | str) -> str:
    return date if isinstance(date, str) else f"{date.year:04}-{date.month:02}-{date.day:02}"


def _changes(date: datetime.date | str | None, rotations_only: bool) -> dict[str, Any]:
    """What the native module changes in a puzzle's TOML."""
    return {
        "date": None if date is None else _date_text(date),
        "today": _date_text(datetime.date.today()),
        "rotations_only": bool(rotations_only),
        "wants_goal": False,
        "goal": None,
    }


class Packing(Puzzle[Packed]):
    """Pieces to put on a board of squares, cubes, hexagons, triangles or spheres.

    The keywords are the keys of a packing file. In a picture `#` is a cell, `?` one that may stay empty and `.` a gap.
    A row ends at a line break or `/`, and a layer at an empty line or `|`.

    >>> puzzle = Packing(box=(2, 3), pieces={"A": "##/#.", "B": "##/#."}, fixed="AA/A")
    >>> puzzle.solve()
    AAB
    ABB
    >>> puzzle.solve().pieces[0]
    Placed(name='A', cells=[(0, 0, 0), (0, 0, 1), (0, 1, 0)], fixed=True)
    """

    _solution = Packed
    # The bytes of the BurrTools file that the puzzle is from, and the number of its problem.
    _source: tuple[bytes, int] | None = None
    problem_names: Sequence[str] = ()
    """The names of all problems of the BurrTools file that the puzzle was read from."""

    def __init__(
        self,
        *,
        box: Sequence[int] | None = None,
        board: str | None = None,
        set: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None = None,
        pieces: Mapping[str, str | Mapping[str, Any]] | None = None,
        grid: Literal["square", "hexagonal", "triangular", "prisms", "spheres", "rhombic", "tetra-octa"] | None = None,
        flips: bool | None = None,
        rotations: bool | None = None,
        fixed: str | None = None,
        holes: int | str | Sequence[int | str] | None = None,
        wrap: str | Sequence[str] | None = None,
        colors: str | None = None,
        matches: Mapping[str, str] | None = None,
        labels: str | None = None,
        open: str | Sequence[str] | None = None,
        date: datetime.date | str | None = None,
        months: Sequence[str] | None = None,
        weekdays: Sequence[str] | None = None,
        goal: Goal | None = None,
        tell_apart: bool | None = None,
        partial_mirrors: bool | None = None,
        rotations_only: bool = False,
    ) -> None:
        keys: dict[str, object] = {"box": None if box is None else list(box), "board": board, "grid": grid}
        keys |= {"set": set, "pieces": pieces}
        keys |= {"flips": flips, "rotations": rotations, "fixed": fixed, "holes": holes, "wrap": wrap, "goal": goal}
        keys |= {"colors": colors, "matches": matches, "labels": labels, "open": open, "months": months}
        keys |= {"weekdays": weekdays, "date": None if date is None else _date_text(date)}
        keys |= {"tell_apart": tell_apart, "partial_mirrors": partial_mirrors}
        for key in ("board", "fixed", "colors", "labels"):
            if not isinstance(keys[key], str | None):
                raise InputError(f"{key} is a picture in one string, whose rows end at a line break or /")
        given = {key: value for key, value in keys.items() if value is not None}
        try:
            text = json.dumps(given, default=_plain, allow_nan=False)
        except ValueError:
            raise InputError(
                'the numbers of a puzzle must be finite: for a count without a limit, write "any"'
            ) from None
        self._make("packing", _core.Packings.toml_of_json(text), None, False, _changes(None, rotations_only))

    @classmethod
    def parse(
        cls,
        toml: str,
        *,
        fixed: str | None = None,
        date: datetime.date | str | None = None,
        rotations_only: bool = False,
    ) -> Self:
        """The puzzle in this TOML. `fixed` and `date` replace its own. A calendar without a date is for today.

        With `rotations_only`, a solution and its mirror image are distinct.
        """
        return cls._made("packing", toml, fixed, True, _changes(date, rotations_only))

    @classmethod
    def read(
        cls,
        path: FilePath,
        *,
        problem: int | None = None,
        fixed: str | None = None,
        date: datetime.date | str | None = None,
        rotations_only: bool = False,
        encoding: str | None = None,
    ) -> Self:
        """The puzzle in a TOML file, or in a BurrTools file, whose problems are numbered from 1.

        The distinct solutions of a BurrTools problem are its assemblies. Whether they come apart is not tested.
        """

        def reader(data: bytes) -> Any:
            if not _core.BurrSource.is_file(data):
                if problem is not None:
                    raise InputError("problem goes only with a BurrTools file")
                return cls.parse(_reading.as_text(data), fixed=fixed, date=date, rotations_only=rotations_only)
            number = 1 if problem is None else natural("problem", problem, 1)
            source = _core.BurrSource(data, number)
            if problem is None and len(source.names) > 1:
                warnings.warn(f"{path} has {len(source.names)} problems, and problem=1 is taken", stacklevel=4)
            puzzle = cls._made("packing", source.toml, fixed, False, _changes(date, rotations_only))
            puzzle._source, puzzle.problem_names = (data, number), source.names
            return puzzle

        def decoder(data: bytes, encoding: str | None) -> bytes:
            if _core.BurrSource.is_file(data):
                return data
            if len(data) > _core.MAX_PACKING_BYTES:
                raise InputError(f"{path} is larger than the limit of {_core.MAX_PACKING_BYTES >> 20} MB")
            return _reading.decode(data, encoding)

        puzzle: Self = _reading.read(path, reader, encoding, _core.BurrSource.MAX_BYTES, decoder)
        return puzzle

    @classmethod
    def preset(
        cls,
        name: str,
        *,
        date: datetime.date | str | None = None,
        fixed: str | None = None,
        rotations_only: bool = False,
    ) -> Self:
        """A puzzle that is built in. `date` is the day that the calendar leaves open, by default today.

        >>> Packing.preset("soma").count(distinct=True)
        240
        >>> Packing.preset("soma", rotations_only=True).count(distinct=True)
        480
        """
        if date is not None and name.lower() != "calendar":
            raise InputError("date goes only with the calendar")
        toml = _core.Packings.toml_of_preset(name, _date_text(date or datetime.date.today()))
        return cls._made("packing", toml, fixed, False, _changes(None, rotations_only))

    def toml(self) -> str:
        """The puzzle as a packing file."""
        return _core.Packings.toml(self._native)

    def optimize(
        self, goal: Goal | None = None, *, proof: FilePath | None = None, **settings: Unpack[SavedSettings]
    ) -> Optimum | None:
        """The best packing, or None if there is none. The goal is by default the puzzle's own, or else the most cells.

        >>> Packing(box=(5, 5), holes="any", pieces={"T": {"shape": "###/.#.", "count": "any"}}).optimize().cost
        20
        """
        changes = _changes(None, False) | {"wants_goal": True, "goal": goal}
        scored = self._made("packing", self.toml(), None, False, changes)
        return self._optimum(scored.problem, _core.Packings.maximizes(scored._native), proof, settings)

    def generate(self, n: int = 1, *, difficulty: Difficulty | None = None, **settings: Unpack[Settings]) -> list[Card]:
        """`n` different challenge cards, or none if the puzzle has no solution. Only a `seed` repeats them.

        If fewer cards are found, they are returned with a warning. If not one is found, `InputError` is raised.

        >>> [card] = Packing.preset("kanoodle").generate(difficulty="easy")
        >>> Packing.preset("kanoodle", fixed=card.fixed).count()
        1
        """
        made, shortfall = ask(_core.Packings.cards, seeded(settings), self._native, natural("n", n), difficulty)
        if shortfall is not None:
            warnings.warn(shortfall, stacklevel=2)
        return [Card(self, text) for text in made]

    def cards_svg(self, cards: Iterable[Card], *, solved: bool = False) -> str:
        """One picture of some of the puzzle's cards, or of their answers."""
        return _core.Packings.sheet(self._native, [card._json for card in cards], None, solved).decode()

    def cards_pdf(self, cards: Iterable[Card], *, paper: str = "a4") -> bytes:
        """Pages of the puzzle's cards, with their answers at the back. `paper` is as for `excover.sudoku.pdf`."""
        return _core.Packings.sheet(self._native, [card._json for card in cards], str(paper), False)

    def write_xmpuzzle(self, path: FilePath, *, limit: int = 100_000, **settings: Unpack[Settings]) -> int:
        """Writes a BurrTools file with up to `limit` assemblies, for BurrTools to take apart. Returns their number.

        A warning says if there are more, or if the puzzle has a rule that BurrTools lacks.
        """
        source = None if self._source is None else _core.BurrSource(*self._source)
        data, assemblies, notes = ask(_core.Packings.export, settings, self._native, source, natural("limit", limit))
        _files.write(path, data)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return assemblies
