#!/usr/bin/env python3
"""Times writing proofs and checking them with VeriPB, and prints a Markdown table.

    bench/proofs.py [--verb solve|count|optimize] [--format FORMAT] [--limit SECONDS] [FILE...]
    bench/proofs.py --sudoku FILE...
    bench/proofs.py --beside-links FILE...

Without files it takes problems of its own: puzzles, and the problems of `wide_families.py` that have no solution. The
checker comes from `scripts/install-veripb`. `--sudoku` proves uniqueness for twenty puzzles of each file, which has
one on each line. `--beside-links` checks nothing, and compares the time of a proved count with that of
`--engine links`. excover has one thread, and all times are on the clock, with the writing of the file.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from timing import ROOT, best_of, excover, geometric_mean, print_header, print_row, run_once
from wide import write
from wide_families import FAMILIES
from wide_model import Model

CHECKER = ROOT / "target/tools/bin/veripb"
ORDER = 10
SUDOKUS_PER_FILE = 20

Square = list[list[int]]
# A name, the arguments that write the OPB file, and those that answer the question.
Case = tuple[str, Sequence[str | Path], Sequence[str | Path]]


def random_latin_square(rng: random.Random) -> Square:
    """Each row is a random one of those that fit below the earlier rows."""
    square: Square = []

    def fill(row: list[int]) -> list[int] | None:
        if len(row) == ORDER:
            return row
        free = [
            symbol for symbol in range(ORDER) if symbol not in row and all(own[len(row)] != symbol for own in square)
        ]
        return next(filter(None, (fill([*row, symbol]) for symbol in rng.sample(free, len(free)))), None)

    while len(square) < ORDER:
        square.append(fill([]) or sys.exit("a Latin rectangle can always be extended"))
    return square


def mates_by_transversals(square: Square) -> Model:
    """A mate cuts the cells into transversals, which each have one cell of every row, column and symbol."""
    model = Model({divmod(cell, ORDER): (1, 1) for cell in range(ORDER * ORDER)})

    def extend(columns: list[int], symbols: set[int]) -> None:
        if len(columns) == ORDER:
            return model.add(*enumerate(columns))
        for column, symbol in enumerate(square[len(columns)]):
            if column not in columns and symbol not in symbols:
                extend([*columns, column], symbols | {symbol})
        return None

    extend([], set())
    return model


def mates_by_cells(square: Square) -> Model:
    """An option writes a symbol in a cell of the mate."""
    model = Model()
    for row, column, symbol in (
        (*divmod(cell, ORDER), symbol) for cell in range(ORDER * ORDER) for symbol in range(ORDER)
    ):
        model.add(
            ("cell", row, column), ("row", row, symbol), ("column", column, symbol), (square[row][column], symbol)
        )
    return model


def of_file(name: str, verb: str, file: Path, flags: Sequence[str] = ()) -> Case:
    return name, ["convert", file, *flags], [verb, file, *flags]


def own_cases(folder: Path) -> Iterator[Case]:
    yield "The 92 solutions of 8 queens", ["queens", "export", "8"], ["queens", "count", "8"]
    yield "The 14,200 solutions of 12 queens", ["queens", "export", "12"], ["queens", "count", "12"]
    file, rng = folder / "mates.dlx", random.Random(0)
    for _ in range(100):
        file.write_text(mates_by_transversals(random_latin_square(rng)).shuffled(rng).dlx())
        if run_once([excover(), "solve", file]).status == 1:
            break
    yield of_file("A random Latin square of order 10 with no mate, by transversals", "solve", file)
    file.write_text(
        mates_by_cells([[(row + column) % ORDER for column in range(ORDER)] for row in range(ORDER)])
        .shuffled(rng)
        .dlx()
    )
    yield of_file("The cyclic square of order 10 has no mate, by cells", "solve", file)
    for name in (name for name in FAMILIES if "/no-" in name):
        yield of_file(name.split("/")[1], "solve", write(name, 0, folder)[1])


def sudoku_cases(files: Sequence[Path], folder: Path) -> Iterator[Case]:
    puzzle = folder / "sudoku.txt"
    for file in files:
        for number, line in random.Random(0).sample(
            list(enumerate(file.read_text().splitlines(), 1)), SUDOKUS_PER_FILE
        ):
            puzzle.write_text(line)
            yield f"{file.stem}, line {number}", ["sudoku", "export", puzzle], ["sudoku", "solve", puzzle]


def check(cases: Iterator[Case], limit: float, folder: Path) -> bool:
    """Prints the table. Returns whether no proof was rejected."""
    print_header("Problem", "No proof", "With proof", "Size", "Checked in", "Verdict")
    opb, proof, rejected = folder / "problem.opb", folder / "proof.pbp", False
    for name, export, question in cases:
        run_once([excover(), *export, "--to", "opb", "--output", opb])
        asked: list[str | Path] = [excover(), *question, "--threads", "1", "--time-limit", str(limit)]
        proof.unlink(missing_ok=True)
        plain, proved = best_of(asked), run_once([*asked, "--proof", proof])
        times = [f"over {limit:g} s" if run.status == 3 else f"{run.wall:.3f} s" for run in (plain, proved)]
        if not proof.exists():
            print_row(name, *times, "", "", "")
            continue
        checked = run_once([CHECKER, "--hide-warnings", "--force-checked-deletion", opb, proof])
        rejected |= checked.status not in (0, None)
        verdict = checked.stdout.partition("s VERIFIED ")[2].strip() or ("REJECTED" if checked.status else "")
        seconds = "over 60 s" if checked.status is None else f"{checked.wall:.2f} s"
        print_row(name, *times, f"{proof.stat().st_size / 1000:,.1f} KB", seconds, verdict)
    return not rejected


def beside_links(files: Sequence[Path], limit: float, folder: Path) -> None:
    print_header("File", "Solutions", "`--engine links`", "Proof on links", "Proof by default", "Size by default")
    proof, ratios = folder / "proof.pbp", []
    for file in files:
        count: list[str | Path] = [excover(), "count", file, "--threads", "1", "--time-limit", str(limit)]
        links = best_of([*count, "--engine", "links"])
        if links.status != 0:
            print_row(file.stem, "", f"over {limit:g} s", "", "", "")
            continue
        runs = [best_of([*count, "--proof", proof, *engine]) for engine in (["--engine", "links"], [])]
        if any(run.stdout != links.stdout for run in runs):
            sys.exit(f"a proved count of {file} differs, or was stopped")
        ratios.append([run.wall / links.wall for run in runs])
        size = f"{proof.stat().st_size / 1e6:.0f} MB"
        print_row(file.stem, links.stdout.strip(), f"{links.wall:.2f} s", *(f"{own:.2f}x" for own in ratios[-1]), size)
    for name, summary in (("Geometric mean", geometric_mean), ("Worst", max)):
        print_row(name, "", "", *(f"{summary(column):.2f}x" for column in zip(*ratios, strict=True)), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--verb", default="solve", choices=["solve", "count", "optimize"])
    parser.add_argument("--format", help="that of the files, if it is not DLX")
    parser.add_argument("--limit", type=float, default=10)
    parser.add_argument("--sudoku", action="store_true")
    parser.add_argument("--beside-links", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, flags = Path(name), ["--format", arguments.format] if arguments.format else []
        if arguments.beside_links:
            beside_links(arguments.files, arguments.limit, folder)
            return
        given = (of_file(file.stem, arguments.verb, file, flags) for file in arguments.files)
        cases = sudoku_cases(arguments.files, folder) if arguments.sudoku else given
        if not check(cases if arguments.files else own_cases(folder), arguments.limit, folder):
            sys.exit("a proof was rejected")


if __name__ == "__main__":
    main()
