"""From the sources that a user names to the files behind them."""

import os
import stat
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from odmiana.errors import InputError
from odmiana.model import Rejection

SourcePath = str | os.PathLike[str]

_ARCHIVE_SUFFIXES = (".gz", ".xz", ".bz2", ".zst", ".zstd")


class File(NamedTuple):
    """One thing to read: a file on disk, a member of an archive or standard input."""

    path: Path | None
    """None for standard input."""
    size: int | None
    """Bytes on disk; None for a pipe."""
    in_folder: bool = False
    members: tuple[str, ...] = ()
    """The way to it through the archives at `path`."""

    @property
    def place(self) -> str:
        return "!".join(("<stdin>" if self.path is None else printable(self.path), *self.members))

    @property
    def suffix(self) -> str:
        """The suffix that tells the format: `.txt` for `A.TXT.gz`."""
        name = Path(str(self.members[-1] if self.members else self.path or "").lower())
        return Path(name.stem).suffix if name.suffix in _ARCHIVE_SUFFIXES else name.suffix


def printable(path: Path) -> str:
    """The path with bytes that are not UTF-8 escaped, since nothing can print or store those."""
    return os.fsencode(path).decode(errors="backslashreplace")


def is_clutter(name: str, siblings: Container[str]) -> bool:
    """Hidden files, what macOS, Windows and Office leave behind, and the scripts and images of a saved page."""
    page, _, ending = name.rpartition("_")
    if ending in ("files", "pliki") and (f"{page}.html" in siblings or f"{page}.htm" in siblings):
        return True
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def find_files(source: SourcePath) -> list[File | Rejection]:
    """The files of a source in reading order, with a Rejection for each entry that is no readable file."""
    if source == "-":
        return [File(None, None)]
    # Path("") is the current folder, and an unset shell variable must not index that.
    if not os.fspath(source):
        raise InputError("the name of a source is empty; give a file, a folder or -")
    path = Path(source)
    try:
        status = path.stat()
    except FileNotFoundError:
        raise InputError(f"{printable(path)}: no such file or folder") from None
    except OSError as error:
        raise InputError(f"{printable(path)}: {error.strerror}") from None
    if stat.S_ISDIR(status.st_mode):
        return list(_walk(path, set()))
    return [File(path, status.st_size if stat.S_ISREG(status.st_mode) else None)]


def only_file(source: SourcePath, wanted: str) -> File:
    """The file that a source names. `wanted` says what it should hold, for the message that refuses a folder."""
    files = find_files(source)
    if len(files) != 1 or not isinstance(file := files[0], File) or file.in_folder:
        raise InputError(f"{source}: a folder, where {wanted} is needed")
    return file


def _walk(path: Path, visited: set[Path]) -> Iterator[File | Rejection]:
    try:
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            yield File(path, status.st_size, in_folder=True)
        elif not stat.S_ISDIR(status.st_mode):
            yield Rejection(printable(path), "not a regular file")
        elif (folder := path.resolve()) not in visited:  # Symbolic links can form a loop.
            visited.add(folder)
            entries = sorted(path.iterdir())
            names = {entry.name for entry in entries}
            for entry in entries:
                if not is_clutter(entry.name, names):
                    yield from _walk(entry, visited)
    except OSError as error:
        yield Rejection(printable(path), error.strerror or str(error))
