"""The `proof` keyword: a file that takes its name only when the proof in it has a conclusion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from . import _core, _files
from ._errors import InputError
from ._files import FilePath

T = TypeVar("T")
Start = Callable[[Mapping[str, Any]], Iterator[T]]


@contextmanager
def proving(path: FilePath | None, keywords: Mapping[str, Any]) -> Iterator[Any]:
    """Gives the keywords for one question, and concludes its proof unless it raises. A mere bound replaces no file."""
    if path is None:
        yield keywords
        return
    if keywords.get("checkpoint") is not None:
        raise InputError("a proof is written in one run, so proof doesn't go with checkpoint")
    if _files.extension(path) == "opb":
        raise InputError("an .opb file holds the problem, which `write` writes; name the proof as in proof.pbp")
    with _files.Draft(path) as draft:
        proof = _core.Proof(draft.path, draft.is_stream)
        yield {**keywords, "_proof": proof}
        if (is_bound := proof.finish()) is not None:
            draft.keep(replace=not is_bound)


class _ProvedListing(Iterator[T]):
    """A listing whose proof is there once it has been read to its end. Like any other, it outlasts an exception."""

    def __init__(self, path: FilePath, keywords: Mapping[str, Any], start: Start[T]) -> None:
        with ExitStack() as stack:
            self._solutions = start(stack.enter_context(proving(path, keywords)))
            # If the listing is dropped, so is the generator behind `proving`, which then removes the draft.
            self._proving = stack.pop_all()

    def __next__(self) -> T:
        try:
            return next(self._solutions)
        except StopIteration:
            self._proving.close()
            raise


def proved_listing(path: FilePath | None, keywords: Mapping[str, Any], start: Start[T]) -> Iterator[T]:
    """The listing that `start` makes from the keywords, with a proof if there is a `path`."""
    return start(keywords) if path is None else _ProvedListing(path, keywords, start)
