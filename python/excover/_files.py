"""The names of files, and writing them as the command does."""

from __future__ import annotations

import os
import stat
from itertools import count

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


class Draft:
    """A file that is written under a hidden name, at `path`, and is removed at the end unless it is kept.

    It is refused if its name says that it holds another format. A pipe or a device is written to as it is.
    """

    def __init__(self, path: FilePath, format: str = "text") -> None:
        from pathlib import Path

        self._given, self._target = path, Path(path).resolve()
        self.is_stream = Path(path).exists() and not Path(path).is_file()
        self.path = Path(path) if self.is_stream else self._target.with_name(f".excover{os.urandom(6).hex()}")
        if not self.is_stream and extension(path) in NOT_TEXT and extension(path) != format:
            raise InputError(
                f"can't write {os.fspath(path)}: this is written as {format}, and not as .{extension(path)}"
                "; the tables that excover writes are .csv, .tsv and .xlsx"
            )

    def __enter__(self) -> Draft:
        if not self.is_stream:
            try:
                self.path.touch(exist_ok=False)
            except OSError as error:
                raise self._named(error) from None
            if self._target.exists():
                self.path.chmod(self._target.stat().st_mode | stat.S_IWUSR)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not self.is_stream:
            self.path.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.filename == os.fspath(self.path):
            raise self._named(error) from None

    def _named(self, error: OSError) -> OSError:
        return OSError(error.errno, error.strerror, os.fspath(self._given))

    def keep(self, replace: bool = True) -> None:
        """Gives it its name. If a file has that and is not to be replaced, it gets one such as `a.partial.txt`."""
        if self.is_stream:
            return
        with self.path.open("ab") as file:
            os.fsync(file.fileno())
        target, tags = self._target, (f".partial{f'-{number}' if number > 1 else ''}" for number in count(1))
        if target.exists():
            self.path.chmod(target.stat().st_mode)
        while not replace and target.exists():
            target = self._target.with_stem(self._target.stem + next(tags))
        self.path.replace(target)
        if target != self._target:
            from ._model import warn

            warn(f"{os.fspath(self._given)} is replaced only by a whole result, so this one is in {target.name}")


def write(path: FilePath, data: bytes, format: str = "text") -> None:
    """Makes a file appear whole or not at all."""
    with Draft(path, format) as draft:
        draft.path.write_bytes(data)
        draft.keep()
