import datetime
import gc
import pickle
from xml.etree import ElementTree

import excover
import numpy as np
import pandas as pd
import pytest
from excover import InputError, sudoku
from excover.puzzles import Insanity, Langford, Latin, Matching, Packing, Queens

PUZZLES = {
    "queens": (lambda: Queens(6), 4),
    "langford": (lambda: Langford(7), 52),
    "latin": (lambda: Latin(np.array([[1, 0, 0], [0, 0, 0], [0, 0, 0]])), 4),
    "insanity": (Insanity, 8),
    "matching": (lambda: Matching.read("examples/puzzles/petersen.txt"), 6),
    "labels": (lambda: Matching([(1, "1"), ("<&>", (0, 1))]), 1),
    "packing": (lambda: Packing(box=(2, 4), pieces={"D": {"shape": "##", "count": "any"}}), 5),
}
EASY = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3.."
SOLVED = "483921657967345821251876493548132976729564138136798245372689514814253769695417382"
ROWS = [[int(cell) for cell in EASY.replace(".", "0")[start : start + 9]] for start in range(0, 81, 9)]


def is_svg(text):
    return ElementTree.fromstring(text).tag.endswith("svg")


@pytest.mark.parametrize("name", PUZZLES)
def test_every_puzzle_has_every_verb(name):
    make, count = PUZZLES[name]
    puzzle = make()
    solutions = set(puzzle.solutions())
    assert puzzle.count() == puzzle.problem.count() == len(solutions) == count
    assert puzzle.count(distinct=True) == len(list(puzzle.solutions(distinct=True)))
    assert {puzzle.solve(), *puzzle.sample(3), puzzle.decode(puzzle.problem.solve())} <= solutions
    assert puzzle.estimate(100).nodes.value >= 1
    assert puzzle.explain() is None
    assert pickle.loads(pickle.dumps(solutions)) == solutions
    assert is_svg(puzzle.solve()._repr_svg_())


def test_a_matching_keeps_its_vertices_through_a_pickle():
    assert pickle.loads(pickle.dumps(Matching([(1, "1")]))).solve().pairs == [(1, "1")]


def test_a_puzzle_with_no_solution_says_why():
    assert Queens(3).solve() is None
    assert "can't" in Queens(3).explain()
    assert "attack" in Queens(5, place=[(0, 0), (1, 1)]).explain()


def test_the_calendar_leaves_the_date_open():
    first, second = (Packing.preset("calendar", date=datetime.date(2024, 1, day)).solve() for day in (1, 2))
    assert (0, 2, 0) not in {cell for piece in first.pieces for cell in piece.cells}
    assert (0, 2, 0) in {cell for piece in second.pieces for cell in piece.cells}


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Queens(-1), "from 0 up"),
        (lambda: Queens(10**6), "at most"),
        (lambda: Queens(4, place=[(4, 0)]), "from 0 to 3"),
        (lambda: Queens(4).decode([0, 1]), "no solution of the puzzle"),
        (lambda: Insanity(["RGB"]), "cube 0 has 3 faces"),
        (lambda: Matching([(1,)]), "an edge is"),
        (lambda: Packing(box=(2, 2), set="pentominos?"), "in `set"),
        (lambda: Packing.parse("box = [2, 2]\nsets = 1"), "line 2"),
        (lambda: Packing.preset("nothing"), "one of .*soma"),
        (lambda: sudoku.solve(EASY[1:]), "80"),
        (lambda: sudoku.solve([]), "puzzle"),
        (lambda: sudoku.solve([row[:8] for row in ROWS]), "row 0 has 8"),
        (lambda: sudoku.solve([[-2] * 4] * 4), "not -2"),
        (lambda: sudoku.solve([[-1, 0, 1, 2]] + [[-1] * 4] * 3), "0 as well as -1"),
        (lambda: sudoku.solve([[5] * 4] * 4), "no digit 5"),
        (lambda: sudoku.Rules(box=(0, 3)), "box"),
        (lambda: sudoku.Rules(cages=[(3, [(0, 9)])]), "off the grid"),
        (lambda: sudoku.generate(difficulty="tricky"), "tricky"),
        (lambda: sudoku.pdf([EASY], per_page=99), "12"),
    ],
)
def test_a_bad_puzzle_says_why(make, words):
    with pytest.raises(InputError, match=words):
        make()


@pytest.mark.parametrize(
    "form",
    [
        EASY,
        ROWS,
        np.array(ROWS, dtype=float),
        np.array(ROWS).ravel(),
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).replace(0, np.nan),
        [[cell or None for cell in row] for row in ROWS],
        [[str(cell or ".") for cell in row] for row in ROWS],
        [EASY[start : start + 9] for start in range(0, 81, 9)],
        list(EASY),
        sudoku.Grid(EASY).draw(),
    ],
)
def test_a_sudoku_is_read_in_any_form(form):
    assert sudoku.solve(form) == SOLVED


def test_a_sudoku_that_is_not_unique_says_so():
    assert sudoku.solve("11" + "." * 79) is None
    assert sudoku.Grid("11" + "." * 79).clashes()
    with pytest.raises(sudoku.NoSolution):
        sudoku.rate("11" + "." * 79)
    with pytest.raises(sudoku.NotUnique):
        sudoku.solve("." * 81, unique=True)


def test_many_sudoku_of_mixed_sizes_are_answered_in_order():
    puzzles = [EASY] * 1500 + ["11" + "." * 14, "." * 81, EASY]
    answers = sudoku.solve_all(puzzles)
    assert answers[:1501] == [(SOLVED, True)] * 1500 + [(None, False)]
    assert [answer.unique for answer in answers[1501:]] == [False, True]


def test_steps_lead_to_the_solution():
    rows = [list(row) for row in ROWS]
    for row, column, digit in filter(None, (step.placement for step in sudoku.steps(EASY))):
        rows[row][column] = digit
    assert sudoku.Grid(rows) == SOLVED
    assert sudoku.hint(SOLVED) is None


def test_a_grid_keeps_its_rules():
    rules = sudoku.Rules(size=6, diagonal=True, cages=[(3, [(0, 0), (0, 1)])])
    puzzle = pickle.loads(pickle.dumps(sudoku.generate(rules=rules, seed=3)))
    assert puzzle.rules == rules == eval(repr(rules), vars(sudoku))
    assert sudoku.count(puzzle) == excover.count(sudoku.problem(puzzle)) == 1 < sudoku.count(str(puzzle))
    assert sum(sudoku.solve(puzzle).rows[0][:2]) == 3


def test_a_sudoku_is_new_each_time_unless_it_has_a_seed():
    assert len({sudoku.generate(), sudoku.generate(), sudoku.generate(seed=None)}) == 3
    assert sudoku.generate(seed=0) == sudoku.generate(seed=0)


def test_an_easy_sudoku_has_clues_to_spare_unless_it_is_minimal():
    assert 36 <= sudoku.generate(difficulty="easy", seed=1).clues <= 40
    assert 30 <= sudoku.generate(difficulty="medium", seed=1).clues <= 34
    assert sudoku.generate(difficulty="easy", minimal=True, seed=1).clues < 30


def test_a_killer_with_one_solution_has_one_minimal_puzzle():
    puzzles = sudoku.generator(rules=sudoku.Rules.read("examples/sudoku/killer.toml"))
    assert next(puzzles).clues == 0
    with pytest.raises(sudoku.Unmet, match="only one puzzle"):
        next(puzzles)


def test_a_transposed_sudoku_is_a_duplicate():
    assert list(sudoku.dedup([EASY, np.array(ROWS).T, SOLVED])) == [EASY, SOLVED]


def test_sudoku_draw_themselves():
    assert is_svg(sudoku.solve(EASY)._repr_svg_())
    assert is_svg(sudoku.svg(sudoku.read("examples/sudoku/classic.txt"), title="<&>", solved=True))


@pytest.mark.parametrize("rules", [None, sudoku.Rules(diagonal=True)])
def test_solve_all_gives_what_solve_does_for_text_grids_and_rows_of_any_size(rules):
    texts = ["1.....2..3.....4", "1" + "." * 80, "11" + "0" * 79, "." * 36, "." * 16]
    grids = [sudoku.Grid(text) for text in texts]
    for puzzles in (texts, grids, [*texts, sudoku.Grid("." * 16, sudoku.Rules(anti_knight=True)), grids[0].rows], []):
        for puzzle, answer in zip(puzzles, sudoku.solve_all(iter(puzzles), rules=rules), strict=True):
            alone = sudoku.solve(puzzle, rules=rules)
            assert answer == (alone, sudoku.count(puzzle, rules=rules, limit=2) == 1)
            assert alone is None or answer.solution.__reduce__() == alone.__reduce__()


def test_a_long_list_of_answers_leaves_the_garbage_collector_as_it_was():
    puzzles = ["1.....2..3.....4"] * 2**15
    assert (len(sudoku.solve_all(puzzles)), gc.isenabled()) == (2**15, True)
    gc.disable()
    try:
        assert (len(sudoku.solve_all(puzzles[1:])), gc.isenabled()) == (2**15 - 1, False)
    finally:
        gc.enable()


def test_a_packing_goes_to_burrtools_and_back(tmp_path):
    path = tmp_path / "soma.xmpuzzle"
    assert Packing.preset("soma").write_xmpuzzle(path) == 240
    puzzle = pickle.loads(pickle.dumps(Packing.read(path)))
    assert (puzzle.count(distinct=True), list(puzzle.problem_names)) == (240, [""])
    assert Packing.read(path, rotations_only=True).count(distinct=True) == 480
    with pytest.warns(UserWarning, match="more assemblies than the 3"):
        assert puzzle.write_xmpuzzle(path, limit=3) == 3
    with pytest.raises(ValueError, match="no problem 2"):
        Packing.read(path, problem=2)


def test_the_keywords_of_a_packing_are_the_keys_of_its_file():
    dominoes = {"name": "dominoes", "count": "any"}
    assert Packing(box=(4, 4), set=dominoes, wrap=("rows", "columns")).count() == 272
    assert Packing(box=(4, 4), set=dominoes, rotations=False).count() == 1
    assert Packing(labels="a b c", open=["c"], set=dominoes).count() == 1
    colored = Packing(box=(1, 2), colors="rb", pieces={"D": {"shape": "##", "colors": "br"}})
    assert Packing.parse(colored.toml()).solve().colors == {(0, 0, 0): "r", (0, 0, 1): "b"}


def test_the_best_packing_is_a_solution_of_the_puzzle():
    pieces = {"a": {"shape": "#", "count": "any", "cost": 1}, "b": {"shape": "###", "count": "any", "cost": 2}}
    puzzle = Packing(box=(1, 4), pieces=pieces, goal="least-cost")
    best = puzzle.optimize()
    assert (best.cost, best.solution in list(puzzle.solutions())) == (3, True)
    assert puzzle.optimize("most-pieces").cost == 4


def test_a_seed_repeats_challenge_cards():
    puzzle = Packing.preset("soma")
    cards = puzzle.generate(3, seed=5)
    assert [card.fixed for card in cards] == [card.fixed for card in puzzle.generate(3, seed=5)]
    assert all(Packing.preset("soma", fixed=card.fixed).count() == 1 for card in cards)
    assert puzzle.cards_svg(pickle.loads(pickle.dumps(cards))).count("No. ") == 3
    assert Packing(box=(4, 5), set="tetrominoes").generate() == []


def test_cards_that_fall_short_are_kept():
    with pytest.warns(UserWarning, match="no new card"):
        assert len(Packing(box=(2, 2), pieces={"d": {"shape": "##", "count": "any"}}).generate(5, seed=1)) == 1


def test_a_wrong_keyword_of_a_packing_is_explained():
    with pytest.raises(ValueError, match="board is a picture"):
        Packing(board=["##", "##"], set="dominoes")
    with pytest.raises(ValueError, match='write "any"'):
        Packing(box=(2, 2), pieces={"d": {"shape": "##", "count": float("inf")}})
