"""Times the same work in the command, in the Python package and in the npm package, and prints a Markdown table.

    python bench/interfaces.py NODE_FOLDER FILE...

The Python that runs this script must have the package, and the npm package must be installed in NODE_FOLDER. Each FILE
is a packing puzzle, whose distinct solutions are counted. Challenge cards and a best packing are always timed. Every
run is a new process on one thread, and the times are its CPU time, which includes starting and importing.
"""

import argparse
import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import best_of, excover, print_header, print_row

TEES = 'box = [12, 12]\nholes = "any"\n[pieces]\nT = { shape = "###/.#./.#.", count = "any" }\n'
PYTHON_START = "from excover.puzzles import Packing; import sys; puzzle = Packing.read(sys.argv[1]); "
NODE_START = """import * as excover from "excover"; import { readFileSync } from "node:fs";
const file = readFileSync(process.argv[1]);
const puzzle = (await excover.isBurrFile(file)) ? (await excover.readBurrProblem(file)).toml : file.toString();
"""


@dataclass(frozen=True)
class Work:
    """The same question for each interface. The Python and the JavaScript are expressions that give a number."""

    name: str
    file: Path
    arguments: str
    python: str
    javascript: str


def works(files: list[Path], folder: Path) -> list[Work]:
    kanoodle, tees = folder / "kanoodle.toml", folder / "tees.toml"
    kanoodle.write_text(best_of([excover(), "pack", "export", "--preset", "kanoodle", "--to", "toml"]).stdout)
    tees.write_text(TEES)
    count = (
        "count --distinct",
        "puzzle.count(distinct=True, threads=1)",
        "await excover.countPackings(puzzle, { distinct: true })",
    )
    cards = (
        "generate -n 12 --seed 1",
        "len(puzzle.generate(12, seed=1))",
        "(await excover.generateCards(puzzle, { number: 12, seed: 1 })).cards.length",
    )
    best = ("optimize", "puzzle.optimize(threads=1).cost", "(await excover.optimizePacking(puzzle)).cost")
    return [
        *(Work(f"Count `{file.name}`", file, *count) for file in files),
        Work("12 challenge cards for Kanoodle", kanoodle, *cards),
        Work("The most T pentominoes in 12x12", tees, *best),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("node_folder", type=Path)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    files = [file.resolve() for file in arguments.files]
    # Node finds the package from the current folder.
    os.chdir(arguments.node_folder)
    print_header("Work", "Command", "Python", "Node")
    with tempfile.TemporaryDirectory() as folder:
        for work in works(files, Path(folder)):
            script = f"{NODE_START}console.log(String({work.javascript}))"
            runs = [
                best_of([excover(), "pack", *work.arguments.split(), work.file, "--threads", "1"]),
                best_of([sys.executable, "-c", f"{PYTHON_START}print({work.python})", work.file]),
                best_of(["node", "--input-type=module", "--eval", script, work.file]),
            ]
            if any(run.status != 0 for run in runs) or runs[1].stdout != runs[2].stdout:
                sys.exit(f"{work.name}: {json.dumps([run.stdout[-200:] + run.stderr for run in runs], indent=1)}")
            print_row(work.name, *(f"{run.cpu:.3f} s" for run in runs))


if __name__ == "__main__":
    main()
