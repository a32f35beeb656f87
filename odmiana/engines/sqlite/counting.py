"""Counts of names, forms and days. They are made in Python, since GROUP BY sorts its input and takes longer."""

from collections import Counter
from collections.abc import Sequence
from sqlite3 import Connection

import msgspec

from odmiana.engines.common import MAX_TERM_LENGTH
from odmiana.engines.protocol import Counts, Survey
from odmiana.engines.query import EVERYTHING, Clause, Filters, Query, kept_clause
from odmiana.engines.sqlite.matching import Matching
from odmiana.engines.sqlite.queries import Parameters, names_under, within
from odmiana.engines.sqlite.schema import FORM_SEPARATOR, json_list

_numbers = msgspec.json.Decoder(list[int | None]).decode
_strings = msgspec.json.Decoder(list[str]).decode


def commonest_under(connection: Connection, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
    statement, parameters = names_under([prefix[:MAX_TERM_LENGTH]], filters, prefix=True)
    rows = connection.execute(f"{statement} ORDER BY 2 DESC, 1 LIMIT ?{len(parameters) + 1}", [*parameters, limit])
    return {name: documents for name, documents in rows if documents}


def count_names(connection: Connection, query: Query, limit: int) -> dict[str, int]:
    statement = "SELECT json_group_array(name_id) FROM json_each(?) CROSS JOIN postings ON doc = value"
    (name_ids,) = connection.execute(statement, [matching_list(connection, query)]).fetchone()
    return _commonest(connection, Counter(_numbers(name_ids)), limit)


def count(connection: Connection, query: Query, parts: Sequence[Clause]) -> Counts:
    matching, clause = Matching(connection), kept_clause(query)
    if clause == EVERYTHING:  # then no list of all the documents is needed
        parameters = Parameters()
        condition = "" if query.filters == Filters() else f"WHERE {within(query.filters, parameters)}"
        # With no condition at all, SQLite counts whole pages instead of rows.
        (total,) = connection.execute(f"SELECT count(*) FROM documents {condition}", parameters).fetchone()
        return Counts(total, [len(matching.documents(part, query.filters)) for part in parts])
    found = matching.documents(clause, query.filters)
    return Counts(len(found), [len(matching.matches(part, found)) for part in parts])


def matching_list(connection: Connection, query: Query) -> str:
    """The numbers of the matching documents, as one SQL parameter."""
    return json_list(sorted(Matching(connection).documents(kept_clause(query), query.filters)))


def survey(connection: Connection, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
    days, name_ids, forms = connection.execute(
        """SELECT (SELECT json_group_array(day) FROM json_each(?1) CROSS JOIN documents ON doc = value),
        json_group_array(name_id),
        json_group_array(forms) FILTER (WHERE name_id IN (
            SELECT name_id FROM json_each(?2) CROSS JOIN names ON name = value
        ))
        FROM json_each(?1) CROSS JOIN postings ON doc = value""",
        [matching_list(connection, query), json_list(list(forms_of))],
    ).fetchone()
    by_form: Counter[str] = Counter()
    for joined, documents in Counter(_strings(forms)).items():
        for form in filter(None, joined.split(FORM_SEPARATOR)):
            by_form[form] += documents
    by_day = {day: documents for day, documents in Counter(_numbers(days)).items() if day is not None}
    return Survey(by_day, _commonest(connection, Counter(_numbers(name_ids)), limit), dict(by_form))


def _commonest(connection: Connection, counts: Counter[int | None], limit: int) -> dict[str, int]:
    # Ties go by name, so all the names that tie with the last one are read.
    least = min(sorted(counts.values(), reverse=True)[:limit], default=0)
    wanted = json_list([name_id for name_id, documents in counts.items() if documents >= least])
    rows = connection.execute("SELECT name_id, name FROM json_each(?) CROSS JOIN names ON name_id = value", [wanted])
    return {name: -negated for negated, name in sorted((-counts[name_id], name) for name_id, name in rows)[:limit]}
