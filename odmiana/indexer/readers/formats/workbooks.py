"""Excel workbooks: every visible sheet is a table."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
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
from odmiana.indexer.reporting import Notice
from odmiana.model import Rejection


def read_workbook(file: IO[bytes], place: str, layout: RowLayout) -> Iterator[Row | Rejection]:
    """Yield the rows of each visible sheet."""
    try:
        with closing(_load(file, data_only=True)) as workbook:
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    yield from _read_sheet(sheet, _Formulas(file, sheet.title), f"{place}!{sheet.title}", layout)
                else:
                    yield Notice(f"{place}!{sheet.title}", "skipped, as the sheet is hidden")
    except Exception as error:  # The library has no root for its errors.
        raise InputError(f"the workbook is damaged, and the rest is lost ({error})") from None


def _load(file: IO[bytes], *, data_only: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # They are about styles, which we do not read.
        return openpyxl.load_workbook(file, read_only=True, data_only=data_only, keep_links=False)


class _Formulas:
    """Tells an empty cell from a formula whose result was never saved. That takes a second pass, begun on demand."""

    def __init__(self, file: IO[bytes], title: str) -> None:
        self._file, self._title = file, title

    @cached_property
    def _rows(self) -> Iterator[tuple[int, Any]]:
        sheet = _load(self._file, data_only=False)[self._title]
        sheet.reset_dimensions()
        return enumerate(sheet.iter_rows(), 1)

    def among(self, number: int, columns: list[int]) -> list[int]:
        """Those of the columns that hold a formula in this row. Rows must be asked for in order."""
        cells = next((cells for own, cells in self._rows if own == number), ()) if columns else ()
        return [at for at in columns if at < len(cells) and cells[at].data_type == "f"]


def _read_sheet(sheet: Any, formulas: _Formulas, place: str, layout: RowLayout) -> Iterator[Row | Rejection]:
    sheet.reset_dimensions()  # Some exporters declare one cell, whatever they write.
    rows = sheet.iter_rows()
    top_cells = list(islice(rows, HEADER_SEARCH_ROWS))
    top = list(map(_texts, top_cells))
    header = find_header(top, layout)
    if header is None:
        if any(map(any, chain(top, map(_texts, rows)))):
            yield Rejection(place, str(no_header(top)))
        return
    # A sheet has no separators to go astray: cells past the header are columns without a name.
    names = top[header.position]
    try:
        table = ColumnNames(names, layout)
    except InputError as error:
        yield Rejection(place, str(error))
        return
    for number, raw in enumerate(chain(top_cells[header.position + 1 :], rows), header.position + 2):
        cells = _texts(raw)
        if len(cells) > len(names):
            names = _padded(names, len(cells))
            table = ColumnNames(names, layout)
        columns = table.read_columns()
        # A formula that gave an empty string has the type of a string.
        empty = [at for at in columns if at < len(raw) and raw[at].value is None and raw[at].data_type == "n"]
        if unsaved := formulas.among(number, empty):
            cause = f"the column {columns[unsaved[0]]!r} holds a formula with no saved result"
            yield Rejection(f"{place}:{number}", f"{cause}; open the workbook in a spreadsheet and save it")
        elif sum(map(len, cells)) > MAX_DOCUMENT_SIZE:
            yield Rejection(f"{place}:{number}", TOO_LONG)
        elif row := table.row(_padded(cells, len(names)), f"{place}:{number}"):
            yield row


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _texts(cells: Any) -> list[str]:
    return [_text(cell.value) for cell in cells]


def _text(value: object) -> str:
    if isinstance(value, str):
        return UNDECODED.sub("\ufffd", unescape(value))  # Excel writes a carriage return as _x000D_.
    return "" if value is None else str(value)
