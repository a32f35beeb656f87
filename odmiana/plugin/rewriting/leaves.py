"""The five kinds of text query in one form, and new queries on the same fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from odmiana.engines.server.connection import Json as Json
from odmiana.plugin.rewriting.strictness import words_to_spare
from odmiana.plugin.rewriting.syntax import QueryWording, read_wording

FIELDS_PER_WILDCARD = 16
"""A guess: only the server knows how many fields a pattern covers."""

_WORD = re.compile(r"\w+")
_SYNTAXES = ("query_string", "simple_query_string")
_PHRASE_TYPES = ("phrase", "phrase_prefix")


@dataclass(frozen=True)
class Leaf:
    """One text query of a search body, such as a `match`."""

    kind: str
    options: Json
    """The query's options in their long form, with the text under `query`."""
    fields: tuple[str, ...]
    """The fields with their boosts. There are none if the index's default fields are searched."""
    wording: QueryWording

    @property
    def is_phrase(self) -> bool:
        return self.kind == "match_phrase" or self.options.get("type") in _PHRASE_TYPES or self.wording.is_phrase

    @property
    def ends_in_prefix(self) -> bool:
        """Whether the last word may be half typed."""
        return self.options.get("type") in ("bool_prefix", "phrase_prefix")

    @property
    def needs_all_words(self) -> bool:
        operator = self.options.get("operator") or self.options.get("default_operator")
        return str(operator).lower() == "and" or self.wording.needs_all

    @property
    def spare_words(self) -> int:
        """How many of the words a hit may lack."""
        setting = self.options.get("minimum_should_match", 1)
        return 0 if self.needs_all_words else words_to_spare(setting, count_words(self.wording.words))

    @property
    def field_names(self) -> list[str]:
        return [field_name(field) for field in self.fields] or ["*"]

    @property
    def width(self) -> int:
        """How many of the server's clauses one word takes."""
        return sum(FIELDS_PER_WILDCARD if "*" in name else 1 for name in self.field_names)

    def on_fields(self, fields: Sequence[str]) -> "Leaf":
        return replace(self, fields=tuple(fields))

    def with_options(self, **options: object) -> "Leaf":
        return replace(self, options=self.options | options)

    def narrowed(self) -> "Leaf":
        """The leaf with its options changed to search only `fields`."""
        if self.kind.startswith("match") or not self.fields:
            return self
        options = {key: value for key, value in self.options.items() if key != "default_field"}
        return replace(self, options=options | {"fields": list(self.fields)})

    def saying(self, words: str, *, spare: int | None = None) -> Json:
        """The same query about other words, of which a hit may lack `spare`. It has no boost or name of its own."""
        dropped = ("boost", "_name", "minimum_should_match")
        options = {key: value for key, value in self.options.items() if key not in dropped}
        if spare is not None and not self.needs_all_words:
            # The count is of missing words, because the analyzer may drop some of them as stop words.
            options["minimum_should_match"] = str(-spare) if spare else "100%"
        if self.kind in _SYNTAXES:
            is_fuzzy = "~" in self.options["query"]
            quoted = [f"{word}~" if is_fuzzy and word.isalpha() else f'"{word}"' for word in words.split()]
            words = f'"{words}"' if self.wording.is_phrase else " ".join([*quoted, *self.wording.conditions])
            options |= {"lenient": True} | ({"default_operator": "and"} if self.wording.needs_all else {})
        elif not self.is_phrase:
            options["zero_terms_query"] = "all"  # what is left may be a stop word
        return self._query(options | {"query": words})

    def if_only_stop_words(self, words: str) -> list[Json]:
        """A further alternative to `saying` for a query string, which finds nothing if all its words are dropped."""
        if self.kind not in _SYNTAXES or self.wording.conditions:
            return []
        options = self._plain("best_fields", words, 1.0)["multi_match"]
        return [{"multi_match": options | {"operator": "and", "zero_terms_query": "all"}}]

    def unnamed(self) -> Json:
        """The query as it came, but for its `_name`, which moves to the query that replaces it."""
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
    if kind.startswith("match") and "*" in fields[0]:  # these queries take no patterns
        return None
    wording = read_wording(text) if kind in _SYNTAXES else QueryWording(text)
    return wording and Leaf(kind, options, tuple(fields), wording)


def reads(field: str, source: str) -> bool:
    """Whether a queried field, or pattern of fields, is the source field or one of its sub-fields."""
    name = field_name(field)
    return name.startswith(f"{source}.") or fnmatchcase(source, name)


def field_name(field: str) -> str:
    """A queried field without its boost: `title` for `title^3`."""
    return field.partition("^")[0]


def count_words(text: str) -> int:
    """About as many as an analyzer makes of the text."""
    return len(_WORD.findall(text))


def count_clauses(query: Any) -> int:
    """Estimates the server's count of clauses, leaving out the terms that fuzziness and synonyms add."""
    if isinstance(query, list):
        return sum(map(count_clauses, query))
    if not isinstance(query, dict):
        return 0
    total = 0
    for kind, content in query.items():
        if kind == "multi_match" and _is_phrase_on_named_fields(content):  # nearly all that a rewrite adds
            total += len(content["fields"])
        elif leaf := read_leaf(kind, content):
            total += leaf.width * (1 if leaf.is_phrase else count_words(leaf.options["query"]))
        elif isinstance(content, dict | list):
            total += count_clauses(content) or 1
    return total


def _is_phrase_on_named_fields(options: Any) -> bool:
    fields = options.get("fields") if isinstance(options, dict) and options.get("type") == "phrase" else None
    return isinstance(fields, list) and bool(fields) and "*" not in str(fields)
