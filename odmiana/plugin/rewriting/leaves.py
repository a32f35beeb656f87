"""The five kinds of text query in one form, and new queries on the same fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from odmiana.engines.server.connection import Json
from odmiana.plugin.rewriting.syntax import Terms, read_terms

FIELDS_PER_WILDCARD = 16
"""A guess: only the server knows how many fields a pattern covers."""

_WORD = re.compile(r"\w+")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_IDENTIFYING = re.compile(
    "keyword|access|allowed|shared"
    "|(?:id|uu?id|login|email|user|username|account|owner|tenant|acl|permission|role|group|viewer|recipient)s?",
    re.IGNORECASE,
)
_SYNTAXES = ("query_string", "simple_query_string")
_PHRASE_TYPES = ("phrase", "phrase_prefix")


@dataclass(frozen=True)
class Leaf:
    kind: str
    options: Json
    """In the long form, with the text under `query`."""
    fields: tuple[str, ...]
    """With their boosts. Empty for the index's default fields."""
    terms: Terms

    @property
    def is_phrase(self) -> bool:
        return self.kind == "match_phrase" or self.options.get("type") in _PHRASE_TYPES or self.terms.is_phrase

    @property
    def needs_all_words(self) -> bool:
        operator = self.options.get("operator") or self.options.get("default_operator")
        return str(operator).lower() == "and" or "minimum_should_match" in self.options or self.terms.needs_all

    @property
    def field_names(self) -> list[str]:
        return [field.partition("^")[0] for field in self.fields] or ["*"]

    @property
    def width(self) -> int:
        """How many of the server's clauses one word takes."""
        return sum(FIELDS_PER_WILDCARD if "*" in name else 1 for name in self.field_names)

    def on_fields(self, fields: Sequence[str]) -> "Leaf":
        return replace(self, fields=tuple(fields))

    def narrowed(self) -> "Leaf":
        """The leaf with only `fields` in its options too."""
        if self.kind.startswith("match") or not self.fields:
            return self
        options = {key: value for key, value in self.options.items() if key != "default_field"}
        return replace(self, options=options | {"fields": list(self.fields)})

    def saying(self, words: str) -> Json:
        """The same query about other words, with no boost or name of its own."""
        options = {key: value for key, value in self.options.items() if key not in ("boost", "_name")}
        if self.kind in _SYNTAXES:
            is_fuzzy = "~" in self.options["query"]
            quoted = [f"{word}~" if is_fuzzy and word.isalpha() else f'"{word}"' for word in words.split()]
            words = f'"{words}"' if self.terms.is_phrase else " ".join([*quoted, *self.terms.conditions])
            options |= {"lenient": True} | ({"default_operator": "and"} if self.terms.needs_all else {})
        elif not self.is_phrase:
            options["zero_terms_query"] = "all"  # what is left may be a stop word
        return self._query(options | {"query": words})

    def unnamed(self) -> Json:
        return self._query({key: value for key, value in self.options.items() if key != "_name"})

    def _query(self, options: Json) -> Json:
        return {self.kind: {self.fields[0]: options} if self.kind.startswith("match") else options}

    def phrase(self, words: str, boost: float) -> Json:
        return self._plain("phrase", words, boost)

    def any_word(self, words: Sequence[str], boost: float) -> Json:
        return self._plain("best_fields", " ".join(words), boost)

    def _plain(self, kind: str, text: str, boost: float) -> Json:
        # Lenient, because a phrase on a field with no positions would fail the whole search.
        options = {"query": text, "type": kind, "boost": boost, "lenient": True}
        options |= {"analyzer": self.options["analyzer"]} if "analyzer" in self.options else {}
        return {"multi_match": options | ({"fields": list(self.fields)} if self.fields else {})}


def read_leaf(kind: str, content: Any) -> Leaf | None:
    """None for any other query, and for one that the server will refuse in its own words."""
    if not isinstance(content, dict):
        return None
    if kind in ("match", "match_phrase") and len(content) == 1:
        ((fields, options),) = content.items()
        options = options if isinstance(options, dict) else {"query": options}
    elif kind == "multi_match" or kind in _SYNTAXES:
        options, fields = content, content.get("fields") or content.get("default_field") or []
    else:
        return None
    fields, text = [fields] if isinstance(fields, str) else fields, options.get("query")
    if not (isinstance(text, str) and isinstance(fields, list)):
        return None
    if not all(isinstance(field, str) and field.isprintable() for field in fields):
        return None
    terms = read_terms(text) if kind in _SYNTAXES else Terms(text)
    return terms and Leaf(kind, options, tuple(fields), terms)


def reads(field: str, source: str) -> bool:
    """Whether a queried field, or pattern of fields, is the source field or one of its sub-fields."""
    name = field.partition("^")[0]
    return name.startswith(f"{source}.") or fnmatchcase(source, name)


@lru_cache(maxsize=1 << 8)
def is_identifier(field: str) -> bool:
    """Whether a field, by its name, holds exact values or says who may see a document: `owner`, `userId`."""
    return any(map(_IDENTIFYING.fullmatch, _NAME_PART.findall(field)))


def count_clauses(query: Any) -> int:
    """Roughly as the server counts them, but for the terms that fuzziness and synonyms add."""
    if isinstance(query, list):
        return sum(map(count_clauses, query))
    if not isinstance(query, dict):
        return 0
    total = 0
    for kind, content in query.items():
        if kind == "multi_match" and _is_phrase_on_named_fields(content):  # nearly all that a rewrite adds
            total += len(content["fields"])
        elif leaf := read_leaf(kind, content):
            total += leaf.width * (1 if leaf.is_phrase else len(_WORD.findall(leaf.options["query"])))
        elif isinstance(content, dict | list):
            total += count_clauses(content) or 1
    return total


def _is_phrase_on_named_fields(options: Any) -> bool:
    fields = options.get("fields") if isinstance(options, dict) and options.get("type") == "phrase" else None
    return isinstance(fields, list) and bool(fields) and "*" not in str(fields)
