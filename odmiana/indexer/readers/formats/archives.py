"""Tar and zip archives, and office documents, which are zip archives too. Nothing is unpacked under its own name."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import IO

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import RowLayout
from odmiana.indexer.readers.limits import MAX_ARCHIVE_NESTING
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.sources import is_clutter
from odmiana.indexer.readers.transport.streams import READ_ERRORS, Stream, describe
from odmiana.model import Rejection

FormatReader = Callable[[Stream, RowLayout], Iterator[Row | Rejection]]

_ENCRYPTED = 0x1


def read_zip(stream: Stream, layout: RowLayout, read_member: FormatReader) -> Iterator[Row | Rejection]:
    """Yield the rows of a workbook, or those of each file in an archive."""
    with _seekable(stream) as file, _open(file) as archive:
        # zipfile never yields more than a member's declared size.
        stream.meter.check_room(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "xl/workbook.xml" in names:
            from odmiana.indexer.readers.formats.workbooks import read_workbook

            yield from read_workbook(file, stream.file.place, layout)
            return
        if "word/document.xml" in names:
            from odmiana.indexer.readers.formats.word import read_word

            yield from read_word(file, stream.file)
            return
        if "[Content_Types].xml" in names or "mimetype" in names:
            raise InputError("an office document that we do not read; save it as docx, xlsx, CSV, text or PDF")
        _check_depth(stream)
        base_names = {name.rpartition("/")[2] for name in names}
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.filename.endswith("/") and not _is_in_clutter(member.filename, base_names):
                yield from _read_member(archive, member, stream, layout, read_member)
                stream.meter.check_room()


def read_tar(stream: Stream, layout: RowLayout, read_member: FormatReader) -> Iterator[Row | Rejection]:
    """Yield the rows of each file in a tar archive, in the archive's order."""
    _check_depth(stream)
    with _seekable(stream) as packed, tarfile.open(fileobj=packed, mode="r:", errors="backslashreplace") as archive:
        members = archive.getmembers()
        base_names = {member.name.rpartition("/")[2] for member in members}
        for member in members:
            if member.isdir() or _is_in_clutter(member.name, base_names):
                continue
            file = stream.file._replace(members=(*stream.file.members, member.name.removeprefix("./")), in_folder=True)
            try:
                if not member.isfile():
                    raise InputError("not a regular file")
                raw = archive.extractfile(member)
                yield from read_member(Stream(file, raw, stream.named_encoding, stream.meter), layout)
            except READ_ERRORS as error:
                yield Rejection(file.place, describe(error))
            stream.meter.check_room()
        # The library takes a missing or damaged header for the end, which a whole archive marks with zeros.
        packed.seek(archive.offset)
        if packed.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError


def _check_depth(stream: Stream) -> None:
    if len(stream.file.members) >= MAX_ARCHIVE_NESTING:
        raise InputError(f"archives are nested deeper than {MAX_ARCHIVE_NESTING} levels; unpack them first")


def _is_in_clutter(path: str, base_names: Container[str]) -> bool:
    return any(is_clutter(step, base_names) for step in path.split("/") if step not in (".", ".."))


def _read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, outer: Stream, layout: RowLayout, read: FormatReader
) -> Iterator[Row | Rejection]:
    file = outer.file._replace(members=(*outer.file.members, member.filename), in_folder=True)
    if member.flag_bits & _ENCRYPTED:
        yield Rejection(file.place, "it needs a password; unpack it first")
        return
    try:
        with archive.open(member) as raw:
            yield from read(Stream(file, raw, outer.named_encoding, outer.meter), layout)
    except NotImplementedError:
        yield Rejection(file.place, "packed by a method that we do not read; unpack it first")
    except READ_ERRORS as error:
        yield Rejection(file.place, describe(error))


def _open(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile(error) from None


@contextmanager
def _seekable(stream: Stream) -> Iterator[IO[bytes]]:
    """The file itself or a temporary copy, since an archive's list of files is known only at its end."""
    if stream.is_plain_file and stream.file.path:
        with stream.file.path.open("rb") as file:
            yield file
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream.binary, copy)
            copy.seek(0)
            yield copy
