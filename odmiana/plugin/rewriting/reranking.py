"""Scores that need the text: whether the surname in a hit is the person's, or somebody else's."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from odmiana.analyzers.language import Language
from odmiana.errors import InputError
from odmiana.names.compare import Policy, compare
from odmiana.names.likeness import BARE
from odmiana.names.name import Name
from odmiana.people.resolve import PLAUSIBLE
from odmiana.plugin.rewriting.forms import Forms
from odmiana.plugin.rewriting.leaves import Json
from odmiana.plugin.word import word_of
from odmiana.text import fold

WINDOW = 20
"""How many of the best hits are reranked."""
NOT_NAMED = 0.3
"""What is left of the score of a hit that has only other people, or only the common word."""
MOST_OCCURRENCES = 20
MARK = "odmiana:"
"""Begins the name of a clause that every hit matches, so that a response tells what was asked."""

_LETTERS = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_BEFORE = re.compile(rf"(?:{_LETTERS}|[^\W\d_]\.)\s\Z")
_FROM_HERE = re.compile(rf"({_LETTERS})(?:\s({_LETTERS}))?")


class Asked(NamedTuple):
    """The texts with persons that a body searched for, and the fields that it searched."""

    texts: tuple[str, ...]
    fields: tuple[str, ...]

    @property
    def mark(self) -> str:
        return MARK + msgspec.json.encode(self).decode()


class _Hit(msgspec.Struct):
    score: float | None = msgspec.field(default=None, name="_score")
    matched_queries: list[str] | dict[str, Any] = []
    fields: dict[str, Any] = {}


class _Hits(msgspec.Struct):
    hits: list[_Hit] = []


class _Response(msgspec.Struct):
    hits: _Hits = msgspec.field(default_factory=_Hits)


def hits_of(response: Json) -> list[Json]:
    """A response's hits, after checking the parts of them that reranking reads."""
    try:
        msgspec.convert(response, _Response)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"not a search response: {error}") from None
    return list(response.get("hits", {}).get("hits", ()))


def score_of(hit: Json) -> float:
    return float(hit.get("_score") or 0)


def asked_in(hits: Sequence[Json]) -> Asked | None:
    marks = (name for hit in hits[:1] for name in hit.get("matched_queries", ()) if name.startswith(MARK))
    try:
        return next((msgspec.json.decode(mark.removeprefix(MARK), type=Asked) for mark in marks), None)
    except (msgspec.DecodeError, UnicodeError):  # the application's own name, which happens to begin like ours
        return None


def unmarked(hit: Json, mark: str) -> Json:
    hit = dict(hit)
    names = hit.pop("matched_queries", [])
    # With include_named_queries_score the names are an object's keys.
    kept = [name for name in names if name != mark]
    if kept:
        hit["matched_queries"] = {name: names[name] for name in kept} if isinstance(names, dict) else kept
    return hit


class Reranker:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._likeness = lru_cache(maxsize=1 << 14)(self._compare)

    def reorder(self, hits: list[Json], persons: Sequence[Forms], fields: Sequence[str]) -> list[Json]:
        """A hit whose text is not in the response keeps its score, and those past the window their places."""
        window = []
        for hit in hits[:WINDOW]:
            text = "\n\n".join(_texts(hit, fields))
            if text and persons and hit.get("_score") is not None:
                factor = sum(self._presence(forms, text) for forms in persons) / len(persons)
                hit = hit | {"_score": round(float(hit["_score"]) * factor, 6)}
            window.append(hit)
        return sorted(window, key=score_of, reverse=True) + hits[WINDOW:]

    def _presence(self, forms: Forms, text: str) -> float:
        scores = set()
        for before, word, after in _occurrences(forms.stems, text):
            if f"{before} {word}" in forms.whole:
                return 1.0
            if word.partition("-")[0].replace("’", "'").capitalize() in forms.last_words:
                scores.add(score := self._likeness(forms.names, before, word, after))
                if score == 1:
                    break
        # Beside another bearer's full name, the surname alone is that bearer's.
        if 0.0 in scores:
            scores.discard(BARE.score)
        return max(NOT_NAMED, *scores, 0.0)

    def _compare(self, names: tuple[Name, ...], before: str, word: str, after: str) -> float:
        """0 for another person of that surname."""
        if len(names[0].words) == 1:
            return 1.0
        given = [other for other in (before, after) if other[:1].isupper() and self._is_given_name(other, names[0])]
        if not given:
            return BARE.score
        # The cache behind `parse` is sized for indexing, and would keep a proxy growing for hours.
        parses = self._language.reader.parse_typed(f"{given[0]} {word}")
        parses = tuple(parse for parse in parses if parse.odds >= PLAUSIBLE * parses[0].odds)
        found = [compare(name, parse.name, Policy.SPELLINGS, self._language) for name in names for parse in parses]
        return max((alike.score for alike in found if alike and alike is not BARE), default=0.0)

    def _is_given_name(self, word: str, wanted: Name) -> bool:
        """The person's own may be one that the lists lack."""
        is_own = any(fold(word).startswith(own[:-1]) for own in wanted.given_words if len(own) > 3)
        return is_own or fold(word) in wanted.words or word_of(word, self._language).is_given_name


def _occurrences(stems: Sequence[str], text: str) -> Iterator[tuple[str, str, str]]:
    """Each capitalised word that begins with a stem, between its neighbours."""
    for stem in (*stems, *map(str.upper, stems)):
        at = -1
        for _ in range(MOST_OCCURRENCES):
            if (at := text.find(stem, at + 1)) < 0:
                break
            if not text[at - 1 : at].isalpha() and (found := _FROM_HERE.match(text, at, at + 80)):
                before = _BEFORE.search(text, max(0, at - 20), at)
                yield before[0].strip() if before else "", found[1], found[2] or ""


def _texts(hit: Json, fields: Sequence[str]) -> Iterator[str]:
    for part in ("_source", "fields"):
        for path, text in _strings(hit.get(part), ""):
            # A sub-field such as title.analyzed has its parent's text.
            if any(field.startswith(f"{path}.") or field == path or fnmatchcase(path, field) for field in fields):
                yield text


def _strings(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            if path or key != "odmiana":
                yield from _strings(item, f"{path}.{key}" if path else key)
