"""Query logs: a query a line, a table from an analytics tool, or JSON Lines such as the proxy records."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import heading_key
from odmiana.indexer.readers.formats.tables import HEADER_SEARCH_ROWS, is_total
from odmiana.indexer.readers.transport.lists import read_list_text
from odmiana.indexer.readers.transport.sources import SourcePath, only_file
from odmiana.model import Rejection
from odmiana.plugin.rewriting.leaves import Json
from odmiana.plugin.rewriting.rewriter import LONGEST_TEXT
from odmiana.plugin.rewriting.tree import check_depth

if TYPE_CHECKING:
    from _csv import Reader

_QUERIES = (
    *("query", "queries", "q", "searchterm", "searchterms", "searchquery", "querystring", "keyword", "keywords"),
    *("term", "search", "phrase", "label", "fraza", "zapytanie", "wyszukiwanehaslo", "haslo", "dotaz"),
)
_COUNTS = ("count", "searches", "totaluniquesearches", "eventcount", "hits", "liczba", "liczbawyszukiwan")
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:([\s,.'’])\d{3})(?:\2\d{3})?|\d{1,12})(?:[.,]00?)?")
_TABLES = (".csv", ".tsv")


class LoggedSearch(NamedTuple):
    """One entry of a log: the words that somebody typed, or the whole body that the site sent."""

    asked: str | Json
    times: int = 1
    index_name: str = ""


def read_log(
    source: SourcePath, on_reject: Callable[[Rejection], None], *, column: str | None, encoding: str | None
) -> Iterator[LoggedSearch]:
    """The searches of one file. `column` is the heading or key of the queries, where it is not a usual one."""
    file = only_file(source, "a file with a query log")
    text = read_list_text(file, encoding)
    wanted = [heading_key(column)] if column else _QUERIES
    entries: Iterator[tuple[int, Callable[[], LoggedSearch]]]
    if re.match(r"\s*\[\s*[{\"]", text):
        raise InputError(f"{file.place} is a JSON array: write one object a line")
    if re.match(r'\s*\{\s*"', text) or file.suffix in (".jsonl", ".ndjson"):
        entries = _lines(text, lambda line: _from_json(line, wanted))
    elif table := _find_table(text, wanted):
        entries = table.rows(text, file.place)
    elif column or (file.suffix in _TABLES and re.search(r"[,;\t]", text)):
        raise InputError(f"{file.place}: no column called {column or 'query or search term'}; name it with --column")
    else:
        entries = _lines(text, lambda line: LoggedSearch(_typed(line)))
    for number, read in entries:
        try:
            if (search := read()).asked and search.times:
                yield search
        except InputError as error:
            on_reject(Rejection(f"{file.place}:{number}", str(error)))


def _lines(text: str, read: Callable[[str], LoggedSearch]) -> Iterator[tuple[int, Callable[[], LoggedSearch]]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            yield number, partial(read, line)


def _typed(words: str) -> str:
    if len(words) > LONGEST_TEXT:
        raise InputError(f"a query may have up to {LONGEST_TEXT:,} characters")
    return " ".join(unicodedata.normalize("NFC", words).replace("\ufeff", "").replace("\x1a", "").split())


def _times(value: object) -> int:
    """Read a count as spreadsheets write it.

    >>> [_times(value) for value in ("1 200", "1,200", "12.0", 7)]
    [1200, 1200, 12, 7]
    """
    if value is None or not (text := str(value).strip()):
        return 1
    if not (number := _WHOLE_NUMBER.fullmatch(text)):
        raise InputError(f"the count {text[:40]!r} is not a whole number")
    return int(re.sub(r"\D", "", number[1]))


def _from_json(line: str, wanted: Sequence[str]) -> LoggedSearch:
    try:
        row = msgspec.json.decode(line.lstrip("\ufeff"), type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a JSON object on one line: {error}") from None
    check_depth(row)
    if isinstance(row.get("body"), dict):
        return LoggedSearch(row["body"], index_name=str(row.get("index") or ""))
    if any(isinstance(row.get(key), dict) for key in ("query", "retriever")):
        return LoggedSearch(row)
    values = {heading_key(key): value for key, value in row.items()}
    words = next((values[key] for key in wanted if isinstance(values.get(key), str | int)), None)
    if words is None:
        raise InputError("no search body and no query; name the query's key with --column")
    return LoggedSearch(_typed(str(words)), _times(next((values[key] for key in _COUNTS if key in values), 1)))


class _LogTable(NamedTuple):
    """Where a table has its header, its queries and their counts."""

    separator: str
    header: list[str]
    position: int
    query_at: int
    count_at: int | None

    def rows(self, text: str, place: str) -> Iterator[tuple[int, Callable[[], LoggedSearch]]]:
        reader = _reader(text, self.separator)
        try:
            for cells in islice(reader, self.position + 1, None):
                if any(map(str.strip, cells)) and cells != self.header and not (self.is_wide and is_total(cells)):
                    yield reader.line_num, partial(self._search, cells)
        except csv.Error as error:
            raise InputError(f"{place}:{reader.line_num}: {error}") from None

    @property
    def is_wide(self) -> bool:
        return len(self.header) > 1

    def _search(self, cells: list[str]) -> LoggedSearch:
        if not self.is_wide:
            return LoggedSearch(_typed(self.separator.join(cells)))
        if len(cells) <= max(self.query_at, self.count_at or 0) or any(map(str.strip, cells[len(self.header) :])):
            raise InputError(f"the header has {len(self.header)} columns and this row {len(cells)}")
        return LoggedSearch(_typed(cells[self.query_at]), 1 if self.count_at is None else _times(cells[self.count_at]))


def _reader(text: str, separator: str) -> "Reader":
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _find_table(text: str, wanted: Sequence[str]) -> _LogTable | None:
    """The widest header that names the queries. A lone word is a header only on top: lower down it is a query."""
    tables = []
    for separator in ",;\t|":
        with suppress(csv.Error):  # Under the wrong separator, a stray quote swallows the rest.
            for position, cells in enumerate(islice(_reader(text, separator), HEADER_SEARCH_ROWS)):
                keys = list(map(heading_key, cells))
                queries, counts = ([keys.index(key) for key in usual if key in keys] for usual in (wanted, _COUNTS))
                if queries and (position == 0 or sum(map(bool, keys)) > 1):
                    tables.append(_LogTable(separator, cells, position, queries[0], counts[0] if counts else None))
    return max(tables, key=lambda table: sum(map(bool, table.header)), default=None)
