import subprocess
import sys
from contextlib import suppress

import excover
import pytest
from excover import CheckpointError, Problem, puzzles
from problems import TOY, queens

OPTIONS, MODEL = queens(11)
ENDLESS = [puzzles.Queens(20).problem, puzzles.Queens(20)]


def resumed(question, **keywords):
    """The answer of a question that is stopped again and again, and how often that was."""
    for stops in range(1000):
        with suppress(excover.NodeLimit):
            return question(threads=1 + stops % 2, **keywords), stops
    raise AssertionError("resuming makes no progress")


@pytest.mark.parametrize("symmetry", [None, True, False])
def test_a_count_resumes_and_gives_its_answer_again(symmetry, tmp_path):
    problem = Problem(OPTIONS, **MODEL)
    count, stops = resumed(problem.count, checkpoint=tmp_path / "saved", node_limit=2000, symmetry=symmetry)
    assert (count, stops > 0) == (2680, True)
    assert problem.count(checkpoint=tmp_path / "saved", node_limit=0, symmetry=symmetry) == 2680


def test_a_puzzles_count_resumes_and_the_command_reads_its_file(tmp_path):
    path = tmp_path / "saved"
    count, stops = resumed(
        puzzles.Langford(11).count, distinct=True, method="search", checkpoint=path, node_limit=20_000
    )
    assert (count, stops > 0) == (17792, True)
    command = [sys.executable, "-m", "excover", "langford", "count", "11", "--distinct", "--node-limit", "1"]
    assert subprocess.check_output([*command, "--checkpoint", path]) == b"17792\n"
    with pytest.raises(CheckpointError, match="another problem"):
        puzzles.Queens(8).count(checkpoint=path)


@pytest.mark.parametrize("endless", ENDLESS)
def test_a_file_that_can_no_longer_be_saved_gives_a_warning(endless, tmp_path):
    def block_and_interrupt(progress):
        if progress.nodes:
            (tmp_path / ".saved.excover-draft").mkdir()
            raise KeyboardInterrupt

    with pytest.warns(UserWarning, match="keeps what was last saved"), pytest.raises(KeyboardInterrupt):
        endless.count(checkpoint=tmp_path / "saved", progress=block_and_interrupt, threads=1)


def test_an_optimisation_resumes(tmp_path):
    problem = Problem(OPTIONS, costs=[number**3 % 101 for number in range(121)], **MODEL)
    best, stops = resumed(problem.best, k=50, checkpoint=tmp_path / "saved", node_limit=500)
    assert stops > 0
    assert [found.cost for found in best] == sorted(map(problem.cost, problem.solutions()))[:50]


@pytest.mark.parametrize("endless", ENDLESS)
def test_ctrl_c_saves(endless, tmp_path):
    def interrupt(progress):
        first.append((tmp_path / "saved").read_bytes())
        if progress.nodes:
            raise KeyboardInterrupt

    first = []
    with pytest.raises(KeyboardInterrupt):
        endless.count(checkpoint=tmp_path / "saved", progress=interrupt, threads=1)
    assert (tmp_path / "saved").read_bytes() != first[0]
    with pytest.raises(excover.NodeLimit):
        endless.count(checkpoint=tmp_path / "saved", node_limit=1)


def test_a_file_that_does_not_belong_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "saved"
    excover.count(TOY, checkpoint=path)
    saved = path.read_bytes()
    with pytest.raises(CheckpointError, match="saved is for another problem"):
        excover.count(TOY, ban="A", checkpoint=path)
    with pytest.raises(CheckpointError, match="another question"):
        excover.optimize(TOY, checkpoint=path)
    assert path.read_bytes() == saved
    path.write_bytes(saved[:-9])
    with pytest.raises(CheckpointError, match="damaged"):
        excover.count(TOY, checkpoint=path)
    assert path.read_bytes() == saved[:-9]


def test_a_file_in_use_is_refused(tmp_path):
    options, model = queens(30)
    with pytest.raises(CheckpointError, match="in use"):
        excover.count(
            options,
            checkpoint=tmp_path / "a",
            progress=lambda _: excover.count(TOY, checkpoint=tmp_path / "a"),
            **model,
        )
