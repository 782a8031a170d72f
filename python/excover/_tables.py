"""The keywords that read a table, and tables that are given as data frames or as lists of dicts."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import _core, _reading
from ._errors import InputError
from ._keywords import Soft
from ._model import cost_text, is_empty
from ._reading import Reading


class Sum(NamedTuple):
    """Bounds on the sum of a `column` over the chosen rows of a list, in place of bounds on their number."""

    column: str
    bounds: Any


class ListReading(Reading, total=False):
    """The same for a problem that may be a table. Columns are named by their headings.

    sheet: The sheet to read, if a workbook has several.
    each: Makes it a list with an option a row. For a column, or a tuple of columns, how often each value is chosen: 2,
        `(0, 5)`, `(1, None)`, a `Soft` or a `Sum` of those, or a list of several such rules.
    total: The same for all chosen rows together.
    split: The columns whose cells hold several values.
    bounds: A table of bounds, or a list of them: a path, a data frame or a list of dicts.
    bounds_sheet: The sheets of bounds, in the workbook that `bounds` names or else in the list's own.
    cost: The column of costs. By default it is the one headed `cost`.
    repeats: The column that says how often an option may be taken. By default it is the one headed `repeats`.
    """

    sheet: str | None
    each: Mapping[Any, Any] | None
    total: Any
    split: str | Iterable[str] | None
    bounds: Any
    bounds_sheet: str | Iterable[str] | None
    cost: str | None
    repeats: str | None


def _names(names: str | Iterable[str] | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else [str(name) for name in names]


def _rule(rule: Any) -> str:
    """A rule as it follows the `=` of the command's `--each`."""
    if isinstance(rule, str):
        return rule
    if isinstance(rule, Sum):
        return f"{_rule(rule.bounds)},sum={rule.column}"
    if isinstance(rule, Soft):
        prices = (("under", rule.under), ("over", rule.over))
        return _rule(rule.bounds) + "".join(
            f",{side}={cost_text(price)}" for side, price in prices if price is not None
        )
    if isinstance(rule, range) and rule.step == 1:
        return f"{rule.start}:{rule.stop - 1}"
    if isinstance(rule, tuple | list):
        return ":".join("" if bound is None or bound == float("inf") else cost_text(bound) for bound in rule)
    return cost_text(rule)


def _rules(rules: Any) -> list[str]:
    """A list of plain numbers is one pair of bounds, as it is for `Problem`."""
    is_several = isinstance(rules, list) and any(isinstance(rule, str | tuple | list | range) for rule in rules)
    return [] if rules is None else [_rule(rule) for rule in (rules if is_several else [rules])]


def _cell(value: Any) -> str:
    """A value as a workbook's cell would be read."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if isinstance(value, set | frozenset):
        return ", ".join(sorted(map(_cell, value)))
    if is_empty(value) or str(value) == "NaT":
        return ""
    if str(value) in ("True", "False"):
        return str(int(value))
    if hasattr(value, "isoformat"):
        return str(value).removesuffix(" 00:00:00")
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    # A fourth decimal shows that the point is no mark for thousands.
    return f"{text}0" if text[-4:-3] == "." and text[-3:].isdigit() else text


def as_text(table: Any) -> bytes:
    """A data frame or a list of dicts, with tabs between its cells."""
    import csv
    import io

    rows: Iterable[Iterable[Any]]
    if hasattr(table, "itertuples"):
        # An index with a name is a column that the user has set aside.
        table = table.reset_index() if any(name is not None for name in table.index.names) else table
        headings, rows = list(table.columns), table.itertuples(index=False)
    else:
        records = list(table)
        if not all(isinstance(record, Mapping) for record in records):
            raise TypeError("a table is a pandas DataFrame, or a list with a dict for each row")
        headings = list(dict.fromkeys(heading for record in records for heading in record))
        rows = ([record.get(heading) for heading in headings] for record in records)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL)
    writer.writerow(map(_cell, headings))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _bounds_files(reading: ListReading) -> list[bytes]:
    given = reading.get("bounds")
    is_several = isinstance(given, list | tuple) and not any(isinstance(table, Mapping) for table in given)
    if isinstance(given, Mapping):
        raise TypeError("bounds is a table here; give the bounds of a column's values as each={column: bounds}")
    return [
        _reading.read_tables(table, bytes, reading.get("encoding"))
        if isinstance(table, str | os.PathLike)
        else as_text(table)
        for table in (() if given is None else given if is_several else [given])
    ]


def read(data: bytes, format: str | None, extension: str, reading: ListReading) -> tuple[_core.Problem, list[str]]:
    """The problem in a workbook or in UTF-8 text, and its warnings."""
    keywords = _reading.native(reading, ListReading)
    each = reading.get("each") or {}
    if not isinstance(each, Mapping):
        raise TypeError('each is a dict by column, such as {"Person": (0, 5), "Day": 2}')
    rules = [
        f"{'+'.join(map(str, columns)) if isinstance(columns, tuple) else columns}={rule}"
        for columns, given in each.items()
        for rule in _rules(given)
    ]
    files, sheets = _bounds_files(reading), _names(reading.get("bounds_sheet"))
    if sheets and len(files) > 1:
        raise InputError("bounds_sheet names the sheets of one workbook, but bounds has several")
    bounds: list[tuple[bytes, str | None]]
    bounds = [((files or [data])[0], sheet) for sheet in sheets] or [(file, None) for file in files]
    columns = (_names(reading.get("split")), reading.get("cost"), reading.get("repeats"))
    lists = (rules, _rules(reading.get("total")), *columns)
    return _core.Problem.read([(data, reading.get("sheet")), *bounds], format, extension, keywords, lists)
