import os
import subprocess
import sys
import time

import excover
import psutil
import pytest
from excover import Problem, distributed, puzzles, sudoku
from problems import TOY, brute_force, queens, random_model, triple_systems, turn

QUEENS = {12: 14200, 13: 73712}


def board(n, **keywords):
    options, model = queens(n)
    return Problem(options, **model, **keywords)


@pytest.fixture
def many_reports(monkeypatch):
    """Keywords for a count that takes many slices and reports after each, however fast the machine is."""
    monkeypatch.setattr("excover.distributed._driver.REVIEW", 0.001)
    return {"engine": "links", "method": "search", "slice_seconds": 0.005}


def wait_until_clean(client):
    """No plugin is left and no thread is busy. If that never comes, the test times out."""

    def leftovers(dask_worker):
        return dask_worker.state.executing_count + sum(name.startswith("excover") for name in dask_worker.plugins)

    while any(client.run(leftovers).values()):
        time.sleep(0.02)
    scheduler = client.cluster.scheduler
    assert not [name for name in (*scheduler.plugins, *scheduler.worker_plugins) if name.startswith("excover")]


@pytest.mark.parametrize("seed", range(8))
def test_small_problems_agree_with_brute_force(client, seed):
    options, model = random_model(seed)
    expected, problem = brute_force(options, model), Problem(options, **model)
    assert distributed.count(problem, client) == len(expected)
    assert distributed.count(options, client, take="o0", **model) == sum("o0" in each for each in expected)
    assert distributed.solve(problem, client) in (expected or [None])
    assert [found.cost for found in distributed.best(problem, 3, client)] == sorted(map(problem.cost, expected))[:3]


def test_both_workers_share_a_count(client, many_reports):
    def executed():
        return client.run(lambda dask_worker: dask_worker.state.executed_count)

    before, reports = executed(), []
    assert distributed.count(board(12), progress=reports.append, **many_reports) == QUEENS[12]
    assert all(after > before[worker] for worker, after in executed().items())
    assert 0 < reports[-1].solutions <= QUEENS[12]
    wait_until_clean(client)


def test_a_count_that_needs_a_memo_is_not_made_endless(client):
    dominoes = [[(r, c), (r, c + 1)] for r in range(14) for c in range(13)]
    dominoes += [[(c, r), (c + 1, r)] for r in range(14) for c in range(13)]
    assert distributed.count(dominoes, client, slice_seconds=0.001) == 112202208776036178000000


def test_symmetry_is_used_and_classes_are_counted(client):
    fifteen, thirteen = Problem(triple_systems(15)), Problem(triple_systems(13))
    assert distributed.count(fifteen, client, slice_seconds=0.001) == 60281712691200
    assert distributed.count(fifteen, client, distinct=True, slice_seconds=0.01) == 80
    assert distributed.count(thirteen, client, group=[turn(13)], invariant=True) == 4
    assert distributed.solve(thirteen, client, group=[turn(13)], invariant=True) in list(
        thirteen.solutions(group=[turn(13)], invariant=True)
    )
    with pytest.raises(excover.InputError, match="whole puzzle"):
        distributed.count(puzzles.Queens(6), client, distinct=True, ban=[0])


def test_the_optimum_in_slices_is_the_optimum(client):
    problem = board(14, costs=[number**3 % 1009 for number in range(196)])
    found = distributed.optimize(problem, client, maximize=True, slice_seconds=0.001)
    assert (found.cost, found.optimal) == (problem.optimize(maximize=True).cost, True)
    assert problem.verify(found.solution)


def test_a_puzzle_gets_its_own_kind_of_solution(client):
    assert distributed.solve(puzzles.Queens(4, place=[(0, 1)]), client).columns == [1, 3, 0, 2]
    square = puzzles.Matching([(0, 1, 0.1), (1, 2, 1), (2, 3, 0.2), (3, 0, 1)])
    found = distributed.optimize(square, client)
    assert (found.solution.pairs, found.cost) == ([(0, 1), (2, 3)], 0.3)


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize(
    "make",
    [
        lambda: puzzles.Queens(11),
        lambda: puzzles.Langford(11),
        lambda: puzzles.Latin(5),
        lambda: puzzles.Packing.preset("soma"),
    ],
)
def test_a_puzzle_is_counted_with_its_own_plan(client, make, distinct):
    puzzle = make()
    expected = puzzle.count(distinct=distinct)
    assert distributed.count(puzzle, client, distinct=distinct, slice_seconds=0.005) == expected


def test_a_sudoku_grid_is_counted(client):
    assert distributed.count(sudoku.Grid("." * 16), client) == 288


def test_a_limit_ends_the_slices_under_way(client, monkeypatch):
    monkeypatch.setattr("excover.distributed._driver.slice_seconds", lambda *_: 1000)
    with pytest.raises(excover.TimeLimit):
        distributed.count(board(30), client, time_limit=0.3)
    wait_until_clean(client)


def test_a_checkpoint_goes_from_the_cluster_to_one_machine_and_back(client, tmp_path, many_reports):
    def interrupt(progress):
        if progress.solutions:
            raise KeyboardInterrupt

    problem, keywords = board(12), {"checkpoint": tmp_path / "saved", "engine": "links", "method": "search"}
    with pytest.raises(KeyboardInterrupt):
        distributed.count(problem, client, progress=interrupt, **keywords | many_reports)
    with pytest.raises(excover.NodeLimit):
        problem.count(node_limit=10_000, **keywords)
    reports = []
    assert distributed.count(problem, client, progress=reports.append, **keywords) == QUEENS[12]
    assert reports[0].solutions > 0


def test_errors_of_the_workers_reach_the_caller(client):
    with pytest.raises(excover.InputError, match="memo"):
        distributed.solve(TOY, client, method="memo")
    with pytest.raises(TypeError, match="threads"):
        distributed.count(TOY, client, threads=2)


def test_a_driver_that_is_killed_leaves_nothing_on_the_cluster(client):
    code = f"""
import distributed, excover
def started(progress):
    if progress.nodes:
        print(flush=True)
client = distributed.Client({client.scheduler.address!r})
excover.distributed.count(excover.puzzles.Queens(30).problem, client, engine="links", progress=started)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as driver:
        try:
            assert driver.stdout.readline() == os.linesep.encode()
        finally:
            driver.kill()
    wait_until_clean(client)


def test_the_count_is_exact_when_a_busy_worker_is_killed(client, many_reports):
    pids, killed = client.run(os.getpid), []

    def kill_one(progress):
        busy = [worker for worker, tasks in client.processing().items() if tasks]
        if progress.solutions and busy and not killed:
            killed.append(pids[busy[0]])
            psutil.Process(killed[0]).kill()

    assert distributed.count(board(13), client, progress=kill_one, **many_reports) == QUEENS[13]
    assert killed
    # The worker that takes its place is given the next problem too.
    client.wait_for_workers(2)
    assert killed[0] not in client.run(os.getpid).values()
    assert distributed.count(board(12), client, slice_seconds=0.01) == QUEENS[12]
