"""From a file to a stream of bytes or text: opening and unpacking."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib import import_module
from typing import Any, TextIO, cast

from odmiana.errors import InputError
from odmiana.indexer.readers import limits
from odmiana.indexer.readers.extras import needing_files_extra
from odmiana.indexer.readers.transport.decoding import Encoding, choose_encoding
from odmiana.indexer.readers.transport.sources import File

READ_ERRORS = (
    InputError,
    OSError,
    EOFError,
    UnicodeError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
)
UNDECODED = re.compile("[\ud800-\udfff]")

_BUFFER_SIZE = 1 << 16
_PREVIEW_SIZE = 1 << 17
_BZIP2 = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")
# A frame of data, or one of the skippable frames with which parallel packers begin.
_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")


class Meter(io.RawIOBase):
    """Counts the bytes of a file on disk, and all that they unpack to, through every layer."""

    def __init__(self, raw: io.BufferedIOBase, size: int | None) -> None:
        self._raw = raw
        self._size = size or 0
        self.count = 0
        self.unpacked = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._raw.readinto(buffer)
        self.count += size
        return size

    def check_room(self, more: int = 0) -> None:
        packed = max(self._size, self.count)
        if self.unpacked + more > max(limits.FREE_UNPACKED_SIZE, limits.MAX_UNPACKED_RATIO * packed):
            raise InputError(
                f"it unpacks to more than {limits.MAX_UNPACKED_RATIO} times its size; if you trust it, unpack it first"
            )


class _Previewed(io.RawIOBase):
    """Reads the head ahead. An error met there waits for its turn, so that the rows before it are kept."""

    def __init__(self, source: io.BufferedIOBase, meter: Meter) -> None:
        self._source = source
        self._meter = meter
        self._error: Exception | None = None
        self.head = b""
        try:
            while len(self.head) < _PREVIEW_SIZE and (piece := source.read1(_BUFFER_SIZE)):
                self.head += piece
        except READ_ERRORS as error:
            if not self.head:
                raise
            self._error = error
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._unread.readinto(buffer)
        if not size:
            if self._error:
                raise self._error
            size = self._source.readinto1(buffer)
        self._meter.unpacked += size
        self._meter.check_room()
        return size


class Stream:
    """An open file, or a member of an archive, with its compression removed."""

    def __init__(self, file: File, raw: Any, named_encoding: str | None, meter: Meter) -> None:
        self.file = file
        self.named_encoding = named_encoding
        self.meter = meter
        packed = io.BufferedReader(raw, _BUFFER_SIZE)
        unpacked = _unpack(packed)
        self.is_plain_file = unpacked is packed and file.size is not None and not file.members
        previewed = _Previewed(unpacked, meter)
        self.head = previewed.head
        self.binary = io.BufferedReader(previewed, _BUFFER_SIZE)

    @cached_property
    def encoding(self) -> Encoding:
        return choose_encoding(self.head, self.named_encoding)

    @cached_property
    def preview(self) -> str:
        """The start of the text, without consuming it."""
        return self.head.decode(self.encoding.name, errors="replace")

    def text(self, *, newline: str | None) -> io.TextIOWrapper:
        """Bytes that do not decode come out as lone surrogates, so that they cost only their own row."""
        return io.TextIOWrapper(self.binary, self.encoding.name, errors="surrogateescape", newline=newline)

    def whole(self, limit: int) -> bytes:
        return read_at_most(self.binary, limit)


def read_at_most(binary: Any, limit: int) -> bytes:
    """Read a stream into memory, within a limit on its size."""
    content = bytearray()
    while piece := binary.read(_BUFFER_SIZE):
        content += piece
        if len(content) > limit:
            raise InputError(f"longer than {limit:,} bytes; split it")
    return bytes(content)


def bounded_lines(text: TextIO) -> Iterator[str]:
    """Yield a text's lines in bounded memory. An overlong one is cut just past the limit, and its rest skipped."""
    while line := text.readline(limits.MAX_DOCUMENT_SIZE + 1):
        yield line
        while line and not line.endswith(("\n", "\r")):
            line = text.readline(_BUFFER_SIZE)


@contextmanager
def open_stream(file: File, named_encoding: str | None) -> Iterator[Stream]:
    """Open a file or standard input for a reader."""
    with ExitStack() as stack:
        raw = sys.stdin.buffer if file.path is None else stack.enter_context(file.path.open("rb"))
        meter = Meter(cast(io.BufferedIOBase, raw), file.size)
        yield Stream(file, meter, named_encoding, meter)


def describe(error: Exception) -> str:
    """The cause of one of READ_ERRORS, for a user."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, EOFError):
        return "the archive is cut short, and the rest is lost"
    if isinstance(error, UnicodeError):
        return f"the text cannot be decoded from here on ({error}); save the file as UTF-8"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"the archive is damaged, and the rest is lost ({error})"


def _unpack(packed: "io.BufferedReader[Any]") -> io.BufferedIOBase:
    """Remove any compression. The first bytes tell which, since a download often has the wrong name."""
    head = packed.peek(10)
    if head.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=packed)
    if head.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(packed)
    if _BZIP2.match(head):
        return bz2.BZ2File(packed)
    if _ZSTD.match(head):
        return io.BufferedReader(_Zstandard(packed))
    return packed


class _Zstandard(io.RawIOBase):
    """Unpacks zstd, and turns its library's error into one of READ_ERRORS."""

    def __init__(self, packed: io.BufferedIOBase) -> None:
        with needing_files_extra():
            self._zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
        self._file = self._zstd.ZstdFile(packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._file.readinto1(buffer))
        except self._zstd.ZstdError as error:
            raise OSError(str(error)) from None
