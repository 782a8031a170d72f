"""Reading files as the command does."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, Literal, TypedDict, TypeVar

from . import _core
from ._errors import FormatError, InputError
from ._files import FilePath
from ._model import cost_text

T = TypeVar("T")

MAX_BYTES = 8 << 30


class TableReading(TypedDict, total=False):
    """How to read a file that leaves something open. Without these, one that can be read two ways is refused.

    encoding: That of the file, such as "windows-1252". By default UTF-8, or UTF-16 with a byte order mark.
    header: Whether a table starts with a row that names its columns.
    """

    encoding: str | None
    header: bool | None


class Reading(TableReading, total=False):
    """The same for a file that may have costs.

    decimal: The mark before a cost's decimals. The other mark groups thousands.
    empty_cost: What an empty or null cost stands for. Without it, whatever needs the costs is refused.
    """

    decimal: Literal["point", "comma"] | None
    empty_cost: Any


def native(reading: TableReading, known: type = Reading) -> tuple[str | None, bool | None, str | None]:
    """The keywords other than `encoding`, as the native module takes them."""
    given: dict[str, Any] = dict(reading)
    for keyword in given.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    if given.get("header") not in (None, True, False):
        raise InputError(f"header is True or False, not {given['header']!r}")
    header, cost = given.get("header"), given.get("empty_cost")
    return given.get("decimal"), None if header is None else bool(header), None if cost is None else cost_text(cost)


def decode(data: bytes, encoding: str | None) -> bytes:
    """The data as UTF-8. A byte order mark has the last word on its encoding."""
    text = _core.decode(data)
    if encoding is None or text != data:
        return text
    try:
        return data.decode(encoding).encode()
    except LookupError:
        raise InputError(f"{encoding!r} is no encoding: give one such as 'windows-1252'") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError(f"line {line} is not {encoding} text", line) from None


def decode_tables(data: bytes, encoding: str | None) -> bytes:
    """The same, but a workbook stays as it is."""
    return data if _core.is_workbook(data) else decode(data, encoding)


def as_text(data: bytes) -> str:
    """UTF-8 as a string."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        advice = 'save it as UTF-8, or name its encoding, as in `encoding="windows-1252"`'
        raise FormatError(f"line {line} is not UTF-8 text ({advice})", line) from None


def read(
    path: FilePath,
    reader: Callable[[bytes], T],
    encoding: str | None = None,
    limit: int = MAX_BYTES,
    decoder: Callable[[bytes, str | None], bytes] = decode,
) -> T:
    """Hands a file's text to `reader` as UTF-8, and names the file in its errors."""
    from pathlib import Path

    size = f"{limit >> 30} GB" if limit >> 30 else f"{limit >> 20} MB"
    too_large = InputError(f"{path} is larger than the limit of {size}")
    if Path(path).stat().st_size > limit:
        raise too_large
    data = bytearray()
    with Path(path).open("rb") as file:
        # A pipe tells no size, so it is read in pieces.
        while piece := file.read(1 << 20):
            data += piece
            if len(data) > limit:
                raise too_large
    try:
        return reader(decoder(bytes(data), encoding))
    except FormatError as error:
        error.file = os.fspath(path)
        raise


def read_tables(path: FilePath, reader: Callable[[bytes], T], encoding: str | None = None) -> T:
    """The same for a file that may be a workbook."""
    return read(path, reader, encoding, decoder=decode_tables)


def read_text(path: FilePath, reader: Callable[[str], T], encoding: str | None = None, limit: int = MAX_BYTES) -> T:
    """The same for a reader of strings."""
    return read(path, lambda data: reader(as_text(data)), encoding, limit)
