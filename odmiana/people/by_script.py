"""Which of an index's languages may read a text. If none has its script, the first one must do."""

from collections.abc import Sequence
from typing import TypeVar

from odmiana.names.lexicon import Lexicon
from odmiana.names.name import Name
from odmiana.text import is_cyrillic

_Reader = TypeVar("_Reader", bound=Lexicon)


def for_typed(text: str, languages: Sequence[_Reader]) -> list[_Reader]:
    """The languages in which a user may have typed the text. One with two scripts fits either."""
    return [language for language in languages if language.writes(text)] or list(languages[:1])


def for_indexed(name: Name, languages: Sequence[_Reader]) -> list[_Reader]:
    """The languages whose main script is that of a name in the index."""
    cyrillic = is_cyrillic(str(name))
    return [language for language in languages if language.is_cyrillic == cyrillic] or list(languages[:1])
