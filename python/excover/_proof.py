"""The `proof` keyword: a file that takes its name only when the proof in it has a conclusion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from . import _core, _files
from ._errors import InputError
from ._files import FilePath

T = TypeVar("T")


@contextmanager
def proving(path: FilePath | None, keywords: Mapping[str, Any]) -> Iterator[Any]:
    """Gives the keywords for one question, and concludes its proof unless it raises. A mere bound replaces no file."""
    if path is None:
        yield keywords
        return
    if keywords.get("checkpoint") is not None:
        raise InputError("a proof is written in one run, so proof doesn't go with checkpoint")
    with _files.Draft(path) as draft:
        proof = _core.Proof(draft.path)
        yield {**keywords, "_proof": proof}
        if (is_bound := proof.finish()) is not None:
            draft.keep(replace=not is_bound)


def proved_listing(
    path: FilePath | None, keywords: Mapping[str, Any], start: Callable[[Mapping[str, Any]], Iterator[T]]
) -> Iterator[T]:
    """The listing that `start` makes. Its proof is there once it has been read to its end."""

    def proved() -> Iterator[T]:
        with proving(path, keywords) as own:
            yield from start(own)

    return start(keywords) if path is None else proved()
