"""The `proof` keyword, checked by VeriPB."""

import gc
import subprocess
from pathlib import Path

import excover
import pytest
from excover import Problem, puzzles, sudoku

CHECKER = Path(__file__).parents[2] / "target/tools/bin/veripb"


@pytest.fixture
def proof(tmp_path):
    return tmp_path / "proof.pbp"


def verdict(problem, proof, **question):
    opb = proof.with_name("problem.opb")
    problem.write(opb, **question)
    checked = subprocess.run([CHECKER, "-c", opb, proof], capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stderr
    return checked.stdout.splitlines()[-1].removeprefix("s VERIFIED ")


def listed(proof):
    """The number of solutions that a proof shows to be all, or None."""
    lines = proof.read_text().splitlines()
    return sum(line.startswith("solx") for line in lines) if "rup >= 1;" in lines else None


def test_each_question_is_proved_against_the_same_assumptions(proof):
    problem = Problem({"A": [1, 2], "B": [2, 3], "C": [3], "D": [1]})
    assert problem.solve(ban=["C", "D"], proof=proof) is None
    assert verdict(problem, proof, ban=["D", "C"]) == "UNSATISFIABLE"
    assert problem.solve(take=["A"], proof=str(proof)) == ["A", "C"]
    assert (verdict(problem, proof, take=["A"]), listed(proof)) == ("SATISFIABLE", None)
    assert excover.count(problem, proof=proof) == 2
    assert (verdict(problem, proof), listed(proof)) == ("SATISFIABLE", 2)


@pytest.mark.parametrize(("goal", "bound"), [({}, 25), ({"maximize": True}, -40), ({"fewest": True}, 1)])
def test_an_optimum_is_proved_in_whole_units(proof, goal, bound):
    problem = Problem([[1], [2], [1, 2]], costs=[1, 1.5, 4])
    assert excover.optimize(problem, proof=proof, **goal).optimal
    assert verdict(problem, proof, **goal) == f"BOUNDS {bound} <= obj <= {bound}"


def test_a_listing_has_its_proof_only_at_its_end(proof):
    queens = puzzles.Queens(6)
    solutions = queens.solutions(proof=proof)
    next(solutions)
    del solutions
    assert list(proof.parent.iterdir()) == []
    assert len(list(queens.problem.solutions(proof=proof))) == 4
    assert (verdict(queens.problem, proof), listed(proof)) == ("SATISFIABLE", 4)


def test_a_listing_outlasts_an_exception_and_checks_its_keywords_at_once(proof):
    problem = puzzles.Queens(14).problem
    solutions = problem.solutions(proof=proof, engine="links", node_limit=1)
    for _ in range(2):
        with pytest.raises(excover.NodeLimit):
            list(solutions)
    with pytest.raises(excover.InputError):
        problem.solutions(proof=proof, engine="steam")
    del solutions
    gc.collect()
    assert list(proof.parent.iterdir()) == []


def test_puzzles_are_proved_against_their_problems(proof):
    assert puzzles.Queens(8).count(proof=proof) == 92
    assert (verdict(puzzles.Queens(8).problem, proof), listed(proof)) == ("SATISFIABLE", 92)
    assert puzzles.Langford(10).solve(proof=proof) is None
    assert verdict(puzzles.Langford(10).problem, proof) == "UNSATISFIABLE"


def test_sudoku_is_proved_against_its_problem(proof):
    puzzle = sudoku.generate(seed=1, difficulty="expert")
    assert sudoku.solve(puzzle, unique=True, proof=proof) == sudoku.solve(puzzle)
    assert (verdict(sudoku.problem(puzzle), proof), listed(proof)) == ("SATISFIABLE", 1)
    assert sudoku.count("." * 16, proof=proof) == 288
    assert (verdict(sudoku.problem("." * 16), proof), listed(proof)) == ("SATISFIABLE", 288)
    with pytest.raises(sudoku.NoSolution):
        sudoku.solve("11" + "." * 14, unique=True, proof=proof)
    assert verdict(sudoku.problem("11" + "." * 14), proof) == "UNSATISFIABLE"
    with pytest.raises(sudoku.NotUnique):
        sudoku.solve("." * 16, unique=True, proof=proof)


def test_a_stopped_count_leaves_an_old_proof_and_nothing_else(proof):
    proof.write_text("old")
    with pytest.raises(excover.NodeLimit):
        puzzles.Queens(14).count(proof=proof, node_limit=50_000)
    assert [path.read_text() for path in proof.parent.iterdir()] == ["old"]


def test_a_stopped_optimisation_proves_its_bound_and_replaces_no_file(proof):
    board = puzzles.Packing.preset("pentominoes").problem
    problem = Problem(board.options, costs=[1 + option * 7919 % 101 for option in board.options])
    with pytest.raises(excover.NodeLimit):
        problem.optimize(proof=proof, node_limit=30, threads=1)
    lower, upper = verdict(problem, proof).removeprefix("BOUNDS ").split(" <= obj <= ")
    assert 0 < int(lower) < float(upper)
    with pytest.raises(excover.NodeLimit), pytest.warns(match="proof.partial.pbp"):
        problem.optimize(proof=proof, node_limit=1)
    assert verdict(problem, proof.with_name("proof.partial.pbp")).startswith("BOUNDS")


def test_what_has_no_proof_is_refused(proof, tmp_path):
    problem = Problem([[1], [1]])
    for keywords in ({"distinct": True}, {"method": "sweep"}, {"checkpoint": tmp_path / "saved"}):
        with pytest.raises(excover.InputError, match="proof"):
            problem.count(proof=proof, **keywords)
    with pytest.raises(excover.InputError, match="only OPB"):
        problem.dumps("lp", take=[0])
    with pytest.raises(FileNotFoundError, match="missing"):
        problem.count(proof=tmp_path / "missing/proof.pbp")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no full device")
def test_a_full_disk_is_an_os_error():
    with pytest.raises(OSError, match="can't write the proof"):
        Problem([[1]]).count(proof="/dev/full")
