"""A page of a query's hits."""

from collections import defaultdict
from collections.abc import Set
from heapq import nlargest
from sqlite3 import Connection
from typing import NamedTuple

from odmiana.engines.protocol import Detail, EngineHit, EnginePage, Order
from odmiana.engines.query import Query
from odmiana.engines.sqlite.matching import Docs, Matching
from odmiana.engines.sqlite.schema import decode_body, json_list
from odmiana.engines.sqlite.scoring import ScoreByDocument, scores_of


class _Row(NamedTuple):
    doc: int
    id: str


def page(
    connection: Connection, query: Query, offset: int, limit: int | None, detail: Detail, order: Order
) -> EnginePage:
    matching, marking = Matching(connection), query.marking
    found = matching.documents(query.clause, query.filters)
    marked = matching.matches(marking.clause, found) if marking else set()
    kept = found if marking is None or marking.keep is None else marked if marking.keep else found - marked
    end = len(kept) if limit is None else min(offset + limit, len(kept))

    def scored(docs: Docs) -> ScoreByDocument:
        scores = scores_of(matching, query.clause, docs)
        if marking and (bonus := marking.bonus):
            for doc in docs & marked:
                scores[doc] += bonus
        return scores

    if offset >= end:
        rows, scores = [], {}
    elif order == "date":
        rows = _newest(connection, kept, end)[offset:]
        scores = scored({row.doc for row in rows})
    else:
        scores = scored(kept)
        rows = _highest(connection, scores, end)[offset:]
    names = _names_by_doc(connection, [] if detail == "id" else [row.doc for row in rows])
    hits = []
    for doc, document_id in rows:
        document, mentions = decode_body(document_id, _body(connection, doc)) if detail == "document" else (None, ())
        hits.append(EngineHit(document_id, scores[doc], names[doc], document, mentions, doc in marked))
    return EnginePage(len(kept), hits, len(marked), len(found) - len(marked))


def _newest(connection: Connection, docs: Set[int], limit: int) -> list[_Row]:
    statement = """SELECT doc, documents.id FROM json_each(?) CROSS JOIN documents ON doc = value
        ORDER BY instant DESC, documents.id LIMIT ?"""
    return list(map(_Row._make, connection.execute(statement, [json_list(sorted(docs)), limit])))


def _highest(connection: Connection, scores: ScoreByDocument, limit: int) -> list[_Row]:
    """Dates only break ties, so they are read for no document that scores below the page."""
    least = nlargest(limit, scores.values())[-1]
    reaching = {doc for doc, score in scores.items() if score >= least}
    above = {doc for doc in reaching if scores[doc] > least}
    rows = sorted(_newest(connection, above, limit), key=lambda row: -scores[row.doc])
    return rows + _newest(connection, reaching - above, limit - len(above))


def _names_by_doc(connection: Connection, docs: list[int]) -> defaultdict[int, dict[str, int]]:
    names: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for doc, name, prominence in connection.execute(
        """SELECT doc, name, prominence FROM json_each(?)
        CROSS JOIN postings ON doc = value CROSS JOIN names USING (name_id)""",
        [json_list(docs)],
    ):
        names[doc][name] = prominence
    return names


def _body(connection: Connection, doc: int) -> bytes:
    body: bytes = connection.execute("SELECT body FROM bodies WHERE doc = ?", [doc]).fetchone()[0]
    return body
