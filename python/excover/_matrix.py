"""Matrices of 0 and 1 as options. They are known by their methods, so other options import neither NumPy nor SciPy."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ._errors import InputError


class Matrix(NamedTuple):
    """Each row as the columns of its ones, with the labels of the rows if they have any."""

    rows: Iterable[list[Any]]
    height: int
    columns: Sequence[Hashable]
    labels: tuple[Hashable, ...] | None = None


def _not_a_bit(row: int, column: int, value: object) -> InputError:
    return InputError(
        f"a matrix holds only 0 and 1, but row {row}, column {column} has {value!r}; "
        "if its rows are lists of items, give it as lists"
    )


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(f"a matrix has a row for each option and a column for each item, not the shape {shape}")


def _from_entries(shape: tuple[int, int], rows: Any, columns: Any, values: Any) -> Matrix:
    """The entries are all but the zeros, row by row."""
    import numpy

    for wrong in numpy.flatnonzero(values != 1)[:1]:
        raise _not_a_bit(rows[wrong], columns[wrong], values[wrong : wrong + 1].tolist()[0])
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


def _from_dense(matrix: Any) -> Matrix:
    import numpy

    if numpy.ma.is_masked(matrix):
        raise InputError("the matrix has masked entries: say what they are with filled(0)")
    array = numpy.asarray(matrix)
    _check_shape(array.shape)
    if array.dtype.kind in "SUT":
        array = numpy.where(array.astype(object) == (b"0" if array.dtype.kind == "S" else "0"), 0, array.astype(object))
        array[(array == "1") | (array == b"1")] = 1
    rows, columns = numpy.nonzero(array != 0)
    return _from_entries(array.shape, rows, columns, array[rows, columns])


def _from_frame(frame: Any) -> Matrix:
    matrix, columns, labels = _from_dense(frame), list(frame.columns), tuple(frame.index)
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
        return _from_frame(value) if hasattr(value, "columns") and hasattr(value, "index") else _from_dense(value)
    return None
