"""Sends one search both ways and compares the answers. Every request here is a `_search`."""

import re
from contextlib import suppress
from time import perf_counter

from odmiana.engines.server.connection import Connection, PartialError, RefusedError
from odmiana.errors import InputError
from odmiana.plugin.replay.asking import SiteSearch
from odmiana.plugin.replay.report import ReplayedSearch, ShownHit
from odmiana.plugin.rewriting.leaves import Json
from odmiana.plugin.rewriting.lookup import Lookup
from odmiana.plugin.rewriting.prose import is_named_as_prose
from odmiana.plugin.rewriting.rewriter import Rewriter

PAGE_SIZE = 10
LISTED_HITS = 1000
"""Where the server cannot count the lost hits, up to this many are listed and compared."""
EXCERPT_LENGTH = 140

_FAILURES = (RefusedError, PartialError, InputError)
_UNCOUNTABLE = ("min_score", "knn", "retriever")
_MATCHING = ("query", "post_filter", "runtime_mappings", *_UNCOUNTABLE)
_TITLE = re.compile("title|headline|heading", re.IGNORECASE)
# Characters of private use, so that no markup in an article can pass for a mark.
_OPEN, _CLOSE = "\ue000", "\ue001"


class Comparer:
    """Compares searches on one index, one request at a time."""

    def __init__(self, connection: Connection, rewriter: Rewriter, *, rerank: bool) -> None:
        self._connection, self._rewriter, self._rerank = connection, rewriter, rerank
        self._lookup = Lookup(connection)

    def compare(self, search: SiteSearch) -> ReplayedSearch:
        try:
            total = self._count(search.body)
            answer, ms_before = self._timed(search.body)
        except _FAILURES as error:
            return ReplayedSearch(search.words, search.times, "refused", cause=str(error))
        page = _first_page(answer)
        result = ReplayedSearch(search.words, search.times, "unchanged", total, total, 0, page, page, ms_before)
        try:
            self._add_rewritten(search.body, result)
        except _FAILURES as error:
            result.outcome, result.cause = "fell back", str(error)
        return result

    def _add_rewritten(self, body: Json, result: ReplayedSearch) -> None:
        started = perf_counter()
        self._lookup.read_corrections()
        plan = self._rewriter.plan(body, rerank=self._rerank, lookup=self._lookup)
        ms_planning = _ms_since(started)
        if not plan.is_changed:
            result.ms_added = ms_planning
            return
        # Each side is counted before it is timed, so that neither is timed on colder caches.
        total = self._count(plan.body)
        started = perf_counter()
        answer = self._rewriter.finish(plan, self._search(plan.body))
        result.ms_added = round(ms_planning + _ms_since(started) - result.ms_before, 1)
        result.lost = self._lost(body, plan.body) if result.hits_before else 0
        result.outcome, result.hits_after, result.after = "rewritten", total, _first_page(answer)

    def _lost(self, original: Json, rewritten: Json) -> int | None:
        if "query" in original and not any(key in original for key in _UNCOUNTABLE):
            only_before = {"bool": {"filter": original["query"], "must_not": rewritten["query"]}}
            with suppress(*_FAILURES):  # Together the two may have too many clauses.
                return self._count(original | {"query": only_before})
        listing = {"size": LISTED_HITS, "_source": False}
        before, after = ({_key(hit) for hit in self._hits(_matching(own) | listing)} for own in (original, rewritten))
        return len(before - after) if max(len(before), len(after)) < LISTED_HITS else None

    def describe(self, search: SiteSearch, result: ReplayedSearch) -> None:
        """Give the hits of both first pages their titles, and the passage that matched."""
        self._describe(result.before, search.body)
        self._describe(result.after, self._rewriter.plan(search.body, rerank=False, lookup=self._lookup).body)

    def _describe(self, hits: list[ShownHit], asked: Json) -> None:
        mapped = self._lookup.layout().fields.values()
        texts = [own.name for own in mapped if own.is_text and own.name == own.source]
        prose = list(filter(is_named_as_prose, texts)) or texts
        titles = sorted(filter(_TITLE.search, texts), key=len)[:3] or prose[:3]
        ids = {"ids": {"values": [hit.id for hit in hits]}}
        body = {"query": ids, "size": LISTED_HITS, "_source": False, "fields": titles}
        marking = {"pre_tags": [_OPEN], "post_tags": [_CLOSE], "fragment_size": EXCERPT_LENGTH, "order": "score"}
        marking |= {"number_of_fragments": 1, "require_field_match": False, "fields": {name: {} for name in prose}}
        try:
            found = self._hits(body | {"highlight": marking | {"highlight_query": asked.get("query", ids)}})
        except _FAILURES:  # A server refuses to highlight very long texts.
            found = self._hits(body)
        by_key = {_key(own): own for own in found}
        for hit in hits:
            own = by_key.get((hit.index, hit.id), {})
            title = next((values[0] for name in titles if (values := own.get("fields", {}).get(name))), "")
            passages = [pieces[0] for pieces in own.get("highlight", {}).values()]
            passage = max(passages, key=lambda text: (text.count(_OPEN), len(text)), default="")
            hit.title = str(title)[:EXCERPT_LENGTH]
            hit.excerpt = re.split(f"[{_OPEN}{_CLOSE}]", passage[: 3 * EXCERPT_LENGTH]) if passage else []

    def _count(self, body: Json) -> int:
        total = self._search(_matching(body) | {"size": 0, "track_total_hits": True})["hits"]["total"]
        return int(total["value"])

    def _timed(self, body: Json) -> tuple[Json, float]:
        started = perf_counter()
        return self._search(body), _ms_since(started)

    def _hits(self, body: Json) -> list[Json]:
        return list(self._search(body)["hits"]["hits"])

    def _search(self, body: Json) -> Json:
        return self._connection.request("POST", f"{self._connection.index_path}/_search?request_cache=false", body)


def _matching(body: Json) -> Json:
    """The parts of a body that decide which documents are hits."""
    return {key: body[key] for key in _MATCHING if key in body}


def _key(hit: Json) -> tuple[str, str]:
    return hit.get("_index", ""), hit.get("_id", "")


def _first_page(answer: Json) -> list[ShownHit]:
    return [ShownHit(hit.get("_id", ""), hit.get("_index", "")) for hit in answer["hits"]["hits"][:PAGE_SIZE]]


def _ms_since(started: float) -> float:
    return round(1000 * (perf_counter() - started), 1)
