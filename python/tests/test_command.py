"""The package's command beside the binary, which EXCOVER names."""

import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import excover
import pytest
from excover import _files

PACKAGE = [sys.executable, "-m", "excover"]
BINARY = [os.environ.get("EXCOVER", "target/debug/excover")]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

unix_only = pytest.mark.skipif(os.name != "posix", reason="it needs the signals or the shell of Unix")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--help"],
        ["--version"],
        ["count", "--nonsense"],
        ["count", "missing\udcff.dlx"],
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


@unix_only
@pytest.mark.parametrize("name", ["INT", "TERM", "HUP"])
def test_a_signal_ends_it_with_130(name):
    number = signal.Signals[f"SIG{name}"]
    # The tests themselves may run under `nohup`, or in a shell's background.
    heed = partial(signal.signal, number, signal.SIG_DFL)
    with subprocess.Popen([*PACKAGE, "queens", "solve", "20", "--all"], preexec_fn=heed, **PIPES) as process:
        process.stdout.read(1)
        process.send_signal(number)
        _, errors = process.communicate()
    assert process.returncode == 130
    assert b"Traceback" not in errors


@unix_only
@pytest.mark.parametrize("name", ["HUP", "INT"])
def test_an_ignored_signal_stays_ignored(name):
    command = ["sh", "-c", f'trap "" {name}; exec "$@"', "sh", *PACKAGE, "queens", "solve", "12", "--all", "--json"]
    with subprocess.Popen(command, **PIPES) as process:
        # The listing is larger than a pipe holds, so it is still under way.
        first = process.stdout.readline()
        process.send_signal(signal.Signals[f"SIG{name}"])
        lines = [first, *process.stdout]
    assert (process.returncode, len(lines)) == (0, 14200)


def test_python_refuses_the_names_that_the_command_does(tmp_path):
    source = Path("crates/excover-cli/src/content.rs").read_text()
    listed = re.findall(r'"(\w+)"', "".join(re.findall(r"const \w+: &\[&str\] =([^;]+);", source)))
    assert listed == [*_files.WORKBOOKS, *_files.ARCHIVES, *_files.OTHERS]
    for extension in _files.NOT_TEXT:
        path = tmp_path / f"problem.{extension.upper()}"
        with pytest.raises(excover.InputError, match="can't write"):
            excover.Problem([["a"]]).write(path, "dlx")
        run = subprocess.run([*BINARY, "convert", "--to", "dlx", "-o", path], input=b"a\na\n", capture_output=True)
        assert (run.returncode, path.exists()) == (2, False)


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen([*PACKAGE, "queens", "solve", "20", "--all"], **PIPES) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@unix_only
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
