"""Sudoku from 4x4 to 25x25, and its variants.

A puzzle is text in any form that the command reads, a list of rows or an array with 0, -1 or None for a blank, or a
`Grid`. Functions that search take the `Settings`.

>>> solution = solve("1.....2..3.....4")
>>> solution
'1243342143122134'
>>> solution.rows[0]
[1, 2, 4, 3]
>>> rate(generate(difficulty="hard", seed=1)).level
'hard'
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _core, _files, _reading
from ._errors import InputError, NoSolution, NotUnique, Unmet
from ._files import FilePath
from ._grid import CLASSIC, DrawingWarning, Grid, Puzzle, Rules, grid_of, read_toml
from ._keywords import Settings, ask, native_keywords, seeded
from ._problem import Problem, natural
from ._proof import proving

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Answer",
    "DrawingWarning",
    "Grid",
    "NoSolution",
    "NotUnique",
    "Rating",
    "Rules",
    "Step",
    "Unmet",
    "book",
    "candidates",
    "canonical",
    "count",
    "dedup",
    "generate",
    "generator",
    "hint",
    "parse",
    "pdf",
    "problem",
    "rate",
    "read",
    "solutions",
    "solve",
    "solve_all",
    "steps",
    "svg",
]

Symmetry = Literal["none", "rotate180", "rotate90", "mirror", "flip", "diagonal", "anti-diagonal", "full"]


def _several(puzzles: Iterable[Puzzle]) -> Iterable[Puzzle]:
    if isinstance(puzzles, str):
        raise TypeError("give a list of puzzles; sudoku.parse reads all those in a text")
    return puzzles


def _grids(puzzles: Iterable[Puzzle], rules: Rules | None) -> Iterator[Grid]:
    return (Grid(puzzle, rules) for puzzle in _several(puzzles))


def parse(text: str | bytes, *, rules: Rules | None = None) -> list[Grid]:
    r"""All the puzzles in a text.

    >>> parse("Monday\n1,,,\n,,2,\n,3,,\n,,,4\n")
    ['1.....2..3.....4']
    """
    rules = rules or CLASSIC
    data = _core.decode(text.encode() if isinstance(text, str) else text)
    return rules._native.read_all((Grid, rules), data)


def read(path: FilePath, *, rules: Rules | None = None, encoding: str | None = None) -> list[Grid]:
    """All the puzzles in a file. A .toml file holds one, with its own rules.

    It is UTF-8, or UTF-16 with a byte order mark, unless `encoding` names another.

    >>> [killer] = read("examples/sudoku/killer.toml")
    >>> killer.clues, count(killer)
    (0, 1)
    """
    if _files.extension(path) != "toml":
        return _reading.read(path, lambda data: parse(data, rules=rules), encoding)
    if rules is not None:
        raise InputError("a .toml puzzle has its own rules")
    return [read_toml(path, encoding)]


def _prove(grid: Grid, limit: int | None, proof: FilePath, settings: Settings) -> tuple[int, bytes | None]:
    with proving(proof, settings) as proved:
        return ask(grid.rules._native.prove, proved, grid.cells, limit)


def solve(
    puzzle: Puzzle,
    *,
    rules: Rules | None = None,
    unique: bool = False,
    proof: FilePath | None = None,
    **settings: Unpack[Settings],
) -> Grid | None:
    """A solution, or None if there is none. With `unique` it raises `NoSolution` or `NotUnique` unless there is one.

    `proof` is a file for a proof of that, which VeriPB checks against the puzzle's `problem` as OPB.
    """
    grid = Grid(puzzle, rules)
    if proof is None:
        solution = ask(grid.rules._native.solve, settings, grid.cells, unique)
    else:
        solutions, solution = _prove(grid, 2 if unique else 1, proof, settings)
        if unique and solutions != 1:
            raise (
                NotUnique("the puzzle has more than one solution")
                if solutions
                else NoSolution("the puzzle has no solution")
            )
    return None if solution is None else grid._filled(solution)


class Answer(NamedTuple):
    """A puzzle's first solution, if it has one, and whether that is the only one."""

    solution: Grid | None
    unique: bool


def solve_all(puzzles: Iterable[Puzzle], *, rules: Rules | None = None, **settings: Unpack[Settings]) -> list[Answer]:
    """Solves many puzzles side by side, and looks for a second solution of each.

    >>> [answer.unique for answer in solve_all(["1.....2..3.....4", "." * 16])]
    [True, False]
    """
    # The native module reads text and grids itself, which saves most of the time.
    given: list[Any] = list(_several(puzzles))
    kinds = set(map(type, given))
    if kinds != {str} and (kinds != {Grid} or (rules and any(grid.rules._are_own for grid in given))):
        given = list(_grids(given, rules))
        kinds, rules = {Grid}, None
    groups = [(rules or CLASSIC, given)] if rules or kinds == {str} else groupby(given, attrgetter("rules"))
    answers: list[Answer] = []
    for shared, group in groups:
        found = ask(shared._native.solve_all, settings, (Grid, shared), Answer, list(group))
        if found is None:
            # Some text has rules of its own.
            return solve_all(_grids(given, rules), **settings)
        answers += found
    return answers


def solutions(puzzle: Puzzle, *, rules: Rules | None = None, **settings: Unpack[Settings]) -> Iterator[Grid]:
    """Every solution, each found when it is asked for.

    >>> list(solutions("12343412........"))[0], len(list(solutions("12343412........")))
    ('1234341221434321', 4)
    """
    grid = Grid(puzzle, rules)
    return map(
        lambda found: grid._filled(found[0]), grid.rules._native.solutions(native_keywords(settings), grid.cells)
    )


def candidates(puzzle: Puzzle, *, rules: Rules | None = None, **settings: Unpack[Settings]) -> list[list[list[int]]]:
    """For each row and each cell in it, the digits that the cell has in some solution.

    >>> candidates("12..............")[0]
    [[1], [2], [3, 4], [3, 4]]
    """
    grid = Grid(puzzle, rules)
    sets = ask(grid.rules._native.candidates, settings, grid.cells)
    cells = [[digit + 1 for digit in range(grid.size) if digits >> digit & 1] for digits in sets]
    return [cells[start : start + grid.size] for start in range(0, len(cells), grid.size)]


def count(
    puzzle: Puzzle,
    *,
    rules: Rules | None = None,
    limit: int | None = None,
    proof: FilePath | None = None,
    **settings: Unpack[Settings],
) -> int:
    """The number of solutions, or `limit` if there are more. `proof` is as for `solve`.

    >>> count("." * 81, limit=1000)
    1000
    """
    grid = Grid(puzzle, rules)
    if proof is not None:
        return _prove(grid, None if limit is None else natural("limit", limit, 1), proof, settings)[0]
    return ask(grid.rules._native.count, settings, grid.cells, None if limit is None else natural("limit", limit))


def _range(value: str | float | Sequence[str | float | None] | None) -> str | None:
    if value is None:
        return None
    if isinstance(value, range):
        value = (value.start, value.stop - 1)
    if isinstance(value, str) or not isinstance(value, Sequence):
        return str(value)
    return "-".join("" if end is None else str(end) for end in value)


def _new_grid(rules: Rules, cells: bytes, own: _core.Variant | None) -> Grid:
    return grid_of(rules if own is None else Rules._of(own), cells, 0)


def generator(
    *,
    rules: Rules | None = None,
    difficulty: str | float | Sequence[str | float | None] | None = None,
    clues: int | str | Sequence[int | None] | None = None,
    symmetry: Symmetry = "none",
    minimal: bool | None = None,
    killer: bool = False,
    jigsaw: bool = False,
    pattern: str | None = None,
    needs: str | None = None,
    **settings: Unpack[Settings],
) -> Iterator[Grid]:
    """An endless stream of different puzzles, each with one solution. They are new each time, unless `seed` is given.

    `difficulty` is a level (easy, medium, hard, expert or extreme), a rating, or a pair of either. `clues` is a number
    or a pair. Without it, easy and medium puzzles have spare clues, 36 to 40 and 30 to 34 in all in 9x9, and others are
    minimal. With `minimal=True` all are. With `minimal=False`, clues that could go are kept where that brings the
    rating into range. If there is no further puzzle, or none turns up in some ten seconds, it raises `Unmet`.

    With `killer` or `jigsaw`, each puzzle has cages or regions of its own in its `rules`. A `pattern` fixes the cells
    that have clues, as `x` and `.` or as another puzzle. `needs` names a technique, such as `"x-wing"`.

    >>> from itertools import islice
    >>> [puzzle.clues for puzzle in islice(generator(clues=30, symmetry="rotate180"), 3)]
    [30, 30, 30]
    """
    chosen = rules or CLASSIC
    keywords = native_keywords(seeded(settings))
    wishes = {"symmetry": symmetry, "difficulty": _range(difficulty), "clues": _range(clues), "minimal": minimal}
    kinds = {"killer": bool(killer), "jigsaw": bool(jigsaw), "pattern": pattern, "needs": needs}
    return map(lambda new: _new_grid(chosen, *new), chosen._native.generate(keywords, wishes | kinds))


def generate(
    *,
    rules: Rules | None = None,
    difficulty: str | float | Sequence[str | float | None] | None = None,
    clues: int | str | Sequence[int | None] | None = None,
    symmetry: Symmetry = "none",
    minimal: bool | None = None,
    killer: bool = False,
    jigsaw: bool = False,
    pattern: str | None = None,
    needs: str | None = None,
    **settings: Unpack[Settings],
) -> Grid:
    """The first puzzle of that `generator`: a new one each time, unless `seed` is given."""
    return next(
        generator(
            rules=rules,
            difficulty=difficulty,
            clues=clues,
            symmetry=symmetry,
            minimal=minimal,
            killer=killer,
            jigsaw=jigsaw,
            pattern=pattern,
            needs=needs,
            **settings,
        )
    )


def book(
    *sections: str, rules: Rules | None = None, symmetry: Symmetry = "rotate180", **settings: Unpack[Settings]
) -> list[Grid]:
    """The puzzles of a graded book, for `pdf` with `page_per_level`. No two are alike or have one solution.

    >>> [rate(puzzle).level for puzzle in book("2 easy", "1 hard killer")]
    ['easy', 'easy', 'hard']
    """
    chosen = rules or CLASSIC
    return [_new_grid(chosen, *new) for new in ask(chosen._native.compose, seeded(settings), sections, symmetry)]


class Rating(NamedTuple):
    """The rating of the hardest step on Sukaku Explainer's scale, its level, and how many steps use each technique."""

    rating: float
    level: str
    techniques: dict[str, int]


def rate(puzzle: Puzzle, *, rules: Rules | None = None, **settings: Unpack[Settings]) -> Rating:
    """Rates a puzzle by solving it as a person would. It may raise `NoSolution` or `NotUnique`."""
    grid = Grid(puzzle, rules)
    rating, level, techniques = ask(grid.rules._native.rate, settings, grid.cells)
    return Rating(rating, level, dict(techniques))


class Step(NamedTuple):
    """One deduction. It places a digit or rules out candidates, each given as a row and a column from 0 and a digit."""

    text: str
    technique: str
    rating: float
    placement: tuple[int, int, int] | None
    eliminations: list[tuple[int, int, int]]

    def __str__(self) -> str:
        return self.text


def _steps(grid: Grid, settings: Settings, every: bool) -> list[Step]:
    def candidate(fields: dict[str, int]) -> tuple[int, int, int]:
        return (*divmod(fields["cell"], grid.size), fields["digit"])

    found = []
    for text, plain in ask(grid.rules._native.steps, settings, grid.cells, grid._alphabet, every):
        step = json.loads(plain)
        placement = step["placement"] and candidate(step["placement"])
        found.append(
            Step(text, step["technique"], step["rating"], placement, list(map(candidate, step["eliminations"])))
        )
    return found


def hint(puzzle: Puzzle, *, rules: Rules | None = None, **settings: Unpack[Settings]) -> Step | None:
    """The easiest next step, or None if the grid is full.

    >>> hint(".243342143122134").placement
    (0, 0, 1)
    """
    return next(iter(_steps(Grid(puzzle, rules), settings, False)), None)


def steps(puzzle: Puzzle, *, rules: Rules | None = None, **settings: Unpack[Settings]) -> list[Step]:
    """Every step from a puzzle to its solution."""
    return _steps(Grid(puzzle, rules), settings, True)


def canonical(puzzle: Puzzle, *, rules: Rules | None = None) -> Grid:
    """The least equivalent of a classic puzzle up to 9x9, with blanks lowest.

    >>> canonical("34..............")
    '..............12'
    """
    grid = Grid(puzzle, rules)
    return grid_of(grid.rules, grid.rules._native.canonical(grid.cells), 0)


def dedup(puzzles: Iterable[Puzzle], *, rules: Rules | None = None) -> Iterator[Grid]:
    """The puzzles that are equivalent to no earlier one."""
    seen = set()
    for grid in _grids(puzzles, rules):
        if (least := grid.rules._native.canonical(grid.cells)) not in seen:
            seen.add(least)
            yield grid


def problem(puzzle: Puzzle, *, rules: Rules | None = None) -> Problem:
    """The puzzle as an exact cover problem.

    >>> problem("." * 81)
    <excover.Problem of 729 options, 324 primary and 0 secondary items>
    """
    grid = Grid(puzzle, rules)
    return Problem._named(grid.rules._native.problem(grid.cells))


def _sheets(puzzles: Iterable[Puzzle], rules: Rules | None, answers: bool, levels: bool) -> list[_core._Sheet]:
    sheets = []
    for grid in _grids(puzzles, rules):
        native = grid.rules._native
        solution = native.solve({}, grid.cells, True) if answers else None
        sheets.append(
            (native, (grid.cells, grid._alphabet), solution, native.level({}, grid.cells) if levels else None)
        )
    return sheets


def svg(
    puzzles: Iterable[Puzzle],
    *,
    rules: Rules | None = None,
    title: str | None = None,
    solved: bool = False,
    levels: bool = True,
) -> str:
    """One picture of some puzzles side by side. Levels and solutions need puzzles with one solution."""
    return _core.print_sudoku(_sheets(puzzles, rules, solved, levels), title, None).decode()


def pdf(
    puzzles: Iterable[Puzzle],
    *,
    rules: Rules | None = None,
    title: str | None = None,
    paper: str = "a4",
    per_page: int | None = None,
    answers: bool = True,
    levels: bool = True,
    gutter: str = "0",
    first_page: int = 1,
    page_numbers: bool = True,
    page_per_level: bool = False,
    font: FilePath | None = None,
) -> bytes:
    """A booklet of the puzzles, numbered, with their answers at the back.

    `paper` is a4, a5, letter, 6x9, or a size such as `"170x240mm"`. `gutter` is a length such as `"10mm"`. `font` is a
    TrueType or OpenType file for the title.

    >>> pdf([generate(seed=day) for day in range(7)], title="This week")[:4]
    b'%PDF'
    """
    pages = {
        "paper": str(paper),
        "per_page": None if per_page is None else natural("per_page", per_page, 1),
        "gutter": str(gutter),
        "first_page": natural("first_page", first_page, 1),
        "page_numbers": bool(page_numbers),
        "page_per_level": bool(page_per_level),
        "font": None if font is None else Path(font).read_bytes(),
    }
    return _core.print_sudoku(_sheets(puzzles, rules, answers, levels), title, pages)
