"""The rewriter that programs hold."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from odmiana.analyzers.language import load
from odmiana.engines.server.enriched import Enrichment
from odmiana.errors import InputError
from odmiana.indexer.readers import read_lines
from odmiana.labels import LabelSource
from odmiana.people.aliases import Aliases
from odmiana.people.found import Resolution
from odmiana.plugin.index_parsing import IndexParser
from odmiana.plugin.query import is_too_long
from odmiana.plugin.rewriting import by_id, enriched
from odmiana.plugin.rewriting.expansion import Breadth, Named, can_gain, expand, has_optional_topic
from odmiana.plugin.rewriting.forgetting import without_forgotten
from odmiana.plugin.rewriting.forms import forms_of
from odmiana.plugin.rewriting.grams import gram_fields
from odmiana.plugin.rewriting.leaves import Json, Leaf, count_clauses
from odmiana.plugin.rewriting.lookup import Lookup
from odmiana.plugin.rewriting.other_names import without_other_names
from odmiana.plugin.rewriting.people import PackParser, around, common_names, find_persons, without_titles
from odmiana.plugin.rewriting.prose import ProseFields
from odmiana.plugin.rewriting.reasons import LeftAlone
from odmiana.plugin.rewriting.reranking import Asked, Reranker, asked_in, hits_of, score_of, unmarked
from odmiana.plugin.rewriting.tree import QUERY_KEYS, LeafPlace, LeafRole, check_depth, map_leaves, map_queries
from odmiana.plugin.rewriting.window import Window, is_rerankable, widen

MOST_CLAUSES = 1024
"""OpenSearch's default limit, and the least that Elasticsearch has."""
FUZZY_RESERVE = 0.25
"""The share of the limit that is left for the terms which fuzziness and synonyms add on the server."""
MOST_TEXTS = 16
"""Distinct texts read in one body, which bounds the work that a request can cause."""
LONGEST_TEXT = 1000
REMEMBERED_TEXTS = 1 << 12


class RewritePlan(NamedTuple):
    """A body to send, and what `Rewriter.finish` needs to make the asked-for page of its response."""

    body: Json
    is_changed: bool = False
    asked: Asked | None = None
    window: Window | None = None
    reason: LeftAlone | None = None
    """Why the body is unchanged, if it is."""


class _Target(NamedTuple):
    """A leaf that names a person and searches prose."""

    on_prose: Leaf
    """The leaf with its prose fields only."""
    by_pack: Named | None
    by_index: Named | None
    enrichments: list[Enrichment]
    place: LeafPlace
    by_ids: by_id.AskedById | None = None


class Rewriter:
    """Makes search bodies find every form of the persons in them. Threads may share one.

    A rewritten body keeps every hit of the original, unless `drop_namesakes` is set: an enriched index then leaves
    out the documents that have a full name's words only apart, as parts of other people's names.
    `fields` names the fields to rewrite; by default they are those known to hold prose, such as `title` or `body`.
    `surname_alone` also finds texts that give only the surname, and with them its other bearers.
    `filters` rewrites filters too. `exclusions` rewrites `must_not`, which then hides every form, and so loses hits.
    `aliases` are lines such as `Szekspir = Shakespeare`, or their file.
    `labels` say what is a name and what its base form is, whatever the pack thinks.
    `index` is the index's URL, or its name if `client` is the application's own synchronous client. With it the
    rewriter learns which fields hold prose, and uses the name fields if the index is enriched.
    """

    def __init__(
        self,
        lang: str | Path = "pl",
        *,
        fields: Iterable[str] = (),
        surname_alone: bool = False,
        drop_namesakes: bool = False,
        filters: bool = False,
        exclusions: bool = False,
        aliases: str | Path | Iterable[str] = (),
        labels: LabelSource = None,
        max_clauses: int = MOST_CLAUSES,
        index: str | None = None,
        client: object | None = None,
    ) -> None:
        if client is not None and index is None:
            raise InputError("a client needs the name of an index")
        self.language = load(lang, labels=labels)
        self._prose = ProseFields(self.language, [fields] if isinstance(fields, str) else fields)
        self._drop_namesakes = drop_namesakes
        self._is_chosen = {LeafRole.SEARCH: True, LeafRole.FILTER: filters, LeafRole.EXCLUSION: exclusions}
        self._surname_alone, self._budget = surname_alone, int(max_clauses * (1 - FUZZY_RESERVE))
        if isinstance(aliases, str | Path):
            self._aliases = Aliases(read_lines(aliases), self.language, str(aliases))
        else:
            self._aliases = Aliases(aliases, self.language)
        self._lookup = None if index is None else Lookup.of(index, client)
        self._reranker = Reranker(self.language)
        self._by_pack = lru_cache(maxsize=REMEMBERED_TEXTS)(self._read_by_pack)

    def rewrite(self, body: Any) -> Json:
        """A new body, from a mapping or an `elasticsearch.dsl` search. A body with no person comes back equal."""
        return self.plan(body, window=False).body

    def rerank(self, response: Any) -> Json:
        """A rewritten body's response, with the hits that only have a namesake moved down within their page."""
        response = _plain(response, "response")
        return self.finish(RewritePlan({}, asked=asked_in(hits_of(response))), response)

    def plan(self, body: Any, *, window: bool = True, rerank: bool = True, lookup: Lookup | None = None) -> RewritePlan:
        """Like `rewrite`, but the body asks for all that is needed to rerank across pages."""
        body = _plain(body, "search body")
        check_depth(body)
        if lookup is None and (lookup := self._lookup):
            lookup.read_corrections()
        allowed = without_forgotten(body, lookup, lookup.decisions, self.language) if lookup else body
        targets, reason = self._targets(allowed, lookup)
        rewritten = self._fitted(allowed, targets)
        if lookup and allowed is body:  # The forms of a misspelt name may be a forgotten one's.
            rewritten = without_forgotten(rewritten, lookup, lookup.decisions, self.language)
        if rewritten is body:
            return RewritePlan(body, reason=LeftAlone.TOO_LARGE if targets else reason)
        body = rewritten
        searching = [own for own in targets.values() if own.place.role is LeafRole.SEARCH]
        scored = [own.on_prose for own in searching if not own.place.is_nested]
        if not (rerank and scored and is_rerankable(body) and all(map(_may_be_reranked, searching))):
            return RewritePlan(body, True)
        asked = Asked(
            tuple(dict.fromkeys(leaf.wording.words for leaf in scored)),
            tuple(dict.fromkeys(name for leaf in scored for name in leaf.field_names)),
        )
        if window:
            body, widened = widen(body, asked.fields)
            return RewritePlan(body, True, asked, widened)
        marked = {"bool": {"must": body["query"], "filter": {"match_all": {"_name": asked.mark}}}}
        return RewritePlan(body | {"query": marked}, True, asked)

    def finish(self, plan: RewritePlan, response: Any) -> Json:
        """The response to a plan's body as the original would have had it, but reranked."""
        answer = _plain(response, "response")
        if plan.asked is None or not (hits := hits_of(answer)):
            return answer
        persons = [forms for text in plan.asked.texts if (named := self._by_pack(text)) for forms in named.forms]
        hits = self._reranker.reorder(hits, list(dict.fromkeys(persons)), plan.asked.fields)
        top = {"max_score": max(map(score_of, hits))} if answer["hits"].get("max_score") else {}
        mark = plan.asked.mark
        hits = plan.window.page(hits) if plan.window else [unmarked(hit, mark) for hit in hits]
        return answer | {"hits": answer["hits"] | top | {"hits": hits}}

    def warm_up(self) -> None:
        """Read the commonest names ahead, in about two seconds. A new name then takes a third less time."""
        for name in common_names(self.language):
            self._read_by_pack(name)

    def _targets(self, body: Json, lookup: Lookup | None) -> tuple[dict[str, _Target], LeftAlone]:
        """The leaves to rewrite, under their `_key`, and the reason to give if there are none."""
        leaves: list[tuple[Leaf, LeafPlace]] = []
        map_queries(body, lambda query, place: map_leaves(query, place, lambda *found: leaves.append(found)))
        if not leaves or len(leaves) > self._budget:
            return {}, LeftAlone.TOO_LARGE if leaves else LeftAlone.NO_TEXT_QUERY
        # A filter that repeats the searched words is a part of the search.
        searched = {leaf.wording.words for leaf, place in leaves if place.role is LeafRole.SEARCH}
        leaves = [
            (leaf, place)
            for leaf, place in leaves
            if self._is_chosen[place.role] or (place.role is LeafRole.FILTER and leaf.wording.words in searched)
        ]
        texts = dict.fromkeys(leaf.wording.words for leaf, _ in leaves)
        read = [text for text in texts if len(text) <= LONGEST_TEXT and not is_too_long(text)][:MOST_TEXTS]
        targets, reasons = {}, [LeftAlone.ONLY_FILTERS]
        for leaf, place in leaves:
            found = self._target(leaf, place, lookup) if leaf.wording.words in read else LeftAlone.TOO_LARGE
            if isinstance(found, LeftAlone):
                reasons.append(found)
            else:
                targets[_key(leaf, place)] = found
        return targets, max(reasons, key=list(LeftAlone).index)

    def _target(self, leaf: Leaf, place: LeafPlace, lookup: Lookup | None) -> _Target | LeftAlone:
        text = leaf.wording.words
        by_pack, by_index = self._by_pack(text), None
        if by_pack and lookup and any(lookup.decisions.hides(own.name, self.language) for own in by_pack.persons):
            by_pack = None
        # A nested query cannot see our fields, and an exclusion must not hide a hit on a guess.
        goes_by_text = place.is_nested or place.role is LeafRole.EXCLUSION
        enrichments = lookup.layout().enrichments if lookup and not goes_by_text else ()
        if not (by_pack or enrichments):
            return LeftAlone.NO_PERSON
        if not (fields := self._prose.of(leaf, lookup)):
            return LeftAlone.NO_PROSE_FIELD if by_pack else LeftAlone.NO_PERSON
        on_prose = replace(leaf, fields=tuple(fields), gram_fields=gram_fields(fields, lookup) if lookup else ())
        if (usable := enriched.usable(on_prose, enrichments)) and lookup:
            if by_id.has_ids(leaf):
                aliases = self._aliases.corrected(lookup.decisions)
                look_up = partial(by_id.look_up, text=text, language=self.language, aliases=aliases)
                if asked := lookup.ask(("ids", text), look_up, None):
                    return _Target(on_prose, None, None, usable, place, asked)
            by_index = lookup.remember(("persons", text), lambda: self._read_by_index(text, lookup))
        if by_index or (by_pack and can_gain(leaf, by_pack, surname_alone=self._surname_alone)):
            return _Target(on_prose, by_pack, by_index, usable, place)
        return LeftAlone.NO_OTHER_FORM if by_pack else LeftAlone.NO_PERSON

    def _fitted(self, body: Json, targets: dict[str, _Target]) -> Json:
        """The broadest rewrite within the clause limit, which may be the body itself."""
        for breadth in reversed(Breadth) if targets else ():

            def replacer(leaf: Leaf, place: LeafPlace, breadth: Breadth = breadth) -> Json | None:
                target = targets.get(_key(leaf, place))
                return self._replacement(leaf, target, breadth) if target else None

            rewritten = map_queries(body, partial(map_leaves, replacer=replacer))
            if count_clauses([rewritten.get(key) for key in QUERY_KEYS]) <= self._budget:
                return rewritten
        return body

    def _replacement(self, leaf: Leaf, target: _Target, breadth: Breadth) -> Json:
        """The best of the original and our additions, so that no hit is lost and no score falls."""
        on_prose, by_pack, by_index, enrichments, place, by_ids = target
        original, added = leaf.unnamed(), []
        if by_ids:
            added.append(by_id.by_ids(on_prose, by_ids))
            if self._drop_namesakes:
                original = {"match_none": {}}
        elif by_index:
            added.append(enriched.by_names(on_prose, by_index, enrichments, breadth))
            if self._drop_namesakes:
                original = enriched.without_namesakes(leaf, by_index, enrichments)
            if by_pack and not by_index.covers(by_pack):
                added.append(expand(on_prose, by_pack, breadth, surname_alone=False))
            if by_pack and self._surname_alone:  # the name fields know whose a surname is, where a document has them
                widest = expand(on_prose, by_pack, breadth, surname_alone=True)
                added.append(enriched.where_not_enriched(widest, enrichments))
        elif by_pack:
            surname_alone = self._surname_alone and place.role is not LeafRole.EXCLUSION
            added.append(expand(on_prose, by_pack, breadth, surname_alone=surname_alone))
        return leaf.beside(added, original)

    def _read_by_pack(self, text: str) -> Named | None:
        return self._named(find_persons(PackParser(self.language, self._aliases), text), text)

    def _read_by_index(self, text: str, lookup: Lookup) -> Named | None:
        decisions = lookup.decisions
        parser = IndexParser(self.language, lookup.known_names(), self._aliases.corrected(decisions))
        persons = tuple(own for own in find_persons(parser, text) if not decisions.hides(own.name, self.language))
        return self._named(persons, text)

    def _named(self, persons: tuple[Resolution, ...], text: str) -> Named | None:
        gaps = around(text, persons) if persons else None
        if gaps and len(meant := without_other_names(persons, gaps, self.language)) < len(persons):
            return self._named(meant, text)
        if not gaps:
            return None
        forms = tuple(forms_of(person, self.language) for person in persons)
        return Named(persons, forms, without_titles(gaps, self.language))


def _may_be_reranked(target: _Target) -> bool:
    """The name fields already put the person first, and reranking by the name would swamp an optional topic."""
    if target.by_index or target.by_ids or target.place.is_rescored or not target.by_pack:
        return False
    return not has_optional_topic(target.on_prose, target.by_pack)


def _key(leaf: Leaf, place: LeafPlace) -> str:
    """Equal for equal leaves, which cannot be hashed themselves."""
    return repr((leaf.kind, leaf.fields, leaf.options, place))


def _plain(value: Any, what: str) -> Json:
    """A shallow copy of a mapping, an official client's response, or an `elasticsearch.dsl` object."""
    value = value.to_dict() if hasattr(value, "to_dict") else getattr(value, "body", value)
    if not isinstance(value, Mapping):
        raise InputError(f"a {what} must be a JSON object")
    return dict(value)
