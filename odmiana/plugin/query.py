"""The syntax of a query: its quotes, operators and brackets. Nothing here knows a language or an index."""

import re
from collections import deque

from msgspec import Struct

from odmiana.errors import InputError
from odmiana.text import LONGEST_QUERY, SURROGATE, folded_words, tidy

MOST_WORDS, DEEPEST = 32, 8

PERSON_ID = r"person:[\w.:~/-]+"
_TOKEN = re.compile(
    rf"""(?P<quoted>["„“«][^"„“”«»]*["”“»]~?)
    | (?<![^\s(])(?P<minus>-)(?=[^\W\d_]|["„“«(])
    | (?<![^\s()])(?P<operator>OR|AND|NOT)(?![^\s()])
    | (?<![^\s(-])(?P<person>{PERSON_ID})
    | (?P<bracket>[()])""",
    re.VERBOSE,
)


class Text(Struct, frozen=True):
    """Names and topic words, which the parser will tell apart."""

    text: str
    excludes_first: bool = False
    """Whether a minus stands before it. That excludes its first name or word, and the rest are required."""


class Quoted(Struct, frozen=True):
    """Words that must stand together as typed or, after a `~`, in any of their forms."""

    text: str
    inflects: bool = False


class Listed(Struct, frozen=True):
    """A person asked for by id, as `person:ID`."""

    id: str


class Every(Struct, frozen=True):
    """A hit has all the parts and none of the excluded ones."""

    parts: tuple["Expression", ...]
    excluded: tuple["Expression", ...] = ()


class Either(Struct, frozen=True):
    parts: tuple["Expression", ...]


Expression = Text | Quoted | Listed | Every | Either


class _Token(Struct):
    kind: str
    text: str


class _MalformedError(Exception):
    """The operators or brackets make no sense, so they were probably not meant as syntax."""


def is_too_long(query: str) -> bool:
    return len(query) > LONGEST_QUERY or len(folded_words(query).split()) > MOST_WORDS


def parse_query(query: str, *, exact: bool = False) -> Expression:
    """The query as a tree. With `exact`, each of its words is taken as if it were quoted.

    >>> parse_query('budżet -"Unia Europejska"').excluded
    (Quoted(text='Unia Europejska', inflects=False),)
    """
    if is_too_long(query):
        raise InputError(f"the query is too long: the limit is {MOST_WORDS} words and {LONGEST_QUERY} characters")
    if SURROGATE.search(query):
        raise InputError("the query is not valid Unicode: it has a lone surrogate")
    if exact:
        return Every(tuple(map(Quoted, folded_words(query).split())))
    query = tidy(query)
    tokens = _tokens(query, syntax=True)
    if any(token.kind in ("minus", "operator") for token in tokens):
        try:
            remaining = deque(tokens)
            expression = _group(remaining, 0)
            if not remaining:
                return expression
        except _MalformedError:
            pass
    return Every(tuple(map(_operand, _tokens(query, syntax=False))))


def _tokens(query: str, *, syntax: bool) -> list[_Token]:
    """Without `syntax`, operators and brackets stay in the text around them."""
    tokens, done = [], 0
    for match in _TOKEN.finditer(query):
        if syntax or match.lastgroup in ("quoted", "person"):
            tokens += [_Token("text", query[done : match.start()].strip()), _Token(str(match.lastgroup), match[0])]
            done = match.end()
    tokens.append(_Token("text", query[done:].strip()))
    return [token for token in tokens if token.kind not in ("text", "quoted") or folded_words(token.text)]


def _group(tokens: deque[_Token], depth: int) -> Expression:
    """Read up to a closing bracket. An exclusion holds for the whole group, whichever side of an OR it is on."""
    choices: list[list[Expression]] = [[]]
    excluded: list[Expression] = []
    beside: list[Expression] = []
    while tokens and tokens[0].text != ")":
        token = tokens.popleft()
        if token.kind == "operator" and token.text != "NOT":
            if not (choices[-1] and tokens):
                raise _MalformedError
            choices += [[]] * (token.text == "OR")
        elif token.kind not in ("minus", "operator"):
            choices[-1].append(_part(token, tokens, depth))
        elif not tokens:
            raise _MalformedError
        elif isinstance(part := _part(tokens.popleft(), tokens, depth), Text):
            beside.append(Text(part.text, excludes_first=True))
        else:
            excluded.append(part)
    if not all(choices):
        raise _MalformedError
    required = choices[0] if len(choices) == 1 else [Either(tuple(Every(tuple(parts)) for parts in choices))]
    return Every((*required, *beside), tuple(excluded))


def _part(token: _Token, tokens: deque[_Token], depth: int) -> Expression:
    if token.kind in ("text", "quoted", "person"):
        return _operand(token)
    if token.text != "(" or depth >= DEEPEST:
        raise _MalformedError
    inner = _group(tokens, depth + 1)
    if not tokens:
        raise _MalformedError
    tokens.popleft()
    return inner


def _operand(token: _Token) -> Expression:
    if token.kind == "quoted":
        return Quoted(token.text.removesuffix("~")[1:-1], inflects=token.text.endswith("~"))
    return Listed(token.text.removeprefix("person:")) if token.kind == "person" else Text(token.text)
