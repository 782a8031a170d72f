"""Matrices of 0 and 1 as options. They are known by their methods, so no other options import NumPy."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ._errors import InputError

# What messages call the rows and the columns, unless it is their indices.
Names = tuple[Sequence[Hashable], Sequence[Hashable]] | None


class Matrix(NamedTuple):
    """Each row as the columns of its ones, with the labels of the rows if they have any."""

    rows: Iterable[list[Any]]
    height: int
    columns: Sequence[Hashable]
    labels: tuple[Hashable, ...] | None = None


def _not_a_bit(row: object, column: object, value: object) -> InputError:
    advice = "if its rows are lists of items, give it as lists, and if they are amounts, as dicts"
    if value is None or value != value:
        advice = "if an empty cell means 0, fill it in, as pandas' fillna(0) does"
    return InputError(f"a matrix holds only 0 and 1, but row {row!r}, column {column!r} has {value!r}; {advice}")


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(f"a matrix has a row for each option and a column for each item, not the shape {shape}")


def _from_entries(shape: tuple[int, int], rows: Any, columns: Any, values: Any, names: Names = None) -> Matrix:
    """The entries are all but the zeros, row by row."""
    import numpy

    for wrong in numpy.flatnonzero(values != 1)[:1]:
        row_names, column_names = names or map(range, shape)
        raise _not_a_bit(row_names[rows[wrong]], column_names[columns[wrong]], values[wrong : wrong + 1].tolist()[0])
    starts = numpy.searchsorted(rows, numpy.arange(shape[0] + 1)).tolist()
    return Matrix((columns[start:end].tolist() for start, end in pairwise(starts)), shape[0], range(shape[1]))


def _from_sparse(matrix: Any) -> Matrix:
    _check_shape(matrix.shape)
    # Both steps work in place, and the user's matrix must stay as it is.
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    entries = matrix.tocoo()
    return _from_entries(matrix.shape, entries.row, entries.col, entries.data)


def _from_dense(matrix: Any, names: Names = None) -> Matrix:
    import numpy

    if numpy.ma.is_masked(matrix):
        raise InputError("the matrix has masked entries: say what they are with filled(0)")
    array = numpy.asarray(matrix)
    _check_shape(array.shape)
    if array.dtype.kind in "SUT":
        array = numpy.where(array.astype(object) == (b"0" if array.dtype.kind == "S" else "0"), 0, array.astype(object))
        array[(array == "1") | (array == b"1")] = 1
    rows, columns = numpy.nonzero(array != 0)
    return _from_entries(array.shape, rows, columns, array[rows, columns], names)


def is_frame(value: Any) -> bool:
    return hasattr(value, "__array__") and hasattr(value, "columns") and hasattr(value, "index")


def is_series(value: Any) -> bool:
    return hasattr(value, "__array__") and hasattr(value, "items") and value.ndim == 1


def as_dict(mapping: Any) -> dict[Any, Any]:
    """A mapping or a series, which may have a label twice."""
    values = {}
    for label, value in mapping.items():
        if label in values:
            raise InputError(f"the label {label!r} occurs twice in a series")
        values[label] = value
    return values


def cells_of(frame: Any) -> Any:
    """A data frame as an array. Its missing cells are None, since pandas' own value for them can't be compared."""
    return frame.to_numpy(dtype=object, na_value=None) if frame.isna().any(axis=None) else frame.to_numpy()


def _from_frame(frame: Any) -> Matrix:
    columns, labels = list(frame.columns), tuple(frame.index)
    matrix = _from_dense(cells_of(frame), (labels, columns))
    for kind, names in (("columns", columns), ("rows", labels)):
        if len(set(names)) < len(names):
            raise InputError(f"two {kind} of the table have the same label")
    return Matrix(([columns[column] for column in row] for row in matrix.rows), matrix.height, columns, labels)


def from_rows(rows: Iterable[Iterable[Any]]) -> Matrix:
    table = [list(row) for row in rows]
    for number, row in enumerate(table):
        if len(row) != len(table[0]):
            raise InputError(f"row {number} has {len(row)} entries, but row 0 has {len(table[0])}")
        for column, value in enumerate(row):
            if value not in (0, 1):
                raise _not_a_bit(number, column, value)
    ones = [[column for column, value in enumerate(row) if value] for row in table]
    return Matrix(ones, len(table), range(len(table[0]) if table else 0))


def as_matrix(value: Any) -> Matrix | None:
    """The matrix, if the value is a sparse one, an array or a data frame."""
    if isinstance(value, Matrix):
        return value
    if hasattr(value, "tocsr"):
        return _from_sparse(value)
    if hasattr(value, "__array__"):
        return _from_frame(value) if is_frame(value) else _from_dense(value)
    return None
