"""Patronymics. Two people with one given name and surname are told apart by their fathers' names."""

import re
from functools import lru_cache
from itertools import pairwise

from odmiana.names.alphabet import sound
from odmiana.names.name import Name

_ENDING = re.compile(r"(?<=..)[ij]*(?:[oe][vf]i(?:č|c|ch|tch)|[oei]vna|ična)$")
_CHILD_OF = frozenset({"bin", "ibn", "bint", "ben"})
_SON_OR_DAUGHTER = frozenset({"ogli", "oglu", "uli", "kizi", "gizi"})


def father_in(word: str) -> str:
    """The sound of the father's name in a word that looks like a Slavic patronymic, or else nothing.

    >>> father_in("Петрович"), father_in("Petrovna"), father_in("Petrov")
    ('petr', 'petr', '')
    """
    found = _ENDING.search(own := sound(word))
    return own[: found.start()] if found else ""


@lru_cache(maxsize=1 << 14)
def father_of(name: Name) -> str:
    """The sound of the father's name, if a name of three words or more has a patronymic."""
    words = [sound(word) for word in str(name).split()]
    if len(words) < 3:
        return ""
    arabic = [father for word, father in pairwise(words) if word in _CHILD_OF]
    turkic = [father for father, word in pairwise(words) if word in _SON_OR_DAUGHTER]
    slavic = [father for father in map(father_in, words[1:]) if father]
    # Only the first counts: a later one is a grandfather, or a surname such as Abramovich.
    return next(iter(arabic or turkic or slavic), "")
