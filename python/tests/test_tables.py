"""Workbooks, lists, data frames and soft bounds."""

import pickle
from pathlib import Path

import pandas as pd
import pytest
from excover import FormatError, InputError, Problem, Soft, Sum

SHIFTS = Path("examples/shifts.csv")
EACH = {("Day", "Shift"): 1, ("Person", "Day"): (0, 1)}


def test_a_file_a_frame_and_dicts_give_one_problem():
    problem, frame = Problem.read(SHIFTS, each=EACH), pd.read_csv(SHIFTS)
    for table in (frame, frame.set_index("Person"), frame.astype({"Cost": float}), frame.to_dict("records")):
        assert Problem.from_table(table, each=EACH) == problem
    best = problem.optimize()
    assert best.cost == 445
    assert problem.rows(best.solution)[0] == {
        "Person": "Ida",
        "Day": "Mon",
        "Shift": "early",
        "Hours": "8",
        "Cost": "80",
    }


def test_the_cells_of_a_frame_are_read_as_those_of_a_workbook():
    frame = pd.DataFrame(
        {"Day": pd.to_datetime(["2027-01-04", "2027-01-05"]), "Stops": [["a", "b"], ["b"]], "Km": [1.234, 900]}
    )
    problem = Problem.from_table(frame, each={"Day": (0, 1), "Stops": 1}, split="Stops", cost="Km")
    assert problem.primary == ["Day=2027-01-04", "Day=2027-01-05", "a", "b"]
    assert str(problem.optimize().cost) == "1.234"


def test_rules_may_be_values_or_the_text_of_the_command():
    spelt = {"Person": ["0:2", "0:12,sum=Hours,over=1.5"], "Day": "2,under=99"}
    built = {"Person": [range(3), Sum("Hours", Soft((0, 12), over=1.5))], "Day": Soft(2, under=99)}
    problem = Problem.read(SHIFTS, each=built, total=(1, None))
    assert problem == Problem.read(SHIFTS, each=spelt, total="1:")
    assert pickle.loads(pickle.dumps(problem)) == problem


def test_bounds_come_from_a_file_or_a_frame():
    people = "examples/people.csv"
    problem = Problem.read(SHIFTS, each=EACH, bounds=people)
    assert problem.bounds["Hours of Una"] == (8, 16)
    assert Problem.read(SHIFTS, each=EACH, bounds=[pd.read_csv(people)]) == problem
    with pytest.raises(FormatError, match="table of bounds 1: line 3"):
        Problem.read(SHIFTS, bounds=[{"Day": "Mon", "max": 1}, {"Day": "Mon", "max": 2}])


def test_advice_names_keywords():
    with pytest.raises(FormatError) as error:
        Problem.read("examples/routes.csv")
    assert """each={"Stops": 1}, split=["Stops"], cost="Km\"""" in str(error.value)
    with pytest.raises(InputError, match="exceeds the upper bound"):
        Problem.read(SHIFTS, each={"Day": (3, 1)})


def test_soft_bounds_add_no_options():
    problem = Problem({"ida": ["mon"], "ola": ["mon"]}, bounds={"mon": Soft(3, under=2.5)}, costs=[1, 5])
    assert problem.count() == 4
    assert [(found.solution, found.cost) for found in problem.best(2)] == [(["ida"], 6.0), ([], 7.5)]
    assert problem.misses(["ida"]) == [("mon", 1, 3, 5.0, "mon has 1 and needs 3: 2 too few, at a price of 5")]
    assert problem.cost(["ida"]) == 6.0
    with pytest.raises(InputError, match="negative"):
        Problem([["a"]], bounds={"a": Soft(1, over=-1)})


@pytest.mark.parametrize("extension", ["xlsx", "csv", "tsv"])
def test_problems_and_solutions_read_back(tmp_path, extension):
    problem, path = Problem.read("examples/vans.csv"), tmp_path / f"out.{extension}"
    problem.write(path)
    assert Problem.read(path) == problem
    solutions = [found.solution for found in problem.best(3)]
    assert solutions[0] == ["minibus"] * 3
    problem.write_solutions(path, solutions)
    assert problem.read_solutions(path) == solutions


def test_a_missing_sheet_is_named(tmp_path):
    path = tmp_path / "week.xlsx"
    Problem.read("examples/week.csv").write(path)
    assert Problem.parse(path.read_bytes(), sheet="problem").count() == 14
    with pytest.raises(FormatError, match="no sheet `Week`") as error:
        Problem.read(path, sheet="Week")
    assert (error.value.file, error.value.line) == (str(path), None)
