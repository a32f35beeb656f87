"""The rewriter that programs hold."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from odmiana.analyzers.language import load
from odmiana.engines.server.connection import Json, connect
from odmiana.engines.server.directory import EnrichedDirectory
from odmiana.errors import InputError
from odmiana.labels import LabelSource
from odmiana.people.aliases import Aliases
from odmiana.people.known_names import KnownNames
from odmiana.plugin.parsing import IndexParser, Parser
from odmiana.plugin.rewriting import enriched
from odmiana.plugin.rewriting.expansion import Breadth, Named, expand
from odmiana.plugin.rewriting.forms import forms_of
from odmiana.plugin.rewriting.leaves import Leaf, count_clauses, is_identifier, reads
from odmiana.plugin.rewriting.lookup import Lookup
from odmiana.plugin.rewriting.people import PackParser, around, common_names, find_persons
from odmiana.plugin.rewriting.reranking import Asked, Reranker, asked_in, hits_of, score_of, unmarked
from odmiana.plugin.rewriting.tree import best_of, check_depth, map_leaves
from odmiana.plugin.rewriting.window import Window, is_rerankable, widen

MOST_CLAUSES = 1024
"""OpenSearch's default limit, and the least that Elasticsearch has."""
FUZZY_RESERVE = 0.25
"""The share of the limit that is left for the terms which fuzziness and synonyms add on the server."""
MOST_TEXTS = 16
"""Distinct texts read in one body, which bounds the work that a request can cause."""
LONGEST_TEXT = 1000


class Plan(NamedTuple):
    """A body to send, and what `Rewriter.finish` needs to make the asked-for page of its response."""

    body: Json
    is_changed: bool = False
    asked: Asked | None = None
    window: Window | None = None


class Rewriter:
    """Makes search bodies find every form of the persons in them. Threads may share one.

    `fields` keeps rewriting to queries on these fields; by default it keeps off those named like `owner` or
    `user_id`. `surname_alone` also finds texts that give only the surname,
    and with them its other bearers. `aliases` are lines such as `Szekspir = Shakespeare`, or their file.
    `labels` say what is a name and what its base form is, whatever the pack thinks.
    `index` is an enriched index's URL, or its name if `client` is the application's own synchronous client.
    """

    def __init__(
        self,
        lang: str | Path = "pl",
        *,
        fields: Iterable[str] = (),
        surname_alone: bool = False,
        aliases: str | Path | Iterable[str] = (),
        labels: LabelSource = None,
        max_clauses: int = MOST_CLAUSES,
        index: str | None = None,
        client: object | None = None,
    ) -> None:
        if client is not None and index is None:
            raise InputError("a client needs the name of an index")
        self.language = load(lang, labels=labels)
        self._fields = [fields] if isinstance(fields, str) else list(fields)
        self._surname_alone, self._budget = surname_alone, int(max_clauses * (1 - FUZZY_RESERVE))
        if isinstance(aliases, str | Path):
            self._aliases = Aliases(_lines(aliases), self.language, str(aliases))
        else:
            self._aliases = Aliases(aliases, self.language)
        self._lookup = None if index is None else Lookup(connect(index, client))
        self._reranker = Reranker(self.language)
        self._by_pack = lru_cache(maxsize=1 << 12)(self._read_by_pack)

    def rewrite(self, body: Any) -> Json:
        """A new body, from a mapping or an `elasticsearch.dsl` search. With no person in it, an equal one."""
        return self.plan(body, window=False).body

    def rerank(self, response: Any) -> Json:
        """A rewritten body's response, with the hits that only have a namesake moved down within their page."""
        response = _plain(response, "response")
        return self.finish(Plan({}, asked=asked_in(hits_of(response))), response)

    def plan(self, body: Any, *, window: bool = True, rerank: bool = True, lookup: Lookup | None = None) -> Plan:
        """Like `rewrite`, but the body asks for all that is needed to rerank across pages."""
        body = _plain(body, "search body")
        check_depth(body)
        query, lookup = body.get("query"), lookup or self._lookup
        leaves = self._leaves(query)
        in_text = self._fitted(query, leaves, None)
        by_names = self._fitted(query, leaves, lookup) if leaves and lookup and lookup.enrichments() else in_text
        if by_names != in_text and by_names != query:
            highlight = body.get("highlight")
            if isinstance(highlight, dict):  # a match on our fields marks nothing in the text
                body["highlight"] = {"highlight_query": in_text} | highlight
            return Plan(body | {"query": by_names}, True)
        if in_text == query:
            return Plan(body)
        scored = [leaf for leaf, is_nested in leaves if not is_nested and self._by_pack(leaf.terms.words)]
        if not (rerank and scored and is_rerankable(body)):
            return Plan(body | {"query": in_text}, True)
        asked = Asked(
            tuple(dict.fromkeys(leaf.terms.words for leaf in scored)),
            tuple(dict.fromkeys(name for leaf in scored for name in leaf.field_names)),
        )
        if window:
            body, widened = widen(body | {"query": in_text}, asked.fields)
            return Plan(body, True, asked, widened)
        marked = {"bool": {"must": in_text, "filter": {"match_all": {"_name": asked.mark}}}}
        return Plan(body | {"query": marked}, True, asked)

    def finish(self, plan: Plan, response: Any) -> Json:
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

    def _leaves(self, query: Any) -> list[tuple[Leaf, bool]]:
        found: list[tuple[Leaf, bool]] = []
        map_leaves(query, lambda leaf, is_nested: found.append((leaf, is_nested)))
        found = [
            (leaf, is_nested)
            for leaf, is_nested in found
            if len(leaf.terms.words) <= LONGEST_TEXT and self._chosen_fields(leaf) is not None
        ]
        texts = list(dict.fromkeys(leaf.terms.words for leaf, _ in found))[:MOST_TEXTS]
        return [(leaf, is_nested) for leaf, is_nested in found if leaf.terms.words in texts]

    def _chosen_fields(self, leaf: Leaf) -> list[str] | None:
        if not self._fields:
            # Another form of a login is somebody else's login: jan, jana.
            prose = [field for field in leaf.fields if not is_identifier(field)]
            return prose if prose or not leaf.fields else None
        named = [field for field in leaf.fields if "*" not in field and any(reads(field, own) for own in self._fields)]
        patterns = [name for name in leaf.field_names if "*" in name]
        return named + [own for own in self._fields if any(reads(name, own) for name in patterns)] or None

    def _fitted(self, query: Any, leaves: list[tuple[Leaf, bool]], lookup: Lookup | None) -> Any:
        """The broadest rewrite within the clause limit, which may be none."""
        texts = {leaf.terms.words for leaf, _ in leaves}
        for breadth in reversed(Breadth) if 0 < len(leaves) <= self._budget else ():

            def change(leaf: Leaf, is_nested: bool, breadth: Breadth = breadth) -> Json | None:
                # Our fields are in the top document, which a nested query cannot see.
                return (
                    self._replace(leaf, breadth, None if is_nested else lookup) if leaf.terms.words in texts else None
                )

            rewritten = map_leaves(query, change)
            if count_clauses(rewritten) <= self._budget:
                return rewritten
        return query

    def _replace(self, leaf: Leaf, breadth: Breadth, lookup: Lookup | None) -> Json | None:
        if (fields := self._chosen_fields(leaf)) is None:
            return None
        text, leaf = leaf.terms.words, leaf.on_fields(fields)
        named = self._by_pack(text)
        choices = expand(leaf, named, breadth, surname_alone=self._surname_alone) if named else [leaf.unnamed()]
        usable = [each for each in lookup.enrichments() if enriched.applies(leaf, each)] if lookup else []
        if lookup and usable and (known := lookup.remember((text,), lambda: self._read_by_index(text, lookup))):
            others = {"bool": {"must": best_of(choices), "must_not": [each.documents for each in usable]}}
            choices = [others, *(enriched.by_names(leaf, known, each, breadth) for each in usable)]
        elif not named:
            return None
        name = {"_name": leaf.options["_name"]} if "_name" in leaf.options else {}
        return {"dis_max": {"queries": choices} | name}

    def _read_by_pack(self, text: str) -> Named | None:
        return self._read(PackParser(self.language, self._aliases), text)

    def _read_by_index(self, text: str, lookup: Lookup) -> Named | None:
        known_names = KnownNames(EnrichedDirectory(lookup.connection, lookup.enrichments()))
        return self._read(IndexParser(self.language, known_names, self._aliases), text)

    def _read(self, parser: Parser, text: str) -> Named | None:
        persons = find_persons(parser, text)
        gaps = around(text, persons) if persons else None
        return Named(persons, tuple(forms_of(person, self.language) for person in persons), gaps) if gaps else None


def _plain(value: Any, what: str) -> Json:
    """A shallow copy of a mapping, an official client's response, or an `elasticsearch.dsl` object."""
    value = value.to_dict() if hasattr(value, "to_dict") else getattr(value, "body", value)
    if not isinstance(value, Mapping):
        raise InputError(f"a {what} must be a JSON object")
    return dict(value)


def _lines(path: str | Path) -> list[str]:
    try:
        return Path(path).read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path} is not a readable UTF-8 file") from error
