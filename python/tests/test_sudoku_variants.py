"""Sudoku with cages, lines and other marks."""

import json
import pickle
from itertools import islice

import numpy as np
import pytest
from excover import InputError, sudoku
from excover.sudoku import Grid, Rules

EMPTY = "." * 16


def test_cells_are_names_or_pairs_of_numbers():
    by_name = Rules(size=4, thermometers=["r1c1-r1c3"], odd="r4c4", cages=[{"sum": 5, "cells": "r3c1 r4c1"}])
    line = np.array([[0, 0], [0, 1], [0, 2]])
    by_number = Rules(size=4, thermometers=[line], odd=[(3, 3)], cages=[(np.int64(5), [(2, 0), (3, 0)])])
    assert by_name == by_number == Rules(**by_name.fields) == pickle.loads(pickle.dumps(by_name))
    obeying = [grid for grid in sudoku.solutions(EMPTY) if Grid(grid, by_name).is_solved()]
    assert sorted(sudoku.solutions(EMPTY, rules=by_name)) == sorted(obeying) != []


def test_an_unknown_rule_is_refused_by_name():
    with pytest.raises(InputError, match="unknown field `lockouts`"):
        Rules(lockouts=["r1c1 r1c2"])


def test_a_link_brings_its_rules_to_every_function():
    killer = sudoku.generate(killer=True, seed=1)
    link, solution = killer.write(), sudoku.solve(killer, unique=True)
    assert (killer.clues, len(killer.rules.fields["cages"]) > 15) == (0, True)
    assert sudoku.solve(link) == sudoku.solve(killer.write("json")) == solution
    assert [answer.unique for answer in sudoku.solve_all([link, "." * 81])] == [True, False]
    assert [grid.rules.fields.get("cages") for grid in sudoku.parse(f"{link}\n{'.' * 81}")] == [
        killer.rules.fields["cages"],
        None,
    ]
    assert sudoku.candidates(link) == [[[digit] for digit in row] for row in solution.rows]
    assert sudoku.count(link, rules=Rules(anti_knight=True, anti_king=True)) == 0
    assert sudoku.count(killer, rules=Rules(size=9), limit=2) == sudoku.count(Grid(link), rules=Rules(), limit=2) == 1
    assert sudoku.solve_all([killer], rules=Rules())[0].unique


def test_drawings_without_a_rule_give_a_warning():
    file = json.loads(Grid(EMPTY).write("json")) | {"line": [{"lines": [["R1C1", "R1C2"]]}]}
    with pytest.warns(sudoku.DrawingWarning, match="1 line"):
        assert sudoku.count(json.dumps(file)) == 288


def test_solutions_come_as_they_are_asked_for():
    assert len(set(islice(sudoku.solutions("." * 81), 100))) == 100


def test_a_book_is_printed_with_a_page_for_each_level():
    puzzles = sudoku.book("1 easy", "1 medium", "1 medium jigsaw 7x7", seed=1)
    assert sudoku.pdf(puzzles, paper="6x9", gutter="5mm", page_per_level=True, answers=False).count(b"/MediaBox") == 3
