"""CSV and TSV. The separator is the one under which a header appears."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import RowLayout
from odmiana.indexer.readers.formats.jsonl import TOO_LONG
from odmiana.indexer.readers.formats.tables import HEADER_SEARCH_ROWS, ColumnNames, Header, find_header, no_header
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import READ_ERRORS, Stream, describe
from odmiana.model import Rejection

# The first separates nothing, so that a single column keeps its commas.
_SEPARATORS = "\x1f,;\t|"


class Dialect(NamedTuple):
    """A table's separator, with the header that was found under it."""

    header: Header
    separator: str
    names: list[str]
    lines_to_skip: int


def find_dialect(preview: str, layout: RowLayout) -> Dialect | None:
    """Find the separator under which the start of a file has a header, if there is one."""
    dialects = []
    for separator in _SEPARATORS:
        rows, last_lines = _first_rows(preview, separator)
        if header := find_header(rows, layout):
            dialects.append(Dialect(header, separator, rows[header.position], last_lines[header.position]))
    return max(dialects, key=lambda dialect: (dialect.header.known, dialect.header.width), default=None)


def _first_rows(preview: str, separator: str) -> tuple[list[list[str]], list[int]]:
    reader = csv.reader(io.StringIO(preview, newline=""), delimiter=separator)
    rows, last_lines = [], []
    with suppress(csv.Error):  # Under the wrong separator, a stray quote swallows the rest.
        for cells in islice(reader, HEADER_SEARCH_ROWS):
            rows.append(cells)
            last_lines.append(reader.line_num)
    return rows, last_lines


def read_delimited(stream: Stream, layout: RowLayout) -> Iterator[Row | Rejection]:
    """Yield a row for each record of a CSV or TSV file."""
    if not stream.preview.strip():
        return
    dialect = find_dialect(stream.preview, layout)
    if stream.encoding.rivals and (dialect is None or "\ufffd" in "".join(dialect.names)):
        raise InputError(stream.encoding.complaint)
    if dialect is None:
        raise no_header(_first_rows(stream.preview, ",")[0])
    # The module has one limit for the whole process, so never lower another user's.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_SIZE))
    lines = _Lines(stream)
    try:
        yield from _read_rows(lines, dialect, ColumnNames(dialect.names, layout), stream)
    except READ_ERRORS as error:
        yield Rejection(f"{stream.file.place}:{lines.count + 1 - len(lines.of_row)}", describe(error))


class _Lines:
    """Feeds the parser, and keeps the lines of the row in hand to bound its size and give its place."""

    def __init__(self, stream: Stream) -> None:
        self._text = stream.text(newline="")
        self._room = MAX_DOCUMENT_SIZE
        self.count = 0
        self.of_row: list[str] = []

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(self._room + 1):
            self._room -= len(line)
            if self._room < 0:
                raise InputError(f"{TOO_LONG} (is a quote left open?), and the rest is not read")
            self.count += 1
            self.of_row.append(line)
            yield line

    def start_row(self) -> None:
        self._room = MAX_DOCUMENT_SIZE
        self.of_row = []


def _read_rows(lines: _Lines, dialect: Dialect, table: ColumnNames, stream: Stream) -> Iterator[Row | Rejection]:
    spaced = len(dialect.names) > 1 and all(name.startswith(" ") for name in dialect.names[1:])
    source = iter(lines)
    for _ in range(dialect.lines_to_skip):
        next(source, None)
    reader = csv.reader(source, delimiter=dialect.separator, skipinitialspace=spaced, strict=True)
    file = stream.file.place
    while True:
        lines.start_row()
        first_line = lines.count + 1
        try:
            cells = next(reader, None)
        except csv.Error:
            yield from _read_misquoted(lines.of_row, first_line, dialect, table, stream)
        else:
            if cells is None:
                return
            if row := _checked_row(cells, f"{file}:{first_line}", table, stream):
                yield row


def _read_misquoted(
    lines: list[str], first_line: int, dialect: Dialect, table: ColumnNames, stream: Stream
) -> Iterator[Row | Rejection]:
    file = stream.file.place
    if dialect.separator != "\t":
        extent = f"; lines {first_line} to {first_line + len(lines) - 1} are left out" if len(lines) > 1 else ""
        yield Rejection(f"{file}:{first_line}", f'a quote is left open, or is not doubled ("") in a text{extent}')
        return
    # Most TSV has no quoting, so a quote that opens a cell is the text's own.
    for number, line in enumerate(lines, first_line):
        if row := _checked_row(line.rstrip("\r\n").split("\t"), f"{file}:{number}", table, stream):
            yield row


def _checked_row(cells: list[str], place: str, table: ColumnNames, stream: Stream) -> Row | Rejection | None:
    try:
        "".join(cells).encode("utf-16-le")  # The quickest test for a lone surrogate.
    except UnicodeEncodeError:
        return Rejection(place, stream.encoding.complaint)
    return table.row(cells, place)
