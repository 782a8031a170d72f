"""Turning the user's options and keywords into a native problem."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from numbers import Real
from operator import eq, index
from typing import Any, NamedTuple

from . import _core
from ._errors import InputError
from ._keywords import Model, Soft
from ._matrix import as_dict, as_matrix, is_series
from ._spelling import check_secondary

UNLIMITED = 2**32 - 1
# The most decimals of a cost.
DECIMALS = 38

Labels = tuple[Hashable, ...] | None


class Labeled(NamedTuple):
    """A native problem, and the user's values for its indices. None stands for its own indices or names."""

    native: _core.Problem
    labels: Labels
    items: Collection[Hashable] | None = None
    colors: Collection[Hashable] | None = None
    float_costs: bool = False


def warn(message: str) -> None:
    """Warns at the line that called into the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_globals.get("__name__", "").partition(".")[0] == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def cost_text(cost: Any) -> str:
    """A number in decimal notation. A float means what it prints as, so 0.1 is a tenth."""
    if not hasattr(cost, "denominator"):
        return str(cost)
    units, rest = divmod(index(cost.numerator) * 10**DECIMALS, index(cost.denominator))
    if rest:
        raise InputError(f"a cost is an integer or a decimal, not {cost}: multiply all costs by its denominator")
    return f"{Decimal(f'{units}e-{DECIMALS}'):f}"


def is_empty(cost: object) -> bool:
    """Whether it is None, or what NumPy and pandas have for a missing value."""
    if isinstance(cost, int | float):
        return cost != cost
    return cost is None or (not isinstance(cost, str) and str(cost) in ("nan", "NaN", "<NA>"))


def is_float(cost: object) -> bool:
    return not is_empty(cost) and not hasattr(cost, "denominator") and not isinstance(cost, Decimal | str)


def _items(keyword: str, items: Iterable[Hashable] | None) -> list[Hashable]:
    if isinstance(items, str | bytes):
        raise TypeError(f"{keyword} is a list of items, such as [{items!r}], not a string")
    if isinstance(items, Set):
        return sorted(items, key=_core.name)
    return [] if items is None else items.tolist() if hasattr(items, "tolist") else list(items)


def _bounds(item: Hashable, bounds: Any) -> tuple[int, int]:
    wrong = f"the bounds of {item!r} are a number or a pair such as (1, 3) or (1, None), not {bounds!r}"
    try:
        if isinstance(bounds, range):
            low, high = (bounds.start, bounds.stop - 1) if bounds.step == 1 else (-1, -1)
        else:
            low, high = bounds if isinstance(bounds, Iterable) else (bounds, bounds)
        low, high = index(low), UNLIMITED if high is None or high == float("inf") else index(high)
    except (TypeError, ValueError):
        raise InputError(wrong) from None
    if not 0 <= low < UNLIMITED or high < 0:
        raise InputError(wrong)
    return low, min(high, UNLIMITED)


def _by_index(keyword: str, values: Any, labels: Labels, height: int) -> dict[int, Any]:
    """Values that are given by option or in the options' order, keyed by the options' indices."""
    if values is None:
        return {}
    if type(values) is dict and tuple(values) == labels:
        return dict(enumerate(values.values()))
    if hasattr(values, "items"):
        # A column of a table that was sorted or filtered keeps its old index, while a list made from another does not.
        if labels is None and is_series(values) and list(values.index) != list(range(height)):
            raise InputError(
                f"the index of {keyword} is not 0, 1, 2 and so on, as that of the options is: "
                "give its .tolist() to go by position, or its .to_dict() to go by index"
            )
        values = as_dict(values)
        indices = {label: place for place, label in enumerate(range(height) if labels is None else labels)}
        for option in values:
            if option not in indices:
                raise InputError(f"{keyword} names {option!r}, which is no option")
        return {indices[option]: value for option, value in values.items()}
    if isinstance(values, str | bytes | Set):
        raise TypeError(f"{keyword} is a dict by option, or a list in the order of the options")
    # Python's own numbers are quicker to read, and these print as they do.
    values = values.tolist() if str(getattr(values, "dtype", "")) in ("int32", "int64", "float64") else list(values)
    if len(values) != height:
        raise InputError(f"there are {height} options, but {len(values)} {keyword}")
    return dict(enumerate(values))


def _given(keyword: str, values: Any, labels: Labels, height: int) -> dict[int, Any]:
    """The same without the options whose value is None."""
    return {option: value for option, value in _by_index(keyword, values, labels, height).items() if value is not None}


def _costs(costs: dict[int, Any], empty_cost: Any) -> tuple[dict[int, Any], bool]:
    """The costs as plain numbers, text or None, and whether any was a float."""
    given = costs.values()
    kinds = set(map(type, given))
    # Only NaN differs from itself.
    if kinds <= {int, float} and (float not in kinds or all(map(eq, given, given))):
        return costs, float in kinds
    costs = {option: empty_cost if is_empty(cost) else cost for option, cost in costs.items()}
    texts = {option: None if cost is None else cost_text(cost) for option, cost in costs.items()}
    return texts, any(map(is_float, costs.values()))


def _options(options: Any) -> tuple[Iterable[Any], int, Labels, Sequence[Hashable] | None]:
    """The options, their number, their labels, and the columns if they are a matrix."""
    if type(options) is not dict and type(options) is not list:
        if isinstance(options, str | bytes | os.PathLike):
            raise TypeError(
                "options are a dict, a list or a matrix; for a file use Problem.read, for text Problem.parse"
            )
        if isinstance(options, Set):
            raise TypeError("the options in a set have no indices to answer with: give a list or a dict")
        matrix = None if is_series(options) else as_matrix(options)
        if matrix is not None:
            return matrix.rows, matrix.height, matrix.labels, matrix.columns
        options = as_dict(options) if isinstance(options, Mapping) or is_series(options) else list(options)
    if isinstance(options, dict):
        return options.values(), len(options), tuple(options), None
    return options, len(options), None, None


def _declarations(model: Model, columns: Sequence[Hashable] | None) -> tuple[list[Hashable], dict[Hashable, Any]]:
    """The items that are known before the options, and the kind of each that is not to be covered just once."""
    primary, secondary = _items("primary", model.get("primary")), _items("secondary", model.get("secondary"))
    declared, seen = primary + secondary, set()
    known = None if columns is None else set(columns)
    for item in declared:
        if item in seen:
            raise InputError(f"the item {item!r} is declared twice")
        if known is not None and item not in known:
            raise InputError(f"the matrix has no column {item!r}")
        seen.add(item)
    kinds: dict[Hashable, Any] = dict.fromkeys(secondary)
    given = model.get("bounds")
    if given is not None and not hasattr(given, "items"):
        raise TypeError(f"bounds is a dict by item, such as {{item: (1, 3)}}, not {type(given).__name__}")
    for item, bounds in ({} if given is None else as_dict(given)).items():
        if item in kinds:
            raise InputError(f"the item {item!r} is secondary, so it can't have bounds")
        soft = bounds if isinstance(bounds, Soft) else Soft(bounds)
        kinds[item] = (*_bounds(item, soft.bounds), *(None if each is None else cost_text(each) for each in soft[1:]))
    if model.get("primary") is None:
        declared = [] if columns is None else list(columns)
    return declared, kinds


def _check_idle(native: _core.Problem, labels: Labels) -> None:
    if idle := native.idle_options():
        first = idle[0] if labels is None else labels[idle[0]]
        if len(idle) == 1:
            warn(f"option {first!r} has no primary item, so it is in no solution")
        else:
            warn(f"option {first!r} and {len(idle) - 1} more have no primary item, so they are in no solution")


def build(options: Any, model: Model) -> Labeled:
    rows, height, labels, columns = _options(options)
    if not model:
        native, items, palette = _core.build(rows, labels, columns or (), {}, False, ({}, {}, {}, {}))
        _check_idle(native, labels)
        return Labeled(native, labels, items, palette)
    for keyword in model.keys() - Model.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    declared, kinds = _declarations(model, columns)
    colors, amounts = (_given(keyword, model.get(keyword), labels, height) for keyword in ("colors", "amounts"))
    times = model.get("repeats")
    repeats = _given("repeats", [times] * height if isinstance(times, Real) else times, labels, height)
    costs, float_costs = _costs(_by_index("costs", model.get("costs"), labels, height), model.get("empty_cost"))
    if (bounds := model.get("bounds")) is not None:
        float_costs |= any(is_float(price) for _, own in bounds.items() if isinstance(own, Soft) for price in own[1:])
    by_option = (colors, amounts, repeats, costs)
    native, items, palette = _core.build(rows, labels, declared, kinds, model.get("primary") is not None, by_option)
    for item, bounds in kinds.items():
        if bounds is not None and item not in items:
            raise InputError(f"bounds names {item!r}, which is no item; if no option has it, list it in primary")
    if model.get("primary") is None:
        check_secondary({item: None for item, bounds in kinds.items() if bounds is None}, items)
    _check_idle(native, labels)
    native = native.at_least_once() if model.get("at_least_once") else native
    return Labeled(native, labels, items, palette, float_costs)
