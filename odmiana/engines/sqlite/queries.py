"""Filters and look-ups of names as SQL. CROSS JOIN fixes each join's order, so no plan depends on statistics."""

from collections.abc import Sequence
from typing import Any

from odmiana.engines.common import bounded_term
from odmiana.engines.query import Filters
from odmiana.engines.sqlite.schema import json_list, tag_number

Statement = tuple[str, list[Any]]

_LAST_CHARACTER = 0x10FFFF


class Parameters(list[Any]):
    def bind(self, value: object) -> str:
        self.append(value)
        return f"?{len(self)}"


def names_under(
    keys: Sequence[str], filters: Filters, prefix: bool, qualifiers: Sequence[str] | None = None
) -> Statement:
    """Rows of name and number of documents, which is 0 for a name whose documents are gone or filtered."""
    parameters = Parameters()
    wanted = parameters.bind(json_list([bounded_term(key) for key in keys]))
    key_matches = f"BETWEEN wanted.value AND wanted.value || char({_LAST_CHARACTER})"
    documents = "" if filters == Filters() else "CROSS JOIN documents USING (doc)"
    qualified = ""
    if qualifiers is not None:
        qualified = f"""WHERE +name_id IN (
            SELECT name_id FROM json_each({parameters.bind(json_list(list(qualifiers)))}) AS other
            CROSS JOIN name_keys ON name_keys.key = other.value
        )"""
    return (
        f"""SELECT name, (
            SELECT count(*) FROM postings {documents}
            WHERE postings.name_id = names.name_id AND {within(filters, parameters)}
        )
        FROM names WHERE name_id IN (
            SELECT name_id FROM json_each({wanted}) AS wanted
            CROSS JOIN name_keys ON name_keys.key {key_matches if prefix else "= wanted.value"} {qualified}
        )""",
        parameters,
    )


def within(filters: Filters, parameters: Parameters) -> str:
    """A condition on the table `documents`."""
    conditions = []
    if filters.since:
        conditions.append(f"day >= {parameters.bind(filters.since.toordinal())}")
    if filters.until:
        conditions.append(f"day <= {parameters.bind(filters.until.toordinal())}")
    for group in filters.tags:
        numbers = ", ".join(str(tag_number(tag)) for tag in group)
        conditions.append(f"EXISTS (SELECT 1 FROM tags WHERE tags.doc = documents.doc AND tag IN ({numbers}))")
    return " AND ".join(conditions) or "TRUE"
