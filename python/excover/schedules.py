"""Rosters, exam timetables and cutting stock, from plain data or from the files that the command reads.

Every `Schedule` has the same verbs. Its solutions print as tables, draw themselves in Jupyter, and `write` themselves
as CSV, .xlsx or SVG. Names are strings, and slots count from 1.

>>> exams = Timetable([("Ida", "Art"), ("Ida", "Latin"), ("Ben", "Latin"), ("Ben", "Maths")])
>>> exams.optimize().cost
2
>>> Cutting({2400: 4, 1100: 7}, stock=6000, kerf=3).optimize().cost
3
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict

from . import _core, _files, _reading
from ._errors import InputError
from ._files import FilePath
from ._model import is_empty
from ._problem import natural
from ._schedule import Audit, Number, Schedule, Solution, from_json, to_json

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

__all__ = [
    "Audit",
    "Cutting",
    "CuttingPlan",
    "FilledRoster",
    "Pattern",
    "Piece",
    "Roster",
    "Schedule",
    "Sittings",
    "Solution",
    "Stock",
    "Timetable",
    "TimetableRules",
]


def _check_format(format: str, *known: str) -> None:
    if format not in known:
        raise InputError(f"format is {' or '.join(map(repr, known))}, not {format!r}")


def _rows(table: Any, what: str) -> Iterable[Sequence[Any]]:
    """The rows of a list of rows, or of a pandas frame."""
    if isinstance(table, str | bytes | os.PathLike):
        raise TypeError(f"{what} are given as rows; `read` takes a file")
    rows: Iterable[Sequence[Any]] = table.itertuples(index=False) if hasattr(table, "itertuples") else table
    return rows


class FilledRoster(Solution):
    """A roster that is filled in."""

    @property
    def days(self) -> list[str]:
        """The names of the days."""
        return list(self._fields["days"])

    @property
    def shifts(self) -> dict[str, list[str]]:
        """What each person has on each day: the code of a shift or of leave, or `off`."""
        return {line["name"]: line["shifts"] for line in self._fields["roster"]}


class Roster(Schedule[FilledRoster]):
    """A sheet of people by days, to be filled in by its rules.

    `sheet` is a pandas frame, or rows with the headings first. `rules` is TOML, or a dictionary with the same keys.

    >>> sheet = [["Name", "Mon", "Tue", "Wed"], ["Ann", "off", "", ""], ["Bob", "", "D?", ""]]
    >>> rules = {"shifts": {"D": 8}, "cover": {"exactly": {"D": 1}}, "run": {"of": "work", "max": 2}}
    >>> Roster(sheet, rules).optimize().solution.shifts["Bob"]
    ['D', 'D', 'off']
    """

    _solution = FilledRoster

    def __init__(self, sheet: Iterable[Sequence[Any]], rules: str | Mapping[str, Any]) -> None:
        frame: Any = sheet
        if hasattr(frame, "itertuples"):
            # An index of names is the first column.
            frame = frame if frame.index.dtype.kind == "i" else frame.reset_index(names=frame.index.name or "Name")
            sheet = [frame.columns, *_rows(frame, "people")]
        rows = [[None if is_empty(cell) else cell for cell in row] for row in _rows(sheet, "people")]
        self._make("roster_of_data", to_json({"sheet": rows, "rules": rules}))

    @classmethod
    def read(
        cls,
        path: FilePath,
        rules: FilePath | None = None,
        *,
        format: Literal["sheet", "curtois"] = "sheet",
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Reads a .csv, .xlsx or .ods sheet, and its `rules`. By default they have the same name with .toml."""
        from pathlib import Path

        _check_format(format, "sheet", "curtois")
        if format == "curtois":
            if rules is not None:
                raise InputError("a benchmark file takes no rules")
            return _reading.read(path, lambda data: cls._made("curtois", data), encoding)
        rules = Path(path).with_suffix(".toml") if rules is None else rules
        text = _reading.read_text(rules, str, limit=_core.MAX_ROSTER_RULES_BYTES)
        return cls._made("roster", _reading.read_tables(path, bytes, encoding), sheet, text)

    @classmethod
    def example(cls) -> Self:
        """The sample ward that `excover roster init` writes."""
        sheet, rules = _core.Schedule.sample_roster()
        return cls._made("roster", sheet.encode(), None, rules)


class Sittings(Solution):
    """When and where each exam is held."""

    @property
    def slots(self) -> dict[str, int]:
        """The slot of each exam, from 1."""
        return dict(self._fields["slots"])

    @property
    def rooms(self) -> dict[str, str]:
        """The room of each exam. It is empty if there are no rooms."""
        return dict(self._fields.get("rooms", {}))


Slots = int | str | Iterable[int | str]


class TimetableRules(TypedDict, total=False):
    """What a timetable keeps to, besides giving no student two exams at once.

    slots: Their number, or their names. With it the cost is the price of close exams, and without it the slots used.
    seats: The most students in one slot.
    rooms: The seats of each room, or a file with the columns Room and Seats. Each exam gets one, which it may share.
    one_exam_per_room: Whether exams may not share a room.
    only, not_in: For some exams, the slots they are tied to or kept from: numbers, names, or text such as "1, 4-6".
    ties: The same as a file with the columns Exam, Only and Not.
    close: What a student pays for two exams that are 1, 2 and more slots apart; by default 16, 8, 4, 2 and 1.
    per_day: The slots of a day. With it, only exams on the same day have a price.
    rooms_sheet, ties_sheet: The sheets that have those tables, if their workbooks have several.
    """

    slots: int | Iterable[str] | None
    seats: int | None
    rooms: Mapping[Any, int] | FilePath | None
    one_exam_per_room: bool
    only: Mapping[Any, Slots] | None
    not_in: Mapping[Any, Slots] | None
    ties: FilePath | None
    close: Iterable[int] | None
    per_day: int | None
    rooms_sheet: str | None
    ties_sheet: str | None


def _timetable_rules(pairs: list[tuple[str, str]], keywords: TimetableRules, encoding: str | None) -> str:
    """The rules as the native module takes them."""
    for keyword in keywords.keys() - TimetableRules.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    rules: dict[str, Any] = {keyword: value for keyword, value in keywords.items() if value is not None}
    rooms_sheet, ties_sheet = rules.pop("rooms_sheet", None), rules.pop("ties_sheet", None)
    if isinstance(rules.get("slots"), Iterable) and not isinstance(rules["slots"], str):
        rules["slot_names"] = list(map(str, rules.pop("slots")))
    for keyword in rules.keys() & {"slots", "seats", "per_day"}:
        rules[keyword] = natural(keyword, rules[keyword], 1)
    if "close" in rules:
        rules["close"] = [natural("a price of close", price) for price in rules["close"]]
    rooms, native = rules.get("rooms", {}), _core.Schedule
    if isinstance(rooms, Mapping):
        rules["rooms"] = [{"name": str(name), "seats": natural("seats", seats, 1)} for name, seats in rooms.items()]
    else:
        rules["rooms"] = from_json(
            _reading.read_tables(rooms, lambda data: native.read_rooms(data, rooms_sheet), encoding)
        )
    ties = []
    if "ties" in rules:
        ties = from_json(
            _reading.read_tables(rules["ties"], lambda data: native.read_ties(data, ties_sheet, pairs), encoding)
        )
    for keyword, key in [("only", "only"), ("not_in", "not")]:
        for exam, slots in rules.pop(keyword, {}).items():
            text = (
                ",".join(map(str, slots)) if isinstance(slots, Iterable) and not isinstance(slots, str) else str(slots)
            )
            if key == "only" and not text.strip():
                raise InputError(f"only gives {exam} no slot")
            ties.append({"exam": str(exam), key: text})
    return to_json({**rules, "ties": ties})


class Timetable(Schedule[Sittings]):
    """Exams to be given slots, so that no student has two at once. The keywords are the `TimetableRules`.

    `enrolments` are pairs of a student and an exam, a pandas frame of two such columns, or each student's exams.

    >>> exams = Timetable({"Ida": ["Art", "Latin"], "Ben": ["Latin"]}, slots=4, only={"Art": 1})
    >>> exams.optimize().solution.slots
    {'Art': 1, 'Latin': 4}
    """

    _solution = Sittings

    def __init__(
        self, enrolments: Iterable[Sequence[Any]] | Mapping[Any, Iterable[Any]], **rules: Unpack[TimetableRules]
    ) -> None:
        if isinstance(enrolments, Mapping):
            lists = ((student, [exams] if isinstance(exams, str) else exams) for student, exams in enrolments.items())
            enrolments = [(student, exam) for student, exams in lists for exam in exams]
        pairs = []
        for row in _rows(enrolments, "enrolments"):
            if isinstance(row, str | Mapping) or len(row) != 2 or any(map(is_empty, row)):
                raise InputError(f"an enrolment is a student and an exam, not {row!r}")
            pairs.append((str(row[0]), str(row[1])))
        self._make("timetable", pairs, _timetable_rules(pairs, rules, None))

    @classmethod
    def read(
        cls,
        path: FilePath,
        *,
        format: Literal["pairs", "toronto"] | None = None,
        student: str | None = None,
        exam: str | None = None,
        header: bool | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        **rules: Unpack[TimetableRules],
    ) -> Self:
        """Reads a table of enrolments, or a Toronto .stu file. `student` and `exam` are headings, if unusual."""
        format = format or ("toronto" if _files.extension(path) == "stu" else "pairs")
        _check_format(format, "pairs", "toronto")
        if format == "toronto":
            pairs = _reading.read(path, _core.Schedule.read_toronto, encoding)
        else:
            layout = (student, exam, header is False)
            pairs = _reading.read_tables(
                path, lambda data: _core.Schedule.read_enrolments(data, sheet, layout), encoding
            )
        return cls._made("timetable", pairs, _timetable_rules(pairs, rules, encoding))


Length = int | float | Decimal | str


class Piece(NamedTuple):
    """Some pieces that are alike."""

    width: Length
    quantity: int = 1
    label: str = ""


class Stock(NamedTuple):
    """A length to cut from, the price of one, and how many there are if they may run out."""

    length: Length
    price: Length = 1
    limit: int | None = None


class Pattern(NamedTuple):
    """One way to cut a length of stock, and how many `times` it is used."""

    length: Number
    price: Number
    times: int
    pieces: list[Piece]


class CuttingPlan(Solution):
    """A cutting list."""

    @property
    def patterns(self) -> list[Pattern]:
        """The patterns, with the longest stock and the widest pieces first."""
        patterns = self._fields["patterns"]
        return [Pattern(**{**each, "pieces": [Piece(**piece) for piece in each["pieces"]]}) for each in patterns]


def _piece(row: Sequence[Any]) -> Piece:
    if isinstance(row, str) or not isinstance(row, Iterable):
        raise InputError(f"a piece is a width and a quantity, as in (600, 2), and not {row!r}")
    return Piece(*row)


Stocks = Length | Stock | Mapping[Any, Length] | Iterable[Length | Sequence[Any]]


def _stocks(stock: Stocks) -> list[dict[str, Any]]:
    if isinstance(stock, Mapping):
        stock = list(stock.items())
    stocks: Iterable[Any] = [stock] if isinstance(stock, str | Stock) or not isinstance(stock, Iterable) else stock
    return [(Stock(*each) if isinstance(each, tuple | list) else Stock(each))._asdict() for each in stocks]


class Cutting(Schedule[CuttingPlan]):
    """An order to be cut from bars or rolls at the least price.

    `pieces` are the quantity of each width, or rows like a `Piece`. `stock` is one length, the price of each length,
    or a list of lengths or of `Stock`. `kerf` is what the saw takes away between two pieces.

    >>> Cutting([(2400, 2, "side"), (1100, 1, "shelf")], stock={6000: 30, 2500: 14}).optimize().cost
    30
    """

    _solution = CuttingPlan

    def __init__(self, pieces: Mapping[Any, int] | Iterable[Sequence[Any]], stock: Stocks, *, kerf: Length = 0) -> None:
        rows = pieces.items() if isinstance(pieces, Mapping) else _rows(pieces, "pieces")
        order = {"pieces": [_piece(row)._asdict() for row in rows], "stocks": _stocks(stock), "kerf": kerf}
        self._make("cutting", to_json(order))

    @classmethod
    def read(
        cls,
        path: FilePath,
        stock: Stocks | None = None,
        *,
        kerf: Length = 0,
        format: Literal["table", "bpplib"] = "table",
        width: str | None = None,
        quantity: str | None = None,
        label: str | None = None,
        decimal: Literal["point", "comma"] | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Reads a table of pieces, or a file of BPPLIB. `width`, `quantity` and `label` are headings, if unusual."""
        _check_format(format, "table", "bpplib")

        def read_pieces(data: bytes) -> str:
            return _core.Schedule.read_pieces(data, sheet, (width, quantity, label), decimal)

        if format == "bpplib":
            order = from_json(_reading.read(path, _core.Schedule.read_bpplib, encoding))
        else:
            order = {"pieces": from_json(_reading.read_tables(path, read_pieces, encoding)), "stocks": []}
        stocks = order["stocks"] if stock is None else _stocks(stock)
        return cls._made("cutting", to_json({**order, "stocks": stocks, "kerf": kerf}))
