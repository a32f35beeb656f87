"""The two query-string syntaxes, taken apart one level of brackets at a time.

Each part keeps the text that it was written with, so the server still interprets ranges, patterns and escapes.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

LONGEST_STRING = 4000
MOST_PARTS = 32
REMEMBERED_STRINGS = 1 << 10

Occurrence = Literal["must", "should", "must_not"]

_WORD = r"[^\W_]+(?:['’.-][^\W_]+)*\.?"
_PLAIN = re.compile(rf"({_WORD})(?:~[\d.]*)?,?")
_PHRASE = re.compile(r'"([^"\\]*)"')
_WRAPPED_WORD = re.compile(rf'\(*(?:({_WORD}(?:~[\d.]*)?,?)|"({_WORD})")\)*')
_AND, _OR, _NOT = ("AND", "&&"), ("OR", "||"), ("NOT", "!", "-")
_OPERATORS = frozenset({*_AND, *_OR, *_NOT, "+"})
_QUOTED = r'"(?:\\.|[^"\\])*"'
_LUCENE_TOKEN = re.compile(
    rf"""\s*(?:(?P<operator>(?:AND|OR|NOT|&&|\|\|)(?=[\s("])|[-+!](?=\S))
    |(?:(?P<field>[\w.@]+):\s*)?(?P<value>\(|{_QUOTED}(?:~\d+)?|[\[{{][^\]}}]*[\]}}]|/(?:\\.|[^/\\])*/
    |(?:\\.|[^\s()"\[\]{{}}:^/!\\])+))""",
    re.VERBOSE,
)
_SIMPLE_TOKEN = re.compile(
    rf'\s*(?:(?P<operator>[+|]|-(?=\S))|(?P<field>(?!))?(?P<value>\(|{_QUOTED}(?:~\d+)?|(?:\\.|[^\s()"+|\\])+))'
)
_BRACKET = re.compile(rf"\\.|{_QUOTED}|[()]")
_BOOST = re.compile(r"\^(\d{1,6}(?:\.\d{1,6})?)")


class QueryWording(NamedTuple):
    """What a query's text says."""

    words: str
    """The words among which names are looked for."""
    is_phrase: bool = False
    is_compound: bool = False
    """Whether it has operators, and so must be read by `parts_of`."""


class StringPart(NamedTuple):
    """A clause of a query string, or a run of plain words that are joined alike."""

    text: str
    occurrence: Occurrence
    field: str | None = None
    boost: float | None = None
    is_words: bool = False


class _Clause(NamedTuple):
    operators: tuple[str, ...]
    field: str | None
    value: str
    boost: float | None


@lru_cache(maxsize=REMEMBERED_STRINGS)
def _cached_parts(query: str, is_simple: bool, needs_all: bool) -> tuple[StringPart, ...]:
    clauses = _clauses(query, is_simple)
    occurrences = (_simple_occurrences if is_simple else _lucene_occurrences)(clauses, needs_all)
    parts = tuple(_joined(clauses, occurrences)) if occurrences else ()
    is_indivisible = len(parts) == 1 and parts[0].text == query
    return () if is_indivisible or len(parts) > MOST_PARTS else parts


def read_wording(query: str) -> QueryWording:
    """Plain words, one phrase, or else a compound."""
    if phrase := _PHRASE.fullmatch(query.strip()):
        return QueryWording(phrase[1], is_phrase=True)
    items = query.split()
    words = [plain[1] for item in items if item not in _OPERATORS and (plain := _PLAIN.fullmatch(item))]
    return QueryWording(" ".join(words)) if len(words) == len(items) else QueryWording(query, is_compound=True)


def parts_of(query: str, *, is_simple: bool, needs_all: bool) -> tuple[StringPart, ...]:
    """The outermost clauses. There are none if the string is malformed, too long, or cannot be divided.

    >>> parts = parts_of('"Jan" AND "Nowak" AND year:[1 TO 9] -(a b)', is_simple=False, needs_all=False)
    >>> [(part.occurrence, part.field, part.text) for part in parts]
    [('must', None, 'Jan Nowak'), ('must', 'year', '[1 TO 9]'), ('must_not', None, 'a b')]
    """
    return _cached_parts(query.strip(), is_simple, needs_all) if len(query) <= LONGEST_STRING else ()


def _clauses(query: str, is_simple: bool) -> list[_Clause]:
    clauses: list[_Clause] = []
    operators: list[str] = []
    at = 0
    while at < len(query):
        if not (token := (_SIMPLE_TOKEN if is_simple else _LUCENE_TOKEN).match(query, at)):
            return []
        at = token.end()
        if token["operator"]:
            operators.append(token["operator"])
            continue
        if token["value"] == "(" and not (at := _end_of_group(query, at)):
            return []
        value = query[token.start("value") : at]
        if not is_simple and (value in _OPERATORS or token["field"] == "_exists_"):
            if not token["field"]:
                return []
            clauses.append(_Clause(tuple(operators), None, f"_exists_:{value}", None))
        else:
            boost = None if is_simple else _BOOST.match(query, at)
            clauses.append(_Clause(tuple(operators), token["field"], value, float(boost[1]) if boost else None))
            at = boost.end() if boost else at
        operators = []
    return [] if operators else clauses


def _end_of_group(query: str, start: int) -> int:
    """The place after the bracket that closes the one before `start`, or 0 if none does."""
    depth = 1
    for found in _BRACKET.finditer(query, start):
        if not (depth := depth + (found[0] == "(") - (found[0] == ")")):
            return found.end()
    return 0


def _lucene_occurrences(clauses: list[_Clause], needs_all: bool) -> list[Occurrence]:
    """Lucene's operators have no precedence: each decides only whether its two neighbours are required."""
    found: list[Occurrence] = []
    for clause in clauses:
        is_and, is_or, is_not = (any(own in clause.operators for own in group) for group in (_AND, _OR, _NOT))
        if found and found[-1] != "must_not" and (is_and or (is_or and needs_all)):
            found[-1] = "must" if is_and else "should"
        is_required = not is_or if needs_all else is_and or "+" in clause.operators
        found.append("must_not" if is_not else "must" if is_required else "should")
    return found


def _simple_occurrences(clauses: list[_Clause], needs_all: bool) -> list[Occurrence]:
    """A mix of `+` and `|` is read from left to right, which one level of clauses cannot say. It is left alone."""
    are_required = ["+" in own.operators or (needs_all and "|" not in own.operators) for own in clauses[1:]]
    has_or = any("|" in own.operators for own in clauses)
    if has_or and any(are_required):
        return []
    joint: Occurrence = "must" if any(are_required) else "should"
    return ["must_not" if own.operators.count("-") % 2 else joint for own in clauses]


def _joined(clauses: list[_Clause], occurrences: list[Occurrence]) -> Iterator[StringPart]:
    """Neighbouring words become one part, even if each is in quotes or brackets, since they may be one name."""
    run: StringPart | None = None
    for clause, occurrence in zip(clauses, occurrences, strict=True):
        wrapped = _WRAPPED_WORD.fullmatch(clause.value)
        word = (wrapped[1] or wrapped[2]) if wrapped else None
        is_word = word is not None and word not in _OPERATORS
        text = word if word and is_word else clause.value[1:-1] if clause.value[0] == "(" else clause.value
        part = StringPart(text, occurrence, clause.field, clause.boost, is_word)
        is_alternative = any(own in clause.operators for own in (*_OR, "|"))
        if run and is_word and not is_alternative and run == part._replace(text=run.text):
            run = run._replace(text=f"{run.text} {text}")
            continue
        if run:
            yield run
        run = part
    if run:
        yield run
