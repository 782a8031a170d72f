import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import excover
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from excover import InputError, Problem
from problems import TOY

MATRIX = np.array([[item in option for item in range(1, 8)] for option in TOY.values()], dtype=int)


@pytest.mark.parametrize("dtype", [bool, "i1", "u8", ">i4", "f2", "f8", "c16", object, "U1", "S1"])
@pytest.mark.parametrize("order", "CF")
def test_arrays_of_any_dtype_and_order_are_read(dtype, order):
    assert excover.solve(MATRIX.astype(dtype, order=order)) == [1, 3, 5]


def test_a_view_with_strides_is_read():
    assert excover.solve(np.repeat(MATRIX, 2, axis=1)[::-1, ::2]) == [0, 2, 4]


@pytest.mark.parametrize("kind", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
@pytest.mark.parametrize("family", ["matrix", "array"])
def test_sparse_matrices_are_read(kind, family):
    assert excover.solve(getattr(scipy.sparse, f"{kind}_{family}")(MATRIX)) == [1, 3, 5]


def test_stored_zeros_are_zeros_and_the_matrix_is_left_alone():
    matrix = scipy.sparse.csr_array(([1, 0, 1], [0, 1, 1], [0, 2, 3]))
    assert excover.solve(matrix) == [0, 1]
    assert matrix.nnz == 3


def test_a_data_frame_brings_its_labels():
    frame = pd.DataFrame(MATRIX, index=list(TOY), columns=list("abcdefg"))
    costs = pd.Series([1, 2, 3], index=["F", "D", "B"])
    assert excover.optimize(frame, secondary=["a"], costs=costs)[:2] == (["B", "D", "F"], 6)


def test_a_series_is_a_dict():
    assert excover.solve(pd.Series(TOY)) == ["B", "D", "F"]


def test_the_costs_of_a_sorted_table_are_never_given_to_other_options():
    table = pd.DataFrame({"uses": [[1], [1]], "cost": [9, 2]}).sort_values("cost")
    assert excover.optimize(table.uses, costs=table.cost)[:2] == ([1], 2)
    assert excover.optimize(table.uses.tolist(), costs=table.cost.tolist())[:2] == ([0], 2)
    with pytest.raises(InputError, match="to go by position"):
        excover.optimize(table.uses.tolist(), costs=table.cost)


def test_an_empty_column_must_be_covered_unless_it_is_secondary():
    matrix = np.array([[1, 0]])
    assert (excover.count(matrix), excover.count(matrix, secondary=np.array([1]))) == (0, 1)


def test_numpy_numbers_are_costs_and_bounds():
    found = excover.optimize(np.ones((2, 1)), bounds={0: np.int64(2)}, costs=np.array([0.1, 0.2], dtype="f4"))
    assert found.cost == 0.3


def test_options_may_be_any_iterables():
    assert excover.solve(iter([range(2), {2}, (item for item in [3]), np.array([4])])) == [0, 1, 2, 3]


def test_items_with_the_same_name_stay_apart():
    assert excover.solve([[1], ["1"]]) == [0, 1]


def test_a_colour_may_be_given_to_an_item_that_the_option_lists_or_not():
    assert excover.count([["a", "x"], ["b"]], secondary=["x"], colors=[{"x": 0}, {"x": 0}]) == 1
    assert excover.count([["a", "x"], ["b"]], secondary=["x"], colors=[None, {"x": 0}]) == 0


def test_sets_make_the_same_problem_in_every_process():
    code = "import excover; print(excover.Problem([set('abcdef'), {frozenset('gh'), 'x'}], secondary={*'xy'}).dumps())"
    texts = {
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(texts) == 1


def test_an_option_with_no_primary_item_warns_at_the_callers_line():
    with pytest.warns(UserWarning, match="option 'B' has no primary item") as caught:
        assert excover.count({"A": [1], "B": [2]}, secondary=[2]) == 1
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("options", "keywords", "error", "words"),
    [
        ({"A": [1, 1, 2]}, {}, InputError, "option 'A': the item `1` occurs twice"),
        ([[1, 0, 1]], {}, InputError, "from_matrix"),
        ([[1], [2]], {"primary": [1]}, InputError, "option 1: the item 2 is in neither"),
        ([[1]], {"primary": [1], "secondary": [1]}, InputError, "declared twice"),
        ([[[1]]], {}, TypeError, "option 0: .*unhashable"),
        ([1], {}, TypeError, "option 0: .*not iterable"),
        ({"A": "mon"}, {}, TypeError, "one item or several"),
        ("toy.dlx", {}, TypeError, "Problem.read"),
        ({(1,), (2,)}, {}, TypeError, "set"),
        ([[1]], {"secondary": "room"}, TypeError, "not a string"),
        ([[1]], {"colors": [{1: "red"}]}, InputError, "name it in secondary"),
        ([[1]], {"bounds": {2: 1}}, InputError, "bounds names 2"),
        ([[1]], {"bounds": {1: (2, 1)}}, InputError, "exceeds"),
        ([[1]], {"bounds": {1: -1}}, InputError, "bounds of 1"),
        ([[1]], {"bounds": {1: 1.5}}, InputError, "bounds of 1"),
        ([[1, 2]], {"bounds": {2: 1}, "secondary": [2]}, InputError, "is secondary"),
        ([[1]], {"costs": [1, 2]}, InputError, "1 options, but 2 costs"),
        (TOY, {"costs": {"Z": 1}}, InputError, "costs names 'Z'"),
        ([[1]], {"costs": [float("inf")]}, InputError, "option 0: a cost is a number"),
        ([[1]], {"costs": [10**40]}, InputError, "38 digits"),
        ([[1]], {"costs": [Fraction(1, 3)]}, InputError, "denominator"),
        (np.array([[1, 2]]), {}, InputError, "row 0, column 1 has 2"),
        (np.array([[np.nan]]), {}, InputError, "has nan"),
        (list(MATRIX.astype(bool)), {}, InputError, "from_matrix"),
        (pd.DataFrame({"a": [1, None]}, ["x", "y"], dtype="Int64"), {}, InputError, "row 'y', column 'a' .*fillna"),
        (pd.DataFrame({"a": [1, 2]}, ["x", "y"]), {}, InputError, "row 'y', column 'a' has 2"),
        (pd.Series([[1], [2]], ["x", "x"]), {}, InputError, "'x' occurs twice"),
        (TOY, {"costs": pd.Series([1, 2], ["A", "A"])}, InputError, "'A' occurs twice"),
        (TOY, {"bounds": [1, 2]}, TypeError, "dict by item"),
        ([[1], [1]], {"costs": [0.1 + 0.2 - 0.3, 1e7]}, InputError, "round them"),
        (np.array([1, 0]), {}, InputError, "shape"),
        (np.ma.masked_equal(MATRIX, 0), {}, InputError, "masked"),
        (scipy.sparse.coo_array(([1, 1], ([0, 0], [0, 0]))), {}, InputError, "has 2"),
        (MATRIX, {"secondary": [7]}, InputError, "no column 7"),
        (TOY, {"take": ["Z"]}, InputError, "no option 'Z'"),
        ([[1]], {"ban": [-1]}, InputError, "no option -1"),
        (TOY, {"threads": 0}, InputError, "threads is a whole number from 1"),
        (TOY, {"time_limit": -1}, InputError, "seconds"),
        (TOY, {"engine": "fast"}, InputError, "auto, links, bits, sat"),
        (TOY, {"colours": {}}, TypeError, "unexpected keyword argument 'colours'"),
        (Problem(TOY), {"secondary": [1]}, TypeError, "never changes"),
    ],
)
def test_bad_input_says_where_and_why(options, keywords, error, words):
    with pytest.raises(error, match=words):
        excover.count(options, **keywords)


def test_a_table_answers_with_its_names():
    problem = Problem.read(Path("examples/roster.csv"))
    found = problem.optimize()
    assert problem.verify(found.solution)
    assert all(" on " in name for name in found.solution)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_windows_are_read(tmp_path, encoding):
    (tmp_path / "P.CSV").write_bytes("option;é;b\r\nü;1;1\r\n".encode(encoding))
    assert Problem.read(tmp_path / "P.CSV").solve() == ["ü"]


def test_an_error_in_a_file_gives_its_place(tmp_path):
    (tmp_path / "bad.dlx").write_text("a b\na\nb c\n")
    with pytest.raises(excover.FormatError, match=r"bad\.dlx: line 3, column 3: unknown item `c`") as caught:
        Problem.read(tmp_path / "bad.dlx")
    assert (caught.value.line, caught.value.column) == (3, 3)


@pytest.mark.parametrize("name", ["p.dlx", "p.json"])
def test_what_is_written_reads_back(tmp_path, name):
    Problem([[("x", 0), "a"], ["a"], ["a"]], secondary=[("x", 0)], bounds={"a": (1, 2)}).write(tmp_path / name)
    assert Problem.read(tmp_path / name).count() == 6
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_refused_write_leaves_the_old_file(tmp_path):
    (tmp_path / "p.dlx").write_text("old")
    with pytest.raises(InputError, match="two items are named"):
        Problem([[1, "1"]]).write(tmp_path / "p.dlx")
    assert (tmp_path / "p.dlx").read_text() == "old"


def test_a_failed_write_names_the_file(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"p\.dlx"):
        Problem(TOY).write(tmp_path / "missing" / "p.dlx")
