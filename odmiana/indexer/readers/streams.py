"""From a file to a stream of text: opening, unpacking and decoding."""

import gzip
import io
import json
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, cast

from odmiana.errors import InputError
from odmiana.indexer.readers.sources import File

READ_ERRORS = (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error)

_BUFFER_SIZE = 1 << 16


class _CountingReader(io.RawIOBase):
    """Counts bytes, and fills each read even from a pipe, so that a peek sees the head of the file."""

    def __init__(self, raw: io.BufferedIOBase) -> None:
        self._raw = raw
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._raw.readinto(buffer)
        self.count += size
        return size


class Stream:
    """An open file with its compression removed."""

    def __init__(self, file: File, raw: io.BufferedIOBase, encoding: str) -> None:
        self.file = file
        self._counter = _CountingReader(raw)
        self.binary = _unpack(io.BufferedReader(self._counter, _BUFFER_SIZE))
        self._head = self.binary.peek(_BUFFER_SIZE)
        # Only the Unicode encodings mark themselves. Guessing among the others swaps ą and š unnoticed.
        marked = json.detect_encoding(self._head)
        self.encoding = encoding if marked == "utf-8" else marked

    @property
    def bytes_read(self) -> int:
        """As they lie on disk, before unpacking."""
        return self._counter.count

    def preview(self) -> str:
        """The first few thousand characters, without consuming them."""
        return self._head.decode(self.encoding, errors="replace")

    def text(self, *, newline: str | None) -> io.TextIOWrapper:
        """Bytes that do not decode come out as lone surrogates, so that they cost only their own row."""
        return io.TextIOWrapper(self.binary, self.encoding, errors="surrogateescape", newline=newline)

    def undecodable(self) -> str:
        name = self.encoding.upper().removesuffix("-SIG")
        return (
            f"not valid {name}; save the file as UTF-8, "
            "or name its encoding (such as --encoding windows-1250 or iso-8859-2)"
        )


@contextmanager
def open_stream(file: File, encoding: str) -> Iterator[Stream]:
    with ExitStack() as stack:
        raw = sys.stdin.buffer if file.path is None else stack.enter_context(file.path.open("rb"))
        yield Stream(file, cast(io.BufferedIOBase, raw), encoding)


def check_encoding(encoding: str | None) -> str:
    """The encoding for files with no byte-order mark."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, windows-1250 or iso-8859-2") from None
    return encoding or "utf-8"


def describe(error: Exception) -> str:
    """The cause of one of READ_ERRORS, for a user."""
    if isinstance(error, EOFError):
        return "the archive is cut short, and the rest is lost"
    if isinstance(error, UnicodeError):
        return f"the text cannot be decoded from here on ({error}); save the file as UTF-8"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"the archive is damaged, and the rest is lost ({error})"


def _unpack(packed: "io.BufferedReader[Any]") -> "io.BufferedReader[Any]":
    """Goes by the first bytes, because a pipe has no name and a download often has the wrong one."""
    head = packed.peek(6)
    if head.startswith(b"\x1f\x8b"):
        return cast("io.BufferedReader[Any]", gzip.GzipFile(fileobj=packed))
    if head.startswith(b"\xfd7zXZ\0"):
        return cast("io.BufferedReader[Any]", lzma.LZMAFile(packed))
    return packed
