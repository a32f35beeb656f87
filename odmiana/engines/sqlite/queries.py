"""Queries as SQL. CROSS JOIN fixes the order of every join, so that no plan depends on statistics."""

from collections.abc import Sequence
from typing import Any

from odmiana.engines.common import SCORE_STEPS, bounded_term, bounded_words, has_empty_clause, ids_by_bonus
from odmiana.engines.protocol import MAX_PROMINENCE, Filters, NameClause, Order, Query, WordClause
from odmiana.engines.sqlite.schema import FORM_SEPARATOR, json_list, tag_number

Statement = tuple[str, list[Any]]

_ORDERS = {"score": "score DESC, instant DESC, id", "date": "instant DESC, id"}
_LAST_CHARACTER = 0x10FFFF


class Parameters(list[Any]):
    def bind(self, value: object) -> str:
        self.append(value)
        return f"?{len(self)}"


def page(query: Query, offset: int, limit: int | None, order: Order) -> Statement:
    """Rows of doc, id, score and the total."""
    parameters = Parameters()
    return (
        f"""{_matches(query, parameters)}
        SELECT doc, id, score, (SELECT count(*) FROM matches) FROM matches ORDER BY {_ORDERS[order]}
        LIMIT {parameters.bind(-1 if limit is None else limit)} OFFSET {parameters.bind(offset)}""",
        parameters,
    )


def total(query: Query) -> Statement:
    parameters = Parameters()
    return f"{unscored_matches(query, parameters)} SELECT count(*) FROM matches", parameters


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


def _matches(query: Query, parameters: Parameters) -> str:
    """A WITH clause that ends in the table `matches (doc, id, instant, score)`."""
    allowed = "FALSE" if has_empty_clause(query) else within(query.filters, parameters)
    if allowed == "FALSE" or not (query.names or query.words):
        return f"""WITH matches AS NOT MATERIALIZED (
            SELECT doc, id, instant, 0.0 AS score FROM documents WHERE {allowed}
        )"""
    clauses = [_name_scores(clause, parameters) for clause in query.names]
    for clause in query.words:
        # BM25 is the costly part, so it is kept to the documents that the clause before has matched.
        narrowed = f" AND +rowid IN (SELECT doc FROM clause{len(clauses) - 1})" if clauses else ""
        clauses.append(f"SELECT rowid, -bm25(words) {_with_words(clause, parameters)}{narrowed}")
    tables = ", ".join(f"clause{n} (doc, score) AS MATERIALIZED ({sql})" for n, sql in enumerate(clauses))
    scores = "clause0"
    if len(clauses) > 1:
        union = " UNION ALL ".join(f"SELECT * FROM clause{n}" for n in range(len(clauses)))
        scores = f"(SELECT doc, sum(score) AS score FROM ({union}) GROUP BY doc HAVING count(*) = {len(clauses)})"
    bonuses = "".join(
        f" + {parameters.bind(bonus)} * (id IN (SELECT value FROM json_each({parameters.bind(json_list(ids))})))"
        for bonus, ids in ids_by_bonus(query).items()
    )
    return f"""WITH {tables}, matches AS MATERIALIZED (
        SELECT doc, id, instant, score{bonuses} AS score FROM {scores} CROSS JOIN documents USING (doc)
        WHERE {" AND ".join([allowed, *(_written_so(clause, parameters) for clause in query.names if clause.form)])}
    )"""


def unscored_matches(query: Query, parameters: Parameters) -> str:
    """A WITH clause for the table `matches (doc, day)`. Counting needs no scores, which are most of the work."""
    conditions = ["FALSE"]
    if not has_empty_clause(query):
        conditions = [
            within(query.filters, parameters),
            *(f"doc IN ({_documents_naming(clause, parameters)})" for clause in query.names),
            *(f"doc IN (SELECT rowid {_with_words(clause, parameters)})" for clause in query.words),
            *(_written_so(clause, parameters) for clause in query.names if clause.form),
        ]
    return f"WITH matches AS MATERIALIZED (SELECT doc, day FROM documents WHERE {' AND '.join(conditions)})"


def _documents_naming(clause: NameClause, parameters: Parameters) -> str:
    anywhere = [name for name in clause.weights if name not in clause.only_in]
    restricted = [(name, document_id) for name, _, document_id in _restricted(clause)]
    return f"""SELECT doc FROM json_each({parameters.bind(json_list(anywhere))})
        CROSS JOIN names ON name = value CROSS JOIN postings USING (name_id)
        UNION ALL
        SELECT doc FROM json_each({parameters.bind(json_list(restricted))})
        CROSS JOIN names ON name = json_extract(value, '$[0]')
        CROSS JOIN documents ON documents.id = json_extract(value, '$[1]')
        CROSS JOIN postings USING (doc, name_id)"""


def _written_so(clause: NameClause, parameters: Parameters) -> str:
    """A condition on the table `documents`."""
    separator = parameters.bind(FORM_SEPARATOR)
    return f"""EXISTS (
        SELECT 1 FROM postings CROSS JOIN names USING (name_id) WHERE postings.doc = documents.doc
        AND instr({separator} || forms || {separator}, {separator} || {parameters.bind(clause.form)} || {separator})
        AND +name IN (SELECT value FROM json_each({parameters.bind(json_list(list(clause.weights)))}))
    )"""


def _restricted(clause: NameClause) -> list[tuple[str, float, str]]:
    return [
        (name, weight, document_id)
        for name, weight in clause.weights.items()
        for document_id in clause.only_in.get(name, ())
        if "\0" not in document_id  # SQLite's JSON would cut the id there
    ]


def _name_scores(clause: NameClause, parameters: Parameters) -> str:
    anywhere = [(name, weight) for name, weight in clause.weights.items() if name not in clause.only_in]
    restricted = _restricted(clause)
    # The weights are materialized so that their JSON is parsed once a name, and not once a posting.
    return f"""WITH weights AS MATERIALIZED (
            SELECT name_id, json_extract(value, '$[1]') AS weight
            FROM json_each({parameters.bind(json_list(anywhere))})
            CROSS JOIN names ON name = json_extract(value, '$[0]')
        )
        SELECT doc, CAST(max(weight * ({MAX_PROMINENCE} + prominence)) * {SCORE_STEPS} + 0.5 AS INTEGER)
            / {SCORE_STEPS}.0
        FROM (
            SELECT doc, weight, prominence FROM weights CROSS JOIN postings USING (name_id)
            UNION ALL
            SELECT doc, json_extract(value, '$[1]'), prominence
            FROM json_each({parameters.bind(json_list(restricted))})
            CROSS JOIN names ON name = json_extract(value, '$[0]')
            CROSS JOIN documents ON documents.id = json_extract(value, '$[2]')
            CROSS JOIN postings USING (doc, name_id)
        ) GROUP BY doc"""


def _with_words(clause: WordClause, parameters: Parameters) -> str:
    # Quotes keep FTS5's operators as text. NUL would end the expression early.
    phrases = (bounded_words(phrase).replace('"', '""').replace("\0", " ") for phrase in clause.phrases)
    expression = " OR ".join(f'"{phrase}"' for phrase in dict.fromkeys(phrases) if phrase)
    return f"FROM words WHERE words MATCH {parameters.bind(expression)}"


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
