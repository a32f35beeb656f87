"""The walk through a query that reaches only what scores: never a filter, an exclusion or an unknown shape."""

from collections.abc import Callable
from typing import Any

from odmiana.engines.server.connection import Json
from odmiana.errors import InputError
from odmiana.plugin.rewriting.leaves import Leaf, read_leaf

DEEPEST = 20
"""Levels of compound queries. The servers allow 20 or 30."""
DEEPEST_JSON = 100

_SCORING_PARTS = {
    "bool": ("must", "should"),
    "dis_max": ("queries",),
    "function_score": ("query",),
    "nested": ("query",),
}

Change = Callable[[Leaf, bool], Json | None]
"""From a leaf, and whether it is inside `nested`, to its replacement."""


def map_leaves(query: Any, change: Change, depth: int = 0, is_nested: bool = False) -> Any:
    """A copy with the leaves replaced. What is not replaced is shared with the original."""
    if isinstance(query, list):
        return [map_leaves(part, change, depth, is_nested) for part in query]
    if not isinstance(query, dict) or len(query) != 1 or depth > DEEPEST:
        return query
    ((kind, content),) = query.items()
    if kind in _SCORING_PARTS and isinstance(content, dict):
        parts = {
            part: map_leaves(content[part], change, depth + 1, is_nested or kind == "nested")
            for part in _SCORING_PARTS[kind]
            if part in content
        }
        return {kind: content | parts}
    leaf = read_leaf(kind, content)
    return (leaf and change(leaf, is_nested)) or query


def check_depth(body: Json) -> None:
    level = list(body.values())
    for _ in range(DEEPEST_JSON):
        inside = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        if not (level := [child for children in inside for child in children if isinstance(child, dict | list)]):
            return
    raise InputError(f"the query is nested too deeply: the limit is {DEEPEST_JSON} levels")


def best_of(queries: list[Json]) -> Json:
    return {"dis_max": {"queries": queries}} if len(queries) > 1 else queries[0] if queries else {"match_none": {}}
