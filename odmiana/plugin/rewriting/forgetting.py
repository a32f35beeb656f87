"""Search bodies that ask an enriched index for a forgotten person."""

from collections.abc import Iterator
from typing import Any

from odmiana.analyzers.language import Language
from odmiana.engines.query import naming
from odmiana.engines.server.queries import name_query
from odmiana.people.decisions import Decisions
from odmiana.plugin.forgetting import SurnameBearers, bearers_of_surnames, spells_out, with_surname_in
from odmiana.plugin.rewriting.leaves import Json, Leaf
from odmiana.plugin.rewriting.lookup import Lookup
from odmiana.plugin.rewriting.tree import QUERY_KEYS, LeafPlace, LeafRole, map_leaves, map_queries

_TEXT_QUERIES = ("match", "multi_match", "combined_fields", "query_string", "simple_query_string", "fuzzy")


def without_forgotten(body: Json, lookup: Lookup, decisions: Decisions, language: Language) -> Json:
    """The body with nothing found by a forgotten name, and none of that person's documents by the surname."""
    queries = [body.get(key) for key in QUERY_KEYS]
    if not (decisions.forgotten and (names := with_surname_in(_searched_texts(queries), decisions))):
        return body

    def blank(leaf: Leaf, place: LeafPlace) -> Json | None:
        is_theirs = place.role is not LeafRole.EXCLUSION and spells_out(leaf.wording.words, names)
        return {"match_none": {}} if is_theirs else None

    def look_up() -> SurnameBearers:
        return bearers_of_surnames(names, lookup.known_names(), decisions, language)

    bearers = lookup.remember(("forgotten", tuple(names)), look_up)
    fields = sorted({field for each in lookup.layout().enrichments for field in each.fields})
    # The phrases reach the documents that are not enriched yet.
    phrases = dict.fromkeys(form for name in names for form in language.inflect(name.text).values())
    theirs = [{"multi_match": {"query": own, "type": "phrase", "fields": fields, "lenient": True}} for own in phrases]
    theirs.append(name_query(naming(bearers.hidden), "_id"))
    only_theirs = {"bool": {"should": theirs, "must_not": name_query(naming(bearers.others), "_id")}}

    def hide(query: Any, place: LeafPlace) -> Json:
        blanked = map_leaves(query, LeafPlace(place.role), blank, keeps_strings=False)
        return {"bool": {"must": blanked, "must_not": only_theirs}}

    return map_queries(body, hide, ignores_min_score=True)


def _searched_texts(node: Any, is_searched: bool = False) -> Iterator[str]:
    """The strings inside text queries, wherever those stand. An exact `term` on an id or a slug is not one."""
    if isinstance(node, dict):
        for key, value in node.items():
            if key != "must_not":
                yield from _searched_texts(value, is_searched or str(key).startswith(_TEXT_QUERIES))
    elif isinstance(node, list):
        for value in node:
            yield from _searched_texts(value, is_searched)
    elif is_searched and isinstance(node, str):
        yield node
