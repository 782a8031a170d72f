"""Limits, Ctrl-C, threads and memory. How quick these are is for bench/python_package.py to say."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial

import excover
import psutil
import pytest
from excover import puzzles, schedules, sudoku
from problems import TOY, queens


def endless():
    options, model = queens(30)
    return excover.Problem(options, costs=[number * 7919 % 1009 for number in range(900)], **model)


@pytest.fixture(autouse=True)
def the_work_ends():
    """A stopped question returns before its thread has ended. No test may start until that thread has."""
    before = {thread.id for thread in psutil.Process().threads()}
    yield
    gc.collect()
    while {thread.id for thread in psutil.Process().threads()} - before:
        time.sleep(0.01)


@contextmanager
def interrupted():
    """Another thread sends Ctrl-C, which it can do only if the GIL is released."""
    # On Windows, `os.kill` would end the process.
    send = signal.raise_signal if os.name == "nt" else partial(os.kill, os.getpid())
    timer = threading.Timer(0.1, send, (signal.SIGINT,))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        yield
    timer.join()
    signal.signal(signal.SIGINT, before)


ENDLESS = {
    "count": lambda **settings: endless().count(**settings),
    "list": lambda **settings: list(endless().solutions(**settings)),
    "sample": lambda **settings: endless().sample(**settings),
    "analyze": lambda **settings: endless().analyze(**settings),
    "estimate": lambda **settings: endless().estimate(10**12, **settings),
    "best": lambda **settings: endless().best(10**5, **settings),
    "zdd": lambda **settings: endless().zdd(**settings),
    "queens": lambda **settings: puzzles.Queens(28).count(**settings),
    "langford": lambda **settings: list(puzzles.Langford(28).solutions(**settings)),
    "timetable": lambda **settings: schedules.Timetable(
        {student: [student % 41, student * student % 43] for student in range(300)}, slots=12
    ).optimize(**settings),
    "sudoku": lambda **settings: sudoku.count("." * 81, **settings),
    "generate": lambda **settings: sudoku.generate(clues=17, **settings),
}


@pytest.mark.parametrize("question", ENDLESS)
def test_ctrl_c_raises_and_the_work_ends(question):
    with interrupted():
        ENDLESS[question]()


@pytest.mark.parametrize("question", ENDLESS)
def test_a_time_limit_raises(question):
    with pytest.raises(excover.TimeLimit):
        ENDLESS[question](time_limit=0.05)


def test_limits_hold_while_a_large_puzzle_is_set_up(tmp_path):
    large = puzzles.Packing.parse("box = [4, 4, 4]\nset = { name = 'octacubes', count = [0, 1] }")
    for question in (
        large.count,
        lambda **settings: large.count(checkpoint=tmp_path / "saved", **settings),
        lambda **settings: list(large.solutions(distinct=True, **settings)),
    ):
        with pytest.raises(excover.TimeLimit):
            question(time_limit=0.01)
        with interrupted():
            question()


def test_the_other_limits_have_their_own_exceptions():
    with pytest.raises(excover.NodeLimit):
        endless().count(node_limit=1e4)
    with pytest.raises(excover.MemoryLimit):
        excover.sample(TOY, 10**15)


def test_a_stopped_optimisation_hands_over_its_best_solution():
    problem = endless()
    with pytest.raises(excover.NodeLimit) as caught:
        problem.best(10**5, node_limit=200_000, threads=1)
    found = pickle.loads(pickle.dumps(caught.value)).partial
    assert problem.verify(found[0].solution)
    assert found[-1].bound < found[-1].cost and not found[-1].optimal


def test_a_stopped_iterator_never_looks_finished():
    solutions = endless().solutions(node_limit=1000)
    for _ in range(2):
        with pytest.raises(excover.NodeLimit):
            list(solutions)


def test_an_interrupted_iterator_goes_on_and_loses_nothing():
    def stop(_):
        raise KeyboardInterrupt

    options, model = queens(13)
    solutions, found, stops = excover.solutions(options, progress=stop, **model), [], -1
    while True:
        stops += 1
        with suppress(KeyboardInterrupt):
            # The pauses make sure that progress falls due, however fast the machine is.
            for solution in solutions:
                found.append(solution)
                if len(found) % 10_000 == 0:
                    time.sleep(0.05)
            break
    assert stops > 0
    assert len(found) == len(set(map(tuple, found))) == 73712


def test_progress_is_told_on_the_callers_thread_and_may_stop_the_search():
    def stop(progress):
        raise LookupError(threading.current_thread(), progress)

    with pytest.raises(LookupError) as caught:
        endless().count(progress=stop)
    assert caught.value.args[0] is threading.current_thread()
    assert caught.value.args[1].nodes > 0


def test_the_bar_shows_and_is_erased(capsys, monkeypatch):
    monkeypatch.setattr("excover._bar.QUIET_START", 0)
    monkeypatch.setattr("excover._bar.is_watched", lambda: True)
    with pytest.raises(excover.NodeLimit):
        endless().count(progress=True, node_limit=2e6)
    out, err = capsys.readouterr()
    assert (out, "nodes" in err, err.endswith(" \r")) == ("", True, True)


def test_small_calls_leak_nothing():
    item = object()
    options = {"A": [item, 2], "B": [item], "C": [2]}

    def calls(times):
        for _ in range(times):
            excover.solve(options)
            excover.count(options, bounds={item: 1}, costs=[1, 2, 3], take=["A"])
            next(excover.solutions(options))
            with suppress(excover.InputError):
                excover.count([[item, item]])
        gc.collect()
        return sys.getrefcount(item), sys.getallocatedblocks(), psutil.Process().memory_info().rss

    before, after = calls(500), calls(10_000)
    assert after[0] == before[0]
    assert after[1] - before[1] < 1000
    assert after[2] - before[2] < 300_000


def test_importing_needs_no_other_library():
    code = "import sys, excover; excover.solve([[1]]); print({'numpy', 'dask', 'typing_extensions'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
