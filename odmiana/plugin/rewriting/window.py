"""Reranking that holds across pages: fetch a fixed window from zero, rerank it, and cut the page out."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from odmiana.plugin.rewriting.leaves import Json
from odmiana.plugin.rewriting.reranking import WINDOW

LONGEST_PAGE = 500
"""A longer page is an export, and fetching each hit's text for it would cost too much."""

_OWN_ORDER = ("search_after", "scroll", "pit", "collapse", "rescore", "rank", "knn", "slice", "stored_fields")
_BY_SCORE: tuple[object, ...] = ("_score", {"_score": "desc"}, {"_score": {"order": "desc"}})


def is_rerankable(body: Json) -> bool:
    """Whether the body asks for one of the first pages, in the order of the scores."""
    start, size, sort = body.get("from", 0), body.get("size", 10), body.get("sort", [])
    return (
        type(start) is type(size) is int
        and 0 <= start < WINDOW
        and 0 < size <= LONGEST_PAGE
        and all(key in _BY_SCORE for key in (sort if isinstance(sort, list) else [sort]))
        and not any(key in body for key in _OWN_ORDER)
        and "min_score" not in body  # a lowered score could fall under it
        and not body.get("explain")  # the explanation would be of another score
        and all(isinstance(body.get(key, []), list) for key in ("fields", "docvalue_fields"))
        and isinstance(body.get("script_fields", {}), dict)
    )


class Window(NamedTuple):
    """The page that a body asked for before it was widened."""

    start: int
    size: int
    own_fields: list[str] | None
    """The patterns that the request had under `fields`, if we have added to them."""

    def page(self, hits: list[Json]) -> list[Json]:
        hits = hits[self.start : self.start + self.size]
        return hits if self.own_fields is None else [_without_added(hit, self.own_fields) for hit in hits]


def widen(body: Json, fields: Sequence[str]) -> tuple[Json, Window]:
    """The body changed to fetch all the hits that are reranked, with the text of these fields."""
    start, size = body.get("from", 0), body.get("size", 10)
    body = body | {"from": 0, "size": max(WINDOW, start + size)}
    own = body.get("fields", [])
    # Asking for `fields` turns no `_source` off, so the hits keep their shape.
    if body.get("_source", True) is True:
        return body, Window(start, size, None)
    patterns = [str(field.get("field") if isinstance(field, dict) else field) for field in own]
    added = [field for field in fields if field not in patterns]
    if own and any("*" in field for field in added):  # a pattern could override the format of the request's own
        return body, Window(start, size, None)
    kept = [*patterns, *body.get("script_fields", {}), *_doc_value_fields(body)]
    return body | {"fields": [*own, *added]}, Window(start, size, kept)


def _doc_value_fields(body: Json) -> list[str]:
    return [str(field.get("field") if isinstance(field, dict) else field) for field in body.get("docvalue_fields", [])]


def _without_added(hit: Json, own: list[str]) -> Json:
    hit = dict(hit)
    kept = {
        name: values
        for name, values in hit.pop("fields", {}).items()
        # Nested values come under their parent's name.
        if any(fnmatchcase(name, pattern) or pattern.startswith(f"{name}.") for pattern in own)
    }
    return hit | {"fields": kept} if kept else hit
