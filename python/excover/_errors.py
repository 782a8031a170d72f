"""The exceptions. The native module raises them by name."""

from __future__ import annotations

from typing import Any


class Error(Exception):
    """The base of excover's exceptions."""


class InputError(Error, ValueError):
    """A problem, puzzle or argument makes no sense."""


class FormatError(InputError):
    """Text can't be read. `line` and `column` count from 1, and like `file` are None if they aren't known."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.file: str | None = None
        self.line = line
        self.column = column

    def __str__(self) -> str:
        return super().__str__() if self.file is None else f"{self.file}: {super().__str__()}"


class CheckpointError(Error):
    """A checkpoint file is in use, damaged, for another problem or question, or out of reach. It was left untouched."""


class LimitReached(Error):
    """A limit stopped the search, so nothing is known of what it had not reached.

    After `optimize`, `best` and `explain`, `partial` is the best answer so far, if there is one.
    """

    partial: Any = None


class TimeLimit(LimitReached, TimeoutError):
    """`time_limit` has passed."""


class NodeLimit(LimitReached):
    """`node_limit` was reached."""


class MemoryLimit(LimitReached):
    """The answer itself does not fit in `memory`. Counting never raises this."""


class NoSolution(Error, ValueError):
    """A Sudoku has no solution, and one was needed."""


class NotUnique(Error, ValueError):
    """A Sudoku has several solutions, and just one was needed."""


class Unmet(Error):
    """No Sudoku of the kind that was asked for turned up."""
