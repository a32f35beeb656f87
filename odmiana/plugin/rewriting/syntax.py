"""Reads the part of the query-string syntax that can be taken apart without changing what a query means."""

import re
from typing import NamedTuple

_WORD = r"[^\W_]+(?:['’.-][^\W_]+)*\.?"
_PHRASE = r'"[^"\\]*"'
_PLAIN = re.compile(rf"\+?({_WORD})(?:~[\d.]*)?,?")
_CONDITION = re.compile(rf"[-+]?(?:[\w.]+:)?(?:{_WORD}\*?|{_PHRASE})")
_ITEM = re.compile(rf'(?:{_PHRASE}|[^\s"])+|"')
_CONJUNCTIONS = frozenset({"AND", "&&"})
_OTHER_OPERATORS = frozenset({"OR", "NOT", "TO"})


class QueryWording(NamedTuple):
    """A query's text, taken apart."""

    words: str
    """The plain words, among which names are looked for."""
    conditions: tuple[str, ...] = ()
    """Exclusions, phrases and `field:value` pairs, as they were written."""
    is_phrase: bool = False
    needs_all: bool = False


def read_wording(query: str) -> QueryWording | None:
    """None for alternatives, groups, ranges and the like, where a name's neighbours decide what it is for."""
    query = query.strip()
    if query.startswith("(") and query.endswith(")"):
        query = query[1:-1]
    if re.fullmatch(_PHRASE, query):
        return QueryWording(query[1:-1], is_phrase=True)
    words, conditions, needs_all = [], [], False
    for item in _ITEM.findall(query):
        needs_all |= item in _CONJUNCTIONS or item.startswith("+")
        if item in _OTHER_OPERATORS:
            return None
        if item in _CONJUNCTIONS:
            continue
        if plain := _PLAIN.fullmatch(item):
            words.append(plain[1])
        elif _CONDITION.fullmatch(item):
            conditions.append(item)
        else:
            return None
    return QueryWording(" ".join(words), tuple(conditions), needs_all=needs_all or bool(conditions))
