"""The searches to replay: a log's commonest, or names drawn from the index, each as a whole body."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from odmiana.analyzers.language import Language
from odmiana.engines.server.connection import Connection
from odmiana.engines.server.layout import read_layout
from odmiana.errors import InputError
from odmiana.plugin.replay.logs import LoggedSearch
from odmiana.plugin.rewriting.leaves import Json, field_name
from odmiana.plugin.rewriting.prose import is_named_as_prose
from odmiana.plugin.rewriting.tree import check_depth

PLACEHOLDER = "{{query}}"
SAMPLED_ARTICLES = 300
CHARACTERS_READ = 10_000
"""Of each field of a sampled article."""
LONGEST_SHOWN_QUERY = 200


class SiteSearch(NamedTuple):
    """A distinct search, with the words that stand for it in the report."""

    words: str
    body: Json
    times: int


class SearchForm:
    """Makes a body of typed words as the site would. With no `template`, it asks for all of them in the prose."""

    def __init__(self, connection: Connection, fields: Iterable[str], template: Json | None) -> None:
        self._connection, self._named, self._template = connection, list(fields), template
        if template is not None:
            check_depth(template)
            if _filled(template, "") == template:
                raise InputError(f"the template has no {PLACEHOLDER} in any of its values")

    @cached_property
    def fields(self) -> list[str]:
        """The fields that the user named, or else those that are named like prose."""
        mapped = read_layout(self._connection).fields
        for name in map(field_name, self._named):
            if name not in mapped and "*" not in name:
                raise InputError(f"{self._connection.location} has no field {name!r}")
        prose = [own.name for own in mapped.values() if own.is_text and own.name == own.source]
        if fields := self._named or list(filter(is_named_as_prose, prose)):
            return fields
        raise InputError(f"name the fields to search with --field; the text fields are: {', '.join(prose[:20])}")

    @cached_property
    def template(self) -> Json:
        if self._template is not None:
            return self._template
        options = {"query": PLACEHOLDER, "fields": self.fields, "type": "cross_fields", "operator": "and"}
        return {"query": {"multi_match": options}}

    def body(self, words: str) -> Json:
        return dict(_filled(self.template, words))


def _filled(value: Any, words: str) -> Any:
    if isinstance(value, dict):
        return {key: _filled(own, words) for key, own in value.items()}
    if isinstance(value, list):
        return [_filled(own, words) for own in value]
    return value.replace(PLACEHOLDER, words) if isinstance(value, str) else value


def draw_names(connection: Connection, language: Language, fields: list[str]) -> list[LoggedSearch]:
    """The full names in a random sample of articles, those that most articles have first."""
    drawn = {"function_score": {"random_score": {"seed": 1, "field": "_seq_no"}}}
    body = {"query": drawn, "size": SAMPLED_ARTICLES, "_source": False, "fields": list(map(field_name, fields))}
    hits = connection.request("POST", f"{connection.index_path}/_search", body)["hits"]["hits"]
    texts = ("\n\n".join(str(own[0])[:CHARACTERS_READ] for own in hit.get("fields", {}).values()) for hit in hits)
    names: Counter[str] = Counter()
    for mentions in language.extract_many(texts):
        names.update(sorted({own.person for own in mentions if " " in own.person and "." not in own.person}))
    return [LoggedSearch(name) for name, _ in names.most_common()]


def on_index(logged: list[LoggedSearch], index: str) -> list[LoggedSearch]:
    """Leave out a recording's searches of other indexes. One of a single index may be replayed on its copy."""
    indexes = {search.index_name for search in logged} - {""}
    if len(indexes) <= 1:
        return logged
    if kept := [search for search in logged if index in search.index_name.split(",")]:
        return kept
    raise InputError(f"the recording has no search of {index}, only of: {', '.join(sorted(indexes)[:10])}")


def commonest(logged: Iterable[LoggedSearch], form: SearchForm, limit: int) -> list[SiteSearch]:
    """Distinct searches, the most often asked first. All the pages of one search count as its first."""
    times: Counter[bytes] = Counter()
    for search in logged:
        asked = search.asked
        if isinstance(asked, dict):
            asked = {key: own for key, own in asked.items() if key not in ("from", "search_after", "pit", "slice")}
        times[msgspec.json.encode(asked)] += search.times
    distinct = ((msgspec.json.decode(data), count) for data, count in times.most_common(limit))
    return [
        SiteSearch(asked, form.body(asked), count) if isinstance(asked, str) else SiteSearch(label(asked), asked, count)
        for asked, count in distinct
    ]


def label(body: Json) -> str:
    """What was typed, as far as a body shows it.

    >>> label({"query": {"bool": {"filter": {"match": {"type": "post"}}, "must": {"match": {"text": "Jan Lis"}}}}})
    'Jan Lis'
    """
    asked = body.get("query", body)
    texts = list(_texts(asked, ("filter", "must_not"))) or list(_texts(asked, ()))
    return (" · ".join(dict.fromkeys(texts)) or msgspec.json.encode(asked).decode())[:LONGEST_SHOWN_QUERY]


def _texts(value: Any, skipped: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for own in value:
            yield from _texts(own, skipped)
    elif isinstance(value, dict):
        for key, own in value.items():
            if key == "query" and isinstance(own, str):
                yield own
            elif key not in skipped:
                if key.startswith("match") and isinstance(own, dict):
                    yield from (text for text in own.values() if isinstance(text, str))
                yield from _texts(own, skipped)
