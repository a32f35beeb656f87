"""Counts of names, forms and days. They are made in Python, since GROUP BY sorts its input and takes longer."""

from collections import Counter
from collections.abc import Sequence
from sqlite3 import Connection

import msgspec

from odmiana.engines.common import MAX_TERM_LENGTH
from odmiana.engines.protocol import Filters, Query, Survey
from odmiana.engines.sqlite.queries import Parameters, names_under, unscored_matches, within
from odmiana.engines.sqlite.schema import FORM_SEPARATOR, json_list

_numbers = msgspec.json.Decoder(list[int | None]).decode
_strings = msgspec.json.Decoder(list[str]).decode


def commonest_under(connection: Connection, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
    statement, parameters = names_under([prefix[:MAX_TERM_LENGTH]], filters, prefix=True)
    rows = connection.execute(f"{statement} ORDER BY 2 DESC, 1 LIMIT ?{len(parameters) + 1}", [*parameters, limit])
    return {name: documents for name, documents in rows if documents}


def count_names(connection: Connection, query: Query, limit: int) -> dict[str, int]:
    parameters = Parameters()
    (name_ids,) = connection.execute(
        f"""{unscored_matches(query, parameters)}
        SELECT json_group_array(name_id) FROM matches CROSS JOIN postings USING (doc)""",
        parameters,
    ).fetchone()
    return _commonest(connection, Counter(_numbers(name_ids)), limit)


def count_groups(connection: Connection, query: Query, groups: Sequence[Sequence[str]]) -> tuple[int, list[int]]:
    parameters = Parameters()
    if query.names or query.words:
        tables, total = unscored_matches(query, parameters), "SELECT count(*) FROM matches"
        condition = "WHERE +doc IN (SELECT doc FROM matches)"
    elif query.filters == Filters():
        tables, total, condition = "", "SELECT count(*) FROM documents", ""
    else:
        allowed = within(query.filters, parameters)
        tables, total = "", f"SELECT count(*) FROM documents WHERE {allowed}"
        condition = f"CROSS JOIN documents USING (doc) WHERE {allowed}"
    documents = f"""FROM json_each(wanted.value) AS member
        CROSS JOIN names ON name = member.value CROSS JOIN postings USING (name_id) {condition}"""
    # Sets in Python are faster than DISTINCT, and a single name needs neither.
    rows = connection.execute(
        f"""{tables} SELECT ({total}) UNION ALL
        SELECT iif(
            json_array_length(wanted.value) = 1,
            (SELECT count(*) {documents}),
            (SELECT json_group_array(doc) {documents})
        ) FROM json_each({parameters.bind(json_list(list(groups)))}) AS wanted""",
        parameters,
    )
    counts = [found if isinstance(found, int) else len(set(_numbers(found))) for (found,) in rows]
    return counts[0], counts[1:]


def survey(connection: Connection, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
    parameters = Parameters()
    days, name_ids, forms = connection.execute(
        f"""{unscored_matches(query, parameters)} SELECT
        (SELECT json_group_array(day) FROM matches), json_group_array(name_id),
        json_group_array(forms) FILTER (WHERE name_id IN (
            SELECT name_id FROM json_each({parameters.bind(json_list(list(forms_of)))}) CROSS JOIN names ON name = value
        ))
        FROM matches CROSS JOIN postings USING (doc)""",
        parameters,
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
