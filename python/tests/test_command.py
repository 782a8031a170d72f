"""The package's command beside the binary, which EXCOVER names."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = [sys.executable, "-m", "excover"]
BINARY = [os.environ.get("EXCOVER", "target/debug/excover")]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--help"],
        ["--version"],
        ["count", "--nonsense"],
        ["count", b"missing\xff.dlx"],
        ["count", "-"],
        ["solve", "examples/toy.dlx", "--json"],
        ["solve", "examples/short-staffed.dlx"],
        ["queens", "count", "28", "--time-limit", "0.01"],
        ["completions", "bash"],
    ],
)
def test_the_command_is_the_binary(arguments):
    runs = [subprocess.run(each + arguments, input=b"a\na\n", capture_output=True) for each in (PACKAGE, BINARY)]
    assert len({(run.returncode, run.stdout, run.stderr) for run in runs}) == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_with_130(number):
    with subprocess.Popen([*PACKAGE, "queens", "solve", "20", "--all"], **PIPES) as process:
        process.stdout.read(1)
        process.send_signal(number)
        _, errors = process.communicate()
    assert process.returncode == 130
    assert b"Traceback" not in errors


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen([*PACKAGE, "queens", "solve", "20", "--all"], **PIPES) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_file_never_takes_the_place_of_a_closed_stream(tmp_path):
    arguments = ["optimize", "examples/toy.dlx", "--threads", "1", "--stats", "--output"]
    for name, command in (("package", PACKAGE), ("binary", BINARY)):
        subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", *command, *arguments, tmp_path / name], check=True)
    assert (tmp_path / "package").read_text() == (tmp_path / "binary").read_text()


@pytest.mark.parametrize(
    ("example", "words"),
    [
        ("roster.py", "Fri (2 times) can't be covered"),
        ("dominoes.py", "53,060,477,521,960,000"),
        ("cluster.py", "14200"),
    ],
)
def test_the_examples_run(example, words):
    assert words in subprocess.check_output([sys.executable, Path("examples/python", example)], text=True)
