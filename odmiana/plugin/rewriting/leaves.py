"""The kinds of text query in one form, and new queries on the same fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from odmiana.engines.server.connection import Json as Json
from odmiana.plugin.rewriting.strictness import words_to_spare
from odmiana.plugin.rewriting.syntax import QueryWording, StringPart, parts_of, read_wording

FIELDS_PER_WILDCARD = 16
"""A guess: only the server knows how many fields a pattern covers."""

_WORD = re.compile(r"\w+")
_SYNTAXES = ("query_string", "simple_query_string")
_ON_ONE_FIELD = ("match", "match_phrase", "match_phrase_prefix", "match_bool_prefix")
_ON_MANY_FIELDS = ("multi_match", "combined_fields", *_SYNTAXES)
_WITHOUT_ZERO_TERMS = ("match_bool_prefix", "combined_fields")
"""The kinds on which some server refuses `zero_terms_query`."""


@dataclass(frozen=True)
class Leaf:
    """One text query of a search body, such as a `match`."""

    kind: str
    options: Json
    """The query's options in their long form, with the text under `query`."""
    fields: tuple[str, ...]
    """The fields with their boosts. There are none if the index's default fields are searched."""
    wording: QueryWording
    gram_fields: tuple[str, ...] = ()
    """Those of the fields on which a phrase cannot match."""

    @property
    def is_query_string(self) -> bool:
        return self.kind in _SYNTAXES

    @property
    def _type(self) -> str:
        """As `multi_match` calls it."""
        return self.kind.removeprefix("match_") if self.kind in _ON_ONE_FIELD else str(self.options.get("type"))

    @property
    def is_phrase(self) -> bool:
        return self._type in ("phrase", "phrase_prefix") or self.wording.is_phrase

    @property
    def ends_in_prefix(self) -> bool:
        """Whether the last word may be half typed."""
        return self._type in ("bool_prefix", "phrase_prefix")

    @property
    def needs_all_words(self) -> bool:
        operator = self.options.get("operator") or self.options.get("default_operator")
        return str(operator).lower() == "and"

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

    def with_whole_words(self) -> "Leaf":
        """A search as you type, with its last word taken as whole."""
        if self.kind in _ON_ONE_FIELD:
            return replace(self, kind="match")
        return replace(self, options=self.options | {"type": "best_fields"})

    def divided(self) -> Json | None:
        """A query string with operators, as a `bool` of simpler strings. None if it cannot be divided."""
        if str(self.options.get("flags", "ALL")).upper() != "ALL" or self.options.get("escape"):
            return None  # its operators may be plain text
        is_simple = self.kind == "simple_query_string"
        parts = parts_of(self.options["query"], is_simple=is_simple, needs_all=self.needs_all_words)
        is_counted = str(self.options.get("minimum_should_match", 1)) != "1"
        if not parts or (is_counted and len(parts) > 1 and any(part.occurrence == "should" for part in parts)):
            return None
        clauses: Json = {}
        for part in parts:
            clauses.setdefault(part.occurrence, []).append({self.kind: self._options_of(part, len(parts) == 1)})
        if "minimum_should_match" in self.options and "should" in clauses:
            clauses["minimum_should_match"] = 1
        return {"bool": clauses | ({"boost": self.options["boost"]} if "boost" in self.options else {})}

    def _options_of(self, part: StringPart, is_whole: bool) -> Json:
        dropped = {"boost", "_name"} | (set() if is_whole else {"minimum_should_match"})
        dropped |= {"fields", "default_field"} if part.field else set()
        options = {key: value for key, value in self.options.items() if key not in dropped} | {"query": part.text}
        if part.field:
            options["fields"] = [part.field]
        if part.boost is not None:
            options["boost"] = part.boost
        if part.is_words:
            options["default_operator"] = "and" if part.occurrence == "must" else "or"
        return options

    def beside(self, added: list[Json], original: Json | None = None) -> Json:
        """The best of this query, or of `original` in its place, and the added ones. So no score falls."""
        name = {"_name": self.options["_name"]} if "_name" in self.options else {}
        return {"dis_max": {"queries": [original or self.unnamed(), *added]} | name}

    def narrowed(self) -> "Leaf":
        """The leaf with its options changed to search only `fields`."""
        if self.kind in _ON_ONE_FIELD or not self.fields:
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
            words = f'"{words}"' if self.wording.is_phrase else " ".join(quoted)
            options |= {"lenient": True}
        elif not self.is_phrase and self.kind not in _WITHOUT_ZERO_TERMS:
            options["zero_terms_query"] = "all"  # what is left may be a stop word
        return self._query(options | {"query": words})

    def if_only_stop_words(self, words: str) -> list[Json]:
        """A further alternative to `saying` for a query string, which finds nothing if all its words are dropped."""
        if self.kind not in _SYNTAXES:
            return []
        return [{"multi_match": self.all_words(words, 1.0)["multi_match"] | {"zero_terms_query": "all"}}]

    def unnamed(self) -> Json:
        """The query as it came, but for its `_name`, which moves to the query that replaces it."""
        return self._query({key: value for key, value in self.options.items() if key != "_name"})

    def _query(self, options: Json) -> Json:
        return {self.kind: {self.fields[0]: options} if self.kind in _ON_ONE_FIELD else options}

    def phrase(self, words: str, boost: float) -> Json:
        return self._plain("phrase", words, boost)

    def all_words(self, words: str, boost: float) -> Json:
        return {"multi_match": self._plain("best_fields", words, boost)["multi_match"] | {"operator": "and"}}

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
    if kind in _ON_ONE_FIELD and len(content) == 1:
        ((fields, options),) = content.items()
        options = options if isinstance(options, dict) else {"query": options}
    elif kind in _ON_MANY_FIELDS:
        options, fields = content, content.get("fields") or content.get("default_field") or []
    else:
        return None
    fields, text = [fields] if isinstance(fields, str) else fields, options.get("query")
    if not (isinstance(text, str) and isinstance(fields, list)):
        return None
    if not all(isinstance(field, str) and field.isprintable() for field in fields):
        return None
    if kind in _ON_ONE_FIELD and "*" in fields[0]:  # these queries take no patterns
        return None
    wording = read_wording(text) if kind in _SYNTAXES else QueryWording(text)
    return Leaf(kind, options, tuple(fields), wording)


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
