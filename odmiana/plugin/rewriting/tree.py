"""The walk through a search body to its text queries. It never enters a shape that it does not know."""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from odmiana.errors import InputError
from odmiana.plugin.rewriting.leaves import Json, Leaf, read_leaf

DEEPEST = 20
"""Levels of compound queries. The servers allow 20 or 30."""
DEEPEST_JSON = 100
QUERY_KEYS = ("query", "retriever", "post_filter")
"""The keys of a body under which `map_queries` looks."""


class LeafRole(Enum):
    """What a text query does for the search that it is in."""

    SEARCH = "search"
    FILTER = "filter"
    EXCLUSION = "exclusion"


class LeafPlace(NamedTuple):
    """Where in a body a query stands."""

    role: LeafRole = LeafRole.SEARCH
    is_nested: bool = False
    has_min_score: bool = False
    is_rescored: bool = False
    """Whether the application's own rule sets the scores, which reranking would overrule."""


_PARTS = {
    "bool": ("must", "should", "filter", "must_not"),
    "boosting": ("positive",),
    "constant_score": ("filter",),
    "dis_max": ("queries",),
    "function_score": ("query",),
    "nested": ("query",),
    "script_score": ("query",),
}
_RETRIEVERS = frozenset({"linear", "pinned", "rescorer", "rrf", "rule", "text_similarity_reranker"})

Replacer = Callable[[Leaf, LeafPlace], Json | None]
"""Returns a leaf's replacement, or None to keep it."""
QueryChange = Callable[[Any, LeafPlace], Any]


def map_queries(body: Json, change: QueryChange, *, ignores_min_score: bool = False) -> Json:
    """A copy of a body with each whole query changed: its own, those of `hybrid`, and those of its retrievers.

    Scores that are fused from several queries are relative, so a new hit could push an old one under `min_score`.
    Such queries are passed over, unless `ignores_min_score`.
    """
    place, changed = LeafPlace(has_min_score="min_score" in body), dict(body)

    def in_retriever(node: Any, has_min_score: bool) -> Any:
        if isinstance(node, list):
            return [in_retriever(part, has_min_score) for part in node]
        if not isinstance(node, dict):
            return node
        if "retriever" in node:  # one with a weight
            return node | {"retriever": in_retriever(node["retriever"], has_min_score)}
        kind, content = next(iter(node.items()), ("", None))
        if not isinstance(content, dict):
            return node
        has_min_score |= "min_score" in content
        if kind == "standard":
            own = LeafPlace(has_min_score=has_min_score, is_rescored=True)
            places = {"query": own, "filter": own._replace(role=LeafRole.FILTER)}
            parts = {part: change(content[part], places[part]) for part in places if part in content}
        elif kind in _RETRIEVERS and (ignores_min_score or not has_min_score):
            inner = [part for part in ("retriever", "retrievers") if part in content]
            parts = {part: in_retriever(content[part], has_min_score) for part in inner}
        else:
            return node
        return node | {kind: content | parts}

    query = body.get("query")
    hybrid = query.get("hybrid") if isinstance(query, dict) and len(query) == 1 else None
    if isinstance(hybrid, dict) and isinstance(hybrid.get("queries"), list):
        if ignores_min_score or not place.has_min_score:
            queries = [change(own, place._replace(is_rescored=True)) for own in hybrid["queries"]]
            changed["query"] = {"hybrid": hybrid | {"queries": queries}}
    elif query is not None:
        changed["query"] = change(query, place)
    if "retriever" in body:
        changed["retriever"] = in_retriever(body["retriever"], place.has_min_score)
    if "post_filter" in body:
        changed["post_filter"] = change(body["post_filter"], LeafPlace(LeafRole.FILTER))
    return changed


def map_leaves(query: Any, place: LeafPlace, replacer: Replacer, *, keeps_strings: bool = True) -> Any:
    """A copy with the leaves replaced. What is not replaced is shared with the original.

    A query string with operators is divided into leaves. If any is replaced, the string itself stays beside them,
    so that no hit depends on our reading of its syntax. Without `keeps_strings` they take its place.
    """

    def walk(query: Any, depth: int, place: LeafPlace, in_string: bool) -> Any:
        if isinstance(query, list):
            return [walk(part, depth, place, in_string) for part in query]
        if not isinstance(query, dict) or len(query) != 1 or depth > DEEPEST:
            return query
        ((kind, content),) = query.items()
        if kind in _PARTS and isinstance(content, dict):
            parts = {
                part: walk(content[part], depth + 1, inside, in_string)
                for part in _PARTS[kind]
                if part in content
                and not (in_string and part == "must_not")
                and (inside := _inside(place, kind, part, content))
            }
            return {kind: content | parts}
        if not (leaf := read_leaf(kind, content)):
            return query
        if not leaf.wording.is_compound:
            return replacer(leaf, place) or query
        if not (divided := leaf.divided()) or (changed := walk(divided, depth + 1, place, True)) == divided:
            return query
        return leaf.beside([changed]) if keeps_strings and not in_string else changed

    return walk(query, 0, place, False)


def _inside(place: LeafPlace, kind: str, part: str, content: Json) -> LeafPlace | None:
    """None where a further match, or a higher score, could cost a hit."""
    if kind == "bool":
        if part == "must_not":
            return None if place.role is LeafRole.EXCLUSION else place._replace(role=LeafRole.EXCLUSION)
        return place._replace(role=LeafRole.FILTER) if part == "filter" and place.role is LeafRole.SEARCH else place
    has_min_score = place.has_min_score or "min_score" in content
    # A script may turn a higher score into a lower one, and one more matching child may lower an average.
    may_fall = kind == "script_score" or (kind == "nested" and content.get("score_mode") not in ("max", "sum", "none"))
    if has_min_score and may_fall:
        return None
    is_rescored = place.is_rescored or kind in ("constant_score", "script_score")
    return LeafPlace(place.role, place.is_nested or kind == "nested", has_min_score, is_rescored)


def check_depth(body: Json) -> None:
    """Refuses a body that is too deep to walk by recursion."""
    level = list(body.values())
    for _ in range(DEEPEST_JSON):
        inside = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        if not (level := [child for children in inside for child in children if isinstance(child, dict | list)]):
            return
    raise InputError(f"the query is nested too deeply: the limit is {DEEPEST_JSON} levels")


def any_of(queries: list[Json]) -> Json:
    """Matches what any of the queries does, and adds up their scores."""
    return {"bool": {"should": queries, "minimum_should_match": 1}}


def best_of(queries: list[Json]) -> Json:
    """Matches what any of the queries does, with the best of their scores."""
    return {"dis_max": {"queries": queries}} if len(queries) > 1 else queries[0] if queries else {"match_none": {}}
