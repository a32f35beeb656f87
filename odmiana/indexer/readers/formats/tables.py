"""What CSV and spreadsheets share: finding the header, and naming each row's cells."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import TEXT_FIELDS, RowLayout, absent_names, known_keys, listed
from odmiana.indexer.readers.rows import Row
from odmiana.model import Rejection
from odmiana.text import plural

HEADER_SEARCH_ROWS = 30

_LONGEST_NAME = 100
_TOTAL = re.compile(r"(?:(?:grand )?total|sum|suma|razem|ogółem|łącznie):?", re.IGNORECASE)
_FIGURE = re.compile(r"[\d\s.,%+-]*")
_WHOLE_NUMBER = re.compile(r"\d+[.,]0")
SQL_NULLS = ("NULL", "\\N")
"""How a database's export writes a cell that has no value."""


class Header(NamedTuple):
    """A row that may be a table's header."""

    known: int
    """How many of its names are those of fields. A title or an export's details above it have fewer."""
    width: int
    position: int


def find_header(rows: Sequence[Sequence[str]], layout: RowLayout) -> Header | None:
    """Choose the row that names the most fields, among those that name a text column."""
    headers = []
    for position, cells in enumerate(rows):
        fields = {field for field, _ in known_keys(tuple(c for c in cells if len(c) <= _LONGEST_NAME), layout)}
        if not fields.isdisjoint(TEXT_FIELDS):
            headers.append(Header(len(fields), sum(map(bool, cells)), position))
    return max(headers, key=lambda header: (header.known, header.width), default=None)


def no_header(rows: Sequence[Sequence[str]]) -> InputError:
    """Build the error for a table in which no header was found."""
    first = next((cells for cells in rows if any(cells)), ())
    return InputError(
        f"no header with a text column, such as text, content, title or treść (the first row has {listed(first)}); "
        "name the column with --text-field"
    )


def is_total(cells: Sequence[str]) -> bool:
    """Whether a row only sums up the others."""
    first, *rest = [cell.strip() for cell in cells if cell.strip()] or [""]
    return bool(_TOTAL.fullmatch(first)) and all(map(_FIGURE.fullmatch, rest))


class ColumnNames:
    """A table's header, which turns the cells of each later row into named values."""

    def __init__(self, header: Sequence[str], layout: RowLayout) -> None:
        self._header = list(header)
        self._names: list[str] = []
        for number, cell in enumerate(header, 1):
            name = cell.strip()
            self._names.append(name if name and name not in self._names else f"{name or 'column'} {number}")
        self._unnamed = [name for name, cell in zip(self._names, header, strict=True) if not cell.strip()]
        self.width = max(number for number, cell in enumerate(header, 1) if cell.strip())
        if absent := absent_names(dict.fromkeys(self._names), layout):
            field, name = min(absent)
            raise InputError(f"no column {name!r} to read the {field} from; the header has {listed(self._names)}")
        known = known_keys(tuple(self._names), layout)
        self._texts = [(key, self._names.index(key)) for field, key in known if field == "text"]
        self._known = [key for _, key in known]
        self._ids = [key for field, key in known if field == "id"]

    def read_columns(self) -> dict[int, str]:
        """The names of the columns that become a document's own parts, by their positions."""
        return {self._names.index(name): name for name in self._known}

    def row(self, cells: Sequence[str], place: str) -> Row | Rejection | None:
        """Name a row's cells. An empty row, a repeated header or a row of totals gives None."""
        trimmed = [cell.strip() for cell in cells]
        if not any(trimmed) or cells == self._header or is_total(cells):
            return None
        if len(cells) < self.width or any(trimmed[len(self._names) :]):
            return Rejection(
                place,
                f"the header has {plural(self.width, 'column')} and this row {len(cells)}; "
                "a text with a separator or a line break needs quotes",
            )
        values = dict(zip(self._names, trimmed, strict=False))
        values |= {name: "" for name in self._known if values[name] in SQL_NULLS}
        if not any(values[name] for name in self._known):
            return Rejection(place, f"not an article: it has nothing in {listed(self._known)}")
        for name in self._unnamed:
            if not values.get(name):
                values.pop(name, None)
        for name, position in self._texts:  # Offsets point into the text as given.
            values[name] = "" if trimmed[position] in SQL_NULLS else cells[position]
        for name in self._ids:  # Data frames write 17 as 17.0 once a column has a gap.
            if _WHOLE_NUMBER.fullmatch(values[name]):
                values[name] = values[name][:-2]
        return Row(place, values, user_named=True)
