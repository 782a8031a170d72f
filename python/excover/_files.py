"""The names of files, and writing them as the command does."""

from __future__ import annotations

import os

from ._errors import InputError

FilePath = str | os.PathLike[str]

# Extensions that promise something other than a problem's text. The command's `content.rs` has the same lists.
WORKBOOKS = ("xlsx", "xls", "xlsm", "xlsb", "xltx", "ods", "fods", "numbers")
ARCHIVES = ("zip", "gz", "tgz", "bz2", "xz", "zst", "lz4", "7z", "rar", "tar")
OTHERS = (
    *("doc", "docx", "odt", "pptx", "parquet", "feather", "arrow", "sqlite", "npy", "npz", "pkl"),
    *("png", "jpg", "jpeg", "gif", "webp"),
)
NOT_TEXT = (*WORKBOOKS, *ARCHIVES, *OTHERS, "csv", "tsv", "pdf", "svg")


def extension(path: FilePath) -> str:
    from pathlib import Path

    return Path(path).suffix[1:].lower()


def write(path: FilePath, data: bytes, format: str = "text") -> None:
    """Makes a file appear whole or not at all, unless its name says that it holds another format."""
    from pathlib import Path

    if Path(path).exists() and not Path(path).is_file():
        # A pipe or a device can't be replaced, only written to.
        Path(path).write_bytes(data)
        return
    if extension(path) in NOT_TEXT and extension(path) != format:
        raise InputError(
            f"can't write {os.fspath(path)}: this is written as {format}, and not as .{extension(path)}"
            "; the tables that excover writes are .csv, .tsv and .xlsx"
        )
    target = Path(path).resolve()
    temporary = target.with_name(f".excover{os.urandom(6).hex()}")
    try:
        with temporary.open("xb") as file:
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        temporary.unlink(missing_ok=True)
