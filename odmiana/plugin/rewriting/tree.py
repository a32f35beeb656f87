"""The walk through a query that reaches only what scores: never a filter, an exclusion or an unknown shape."""

from collections.abc import Callable
from typing import Any

from odmiana.errors import InputError
from odmiana.plugin.rewriting.leaves import Json, Leaf, read_leaf

DEEPEST = 20
"""Levels of compound queries. The servers allow 20 or 30."""
DEEPEST_JSON = 100

_SCORING_PARTS = {
    "bool": ("must", "should"),
    "dis_max": ("queries",),
    "function_score": ("query",),
    "nested": ("query",),
}

Replacer = Callable[[Leaf, bool], Json | None]
"""Takes a leaf and whether it is inside `nested`. Returns the leaf's replacement, or None to keep it."""


def map_leaves(query: Any, replacer: Replacer, *, has_min_score: bool = False) -> Any:
    """A copy with the leaves replaced. What is not replaced is shared with the original."""

    def walk(query: Any, depth: int, is_nested: bool, has_min_score: bool) -> Any:
        if isinstance(query, list):
            return [walk(part, depth, is_nested, has_min_score) for part in query]
        if not isinstance(query, dict) or len(query) != 1 or depth > DEEPEST:
            return query
        ((kind, content),) = query.items()
        if kind not in _SCORING_PARTS or not isinstance(content, dict):
            leaf = read_leaf(kind, content)
            return (leaf and replacer(leaf, is_nested)) or query
        if has_min_score and kind == "nested" and content.get("score_mode") not in ("max", "sum", "none"):
            return query  # one more matching child could pull the parent's average under the minimum
        inside = (depth + 1, is_nested or kind == "nested", has_min_score or "min_score" in content)
        return {
            kind: content | {part: walk(content[part], *inside) for part in _SCORING_PARTS[kind] if part in content}
        }

    return walk(query, 0, False, has_min_score)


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
