"""Counts of the fields' values. The file keeps only a number for each tag, so its text is read from a document."""

from collections import Counter
from collections.abc import Sequence
from sqlite3 import Connection

import msgspec

from odmiana.engines.query import Query
from odmiana.engines.sqlite.counting import matching_list
from odmiana.engines.sqlite.schema import decode_fields, tag_number
from odmiana.model import FieldValue, field_key, tagged_values

MOST_REMEMBERED = 500_000
_numbers = msgspec.json.Decoder(list[int]).decode


class ValueCounter:
    """Remembers what each tag's number stands for. That never changes, since the number is a hash of the tag."""

    def __init__(self) -> None:
        self._known: dict[int, FieldValue | None] = {}

    def count(self, connection: Connection, query: Query, fields: Sequence[str], limit: int) -> list[dict[str, int]]:
        """As `Engine.count_values`."""
        statement = (
            "SELECT json_group_array(tag), json_group_array(doc) FROM json_each(?) CROSS JOIN tags ON doc = value"
        )
        tags, docs = map(_numbers, connection.execute(statement, [matching_list(connection, query)]).fetchone())
        if len(self._known) > MOST_REMEMBERED:
            self._known = {}
        known, counts = self._known, Counter(tags)
        if not counts.keys() <= known.keys():
            for tag, doc in zip(tags, docs, strict=True):
                if tag not in known:
                    (body,) = connection.execute("SELECT body FROM bodies WHERE doc = ?", [doc]).fetchone()
                    known.update({tag_number(own.tag): own for own in tagged_values(decode_fields(body))})
                    known.setdefault(tag, None)
        rows: dict[str, list[tuple[int, str, str]]] = {field_key(field): [] for field in fields}
        for tag, documents in counts.items():
            if (own := known[tag]) and own.key in rows:
                rows[own.key].append((-documents, own.tag, own.text))
        return [{text: -negated for negated, _, text in sorted(rows[field_key(own)])[:limit]} for own in fields]
