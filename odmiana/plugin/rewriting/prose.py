"""Which fields hold prose, and so may be searched for other forms of a name.

In any other field another form may be another value: the login `jana` is not a case of the login `jan`. A mapping
cannot tell the two kinds apart, since a server maps every new string as text. So a field is left alone unless there
is evidence for it: the user's word, a name that only prose goes by, or sentences among its values.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from odmiana.analyzers.language import Language
from odmiana.plugin.rewriting.leaves import Leaf, field_name, reads
from odmiana.plugin.rewriting.lookup import Lookup

USUAL_FIELDS = ("title", "text", "body", "content", "description", "summary")
"""What a pattern such as `*` is taken to cover when the mapping is unknown."""
SENTENCE_SHARE = 0.5
"""The share of a field's sampled values that must read as sentences."""
LEAST_COMMON_WORDS = 2
"""How many dictionary words in lower case make a value a sentence."""
WORDS_READ = 50
MOST_SAMPLED_FIELDS = 64

_PROSE_WORDS = frozenset(
    {*USUAL_FIELDS, "abstract", "caption", "comment", "comments", "contents", "excerpt", "fulltext", "heading"}
    | {"headline", "intro", "snippet", "subtitle", "teaser"}
)
_QUALIFIERS = frozenset(
    {"all", "article", "attachment", "field", "full", "long", "main", "news", "page", "plain", "post", "search"}
    | {"short", "analyzed", "folded", "stemmed", "cs", "en", "hr", "pl", "ru", "sk", "sl", "sr", "uk", "bg"}
)
_FIELD_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W_a-z]+(?![a-z])")


@lru_cache(maxsize=1 << 8)
def is_named_as_prose(field: str) -> bool:
    """Whether a field's name says that it holds prose. One unknown word in the name is enough to doubt it.

    >>> [is_named_as_prose(name) for name in ("post_title", "body.stemmed", "content_owner", "created_by.text")]
    [True, True, False, False]
    """
    words = {word.lower() for word in _FIELD_WORD.findall(field)} - _QUALIFIERS
    return bool(words) and words <= _PROSE_WORDS


class ProseFields:
    """Chooses among a query's fields. If the user has named some, only those are chosen."""

    def __init__(self, language: Language, named: Iterable[str]) -> None:
        self._language, self._named = language, tuple(named)

    def of(self, leaf: Leaf, lookup: Lookup | None) -> list[str]:
        """The leaf's prose fields, with their boosts and with patterns spelt out."""
        layout = lookup.layout() if lookup else None
        mapped = layout.fields if layout else {}
        enriched = [name for each in layout.enrichments for name in each.fields] if layout else []
        asked = leaf.fields or (lookup.default_fields() if lookup and mapped else ["*"])
        chosen, doubtful = [], []
        for field in _spelt_out(asked, list(mapped or self._named or USUAL_FIELDS)):
            name = field_name(field)
            known = mapped.get(name)
            if known and not known.is_text and name not in self._named:
                continue
            if self._named:
                # Without a mapping, only its name tells that a sub-field is no keyword.
                is_exact = not known and name.endswith((".keyword", ".raw")) and name not in self._named
                chosen += [field] if not is_exact and any(reads(name, own) for own in self._named) else []
            elif is_named_as_prose(known.source if known else name) or (known and known.source in enriched):
                chosen.append(field)
            elif known:
                doubtful.append(field)
        if lookup and doubtful:
            names = tuple(map(field_name, doubtful[:MOST_SAMPLED_FIELDS]))
            with_sentences = lookup.judge_values(names, self._are_sentences)
            chosen += [field for field in doubtful if field_name(field) in with_sentences]
        return chosen

    def _are_sentences(self, values: list[str]) -> bool:
        values = [value for value in values if value.strip()]
        return bool(values) and sum(map(self._is_sentence, values)) >= SENTENCE_SHARE * len(values)

    def _is_sentence(self, value: str) -> bool:
        """A list of logins has no capitals, and a list of people has no common words in lower case."""
        words = value.split(maxsplit=WORDS_READ)[:WORDS_READ]
        common = sum(word.islower() and self._language.facts(word.rstrip(".!?")).is_common for word in words)
        return common >= LEAST_COMMON_WORDS and not value.islower()


def _spelt_out(fields: Sequence[str], existing: Sequence[str]) -> list[str]:
    found = []
    for field in fields:
        pattern, caret, boost = field.partition("^")
        names = [name for name in existing if fnmatchcase(name, pattern)] if "*" in pattern else [pattern]
        found += [name + caret + boost for name in names]
    return list(dict.fromkeys(found))
