"""The persons in a query's text, by the pack alone where no index can be asked."""

import re
from collections.abc import Iterable, Sequence
from typing import cast

from odmiana.analyzers.language import Language
from odmiana.analyzers.names import Name
from odmiana.engines.protocol import Engine, Filters
from odmiana.errors import InputError
from odmiana.packs.schema import SURNAME_M
from odmiana.plugin.aliases import Aliases
from odmiana.plugin.parsing import Parser, Word
from odmiana.plugin.register import Register
from odmiana.plugin.resolution import Resolution
from odmiana.text import tidy

WELL_KNOWN = 2e-5
"""From this share of people, a surname typed with a capital is one even if it is also a word."""
_QUOTES = re.compile('["„“”«»]')
_THINGS = frozenset({"noun:m2", "noun:m3"})


class EmptyRegister(Register):
    def __init__(self) -> None:
        super().__init__(cast(Engine, None), Filters())

    def under(self, keys: Iterable[str]) -> dict[Name, int]:
        return {}

    def documents_with(self, phrases: Iterable[str]) -> int:
        return 0


class PackParser(Parser):
    """What the index would settle is settled by the pack's lists."""

    def __init__(self, language: Language, aliases: Aliases) -> None:
        super().__init__(language, EmptyRegister(), aliases)

    def _settle(self, person: Resolution) -> None:
        """There are no rivals, and the aliases stay apart to be expanded one by one."""

    def _usual_length(self, words: list[Word]) -> int:
        if usual := super()._usual_length(words):
            return usual
        # A given name that the lists lack or think rare: Jair Bolsonaro. Two common surnames are two people.
        pair = words[:2]
        are_strange = len(pair) == 2 and all(word.may_be_a_name and not word.is_ordinary for word in pair)
        return 2 * (
            are_strange
            and not super()._usual_length(words[1:])
            and not all(self._share(word) >= WELL_KNOWN for word in pair)
            and (all(word.is_capitalised for word in pair) or any(map(self._is_listed, pair)))
        )

    def _covers(self, person: Resolution, span: list[Word]) -> bool:
        return bool(person.aliases) and all(len(alias.name.words) > 1 for alias in person.aliases) and len(span) == 2

    def _lone_name(self, word: Word) -> Resolution | None:
        if not word.may_be_a_name:
            return None
        person = self._resolver.resolve(word.text)
        if word.is_ordinary:
            base = person.parse.bases[-1]
            is_name = self._share(word) >= max(WELL_KNOWN, _frequency(self._language, base))
            is_name &= word.is_capitalised or not is_also_a_word(self._language, base)
        else:
            is_name = self._is_listed(word)
        return person if is_name or person.aliases else None

    def _is_listed(self, word: Word) -> bool:
        return word.is_surname or word.is_given_name or self._share(word) > 0

    def _share(self, word: Word) -> float:
        """Of natives or of foreigners, whichever have the surname more often."""
        analyses = self._language.declension.listed(word.lower)
        return max(
            (max(native, foreign) for _, native, foreign, _, kind, listed in analyses if listed and kind >= SURNAME_M),
            default=0.0,
        )


def is_also_a_word(language: Language, surname: str) -> bool:
    """Whether the surname, to an index that knows no capitals, is mostly a thing or a place."""
    tags = language.pack.words.get(surname) or ()
    if "common" not in tags:
        return False
    is_rarer = language.declension.commonness(surname, given=False) < _frequency(language, surname)
    return is_rarer or not _THINGS.isdisjoint(tags)


def _frequency(language: Language, word: str) -> float:
    tags = language.pack.words.get(word) or ()
    return next((10.0 ** int(tag.partition(":")[2]) for tag in tags if tag.startswith("frequency:")), 0.0)


def find_persons(parser: Parser, text: str) -> tuple[Resolution, ...]:
    try:
        return tuple(parser.understand(_QUOTES.sub(" ", text)).persons)
    except InputError:  # too long to be a search for people
        return ()


def around(text: str, persons: Sequence[Resolution]) -> list[str] | None:
    """The text before, between and after the persons. None if the parser has respelt them."""
    pieces, rest = [], tidy(text)
    for person in persons:
        words = r"[\W_]+".join(map(re.escape, person.typed.split()))
        if not (found := re.search(rf"(?<![^\W_]){words}(?![^\W_])", rest)):
            return None
        pieces.append(rest[: found.start()])
        rest = rest[found.end() :]
    return [*pieces, rest]
