"""Hits as CSV or JSON Lines, a row at a time."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal, get_args

import msgspec

from odmiana.errors import InputError
from odmiana.plugin.results import Hit
from odmiana.text import printable

ExportFormat = Literal["csv", "jsonl"]
COLUMNS = ("id", "date", "title", "url", "snippet", "as")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def export_lines(hits: Iterable[Hit], format: ExportFormat, show: Sequence[str]) -> Iterator[bytes]:
    """The shown fields are further columns in CSV, and stand under `fields` in JSON Lines."""
    if format not in get_args(ExportFormat):
        raise InputError(f"hits are exported as 'csv' or 'jsonl', not as {format!r}")
    if format == "jsonl":
        rows = (dict(zip(COLUMNS, _cells(hit), strict=True)) | {"fields": hit.fields} for hit in hits)
        return (msgspec.json.encode(row) + b"\n" for row in rows)
    cells = ((*_cells(hit), *("; ".join(hit.fields.get(name, ())) for name in show)) for hit in hits)
    return csv_lines(chain([(*COLUMNS, *show)], cells))


def csv_lines(rows: Iterable[Sequence[str]]) -> Iterator[bytes]:
    """CSV that a spreadsheet reads as text, whatever the cells hold."""
    # Excel reads UTF-8 only after a byte-order mark.
    yield codecs.BOM_UTF8
    for row in rows:
        line = io.StringIO()
        # Every cell is quoted, so a spreadsheet that splits at semicolons cannot start a new one inside it.
        csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(_inert, row))
        yield line.getvalue().encode()


def _cells(hit: Hit) -> tuple[str, ...]:
    day = hit.date.date().isoformat() if hit.date else ""
    snippet = " ".join(passage.text for passage in hit.snippets)
    return hit.id, day, hit.title.text if hit.title else "", hit.url, snippet, hit.found_as


def _inert(cell: str) -> str:
    """Keep a cell as text, since a spreadsheet would run one that begins like a formula."""
    cell = printable(cell)
    return "'" + cell if cell.lstrip().startswith(_FORMULA_STARTS) else cell
