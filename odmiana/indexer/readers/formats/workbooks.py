"""Excel workbooks: every visible sheet is a table."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import RowLayout
from odmiana.indexer.readers.formats.jsonl import TOO_LONG
from odmiana.indexer.readers.formats.tables import HEADER_SEARCH_ROWS, ColumnNames, find_header, no_header
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import UNDECODED
from odmiana.model import Rejection


def read_workbook(file: IO[bytes], place: str, layout: RowLayout) -> Iterator[Row | Rejection]:
    """Yield the rows of each visible sheet."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which we do not read.
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    yield from _read_sheet(sheet, f"{place}!{sheet.title}", layout)
    except Exception as error:  # The library has no root for its errors.
        raise InputError(f"the workbook is damaged, and the rest is lost ({error})") from None


def _read_sheet(sheet: Any, place: str, layout: RowLayout) -> Iterator[Row | Rejection]:
    sheet.reset_dimensions()  # Some exporters declare one cell, whatever they write.
    rows = (list(map(_text, values)) for values in sheet.iter_rows(values_only=True))
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    header = find_header(top, layout)
    if header is None:
        if any(map(any, chain(top, rows))):
            yield Rejection(place, str(no_header(top)))
        return
    # A sheet has no separators to go astray: cells past the header are columns without a name.
    names = top[header.position]
    try:
        table = ColumnNames(names, layout)
    except InputError as error:
        yield Rejection(place, str(error))
        return
    for number, cells in enumerate(chain(top[header.position + 1 :], rows), header.position + 2):
        if len(cells) > len(names):
            names = _padded(names, len(cells))
            table = ColumnNames(names, layout)
        if sum(map(len, cells)) > MAX_DOCUMENT_SIZE:
            yield Rejection(f"{place}:{number}", TOO_LONG)
        elif row := table.row(_padded(cells, len(names)), f"{place}:{number}"):
            yield row


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _text(value: object) -> str:
    if isinstance(value, str):
        return UNDECODED.sub("\ufffd", unescape(value))  # Excel writes a carriage return as _x000D_.
    return "" if value is None else str(value)
