"""Zip archives, and workbooks, which are zip archives too. Nothing is unpacked under its own name."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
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
        if "[Content_Types].xml" in names or "mimetype" in names:
            raise InputError("an office document that we do not read; save it as xlsx, CSV, text or PDF")
        if len(stream.file.members) >= MAX_ARCHIVE_NESTING:
            raise InputError(f"archives are nested deeper than {MAX_ARCHIVE_NESTING} levels; unpack them first")
        base_names = {name.rpartition("/")[2] for name in names}
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            steps = [step for step in member.filename.split("/") if step not in (".", "..")]
            if not member.filename.endswith("/") and not any(is_clutter(step, base_names) for step in steps):
                yield from _read_member(archive, member, stream, layout, read_member)
                stream.meter.check_room()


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
    """A zip archive has its index at the end."""
    if stream.is_plain_file and stream.file.path:
        with stream.file.path.open("rb") as file:
            yield file
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream.binary, copy)
            yield copy
