"""One alphabet for names in any script, and the keys under which their spellings meet."""

import re
from functools import lru_cache
from itertools import combinations, product

from odmiana.packs.customs import CUSTOMS
from odmiana.text import fold

MOST_SOUNDS, MOST_PAIRED_SOUNDS = 20, 8
"""These bound a long word's other skeletons: how many of its sounds are read, and how many are varied in pairs."""

_SPELLING = re.compile("|".join(CUSTOMS.sounds))
_FOLDABLE = re.compile("[^a-zšžč]+")
_DOUBLED = re.compile(r"(.)(?=\1)")

_CONSONANTS = {"ch": "", "š": "s", "ž": "z", "č": "k", "c": "k"} | dict.fromkeys("aeioujh", "")
_CONSONANT = re.compile("|".join(_CONSONANTS))

# For each sound, the consonants that another language may write in its place. A hyphen stands for none.
_ELSEWHERE = {
    "dž": "- g d k", "ch": "k s", "th": "s", "ts": "k z s", "tz": "k", "gh": "-", "rz": "z r", "rž": "z r",
    "ks": "s", "ou": "v", "au": "v", "ž": "- g rz", "š": "- k", "č": "- s ts", "c": "s z ts tz dz", "h": "g k",
    "g": "- dz z", "j": "dz z", "k": "-", "s": "z k", "z": "s k", "v": "- f", "f": "v", "u": "v", "l": "v -",
}  # fmt: skip
_SILENT = ("r", "t", "d", "s")
_SOUND = re.compile("|".join(_ELSEWHERE) + "|.")


@lru_cache(maxsize=1 << 14)
def sound(word: str) -> str:
    """A word in Latin letters and š, ž, č, with the choices that only a transcriber makes taken out.

    >>> sound("Gorbaczow"), sound("Горбачов")
    ('gorbačov', 'gorbačov')
    """
    letters = _SPELLING.sub(lambda match: CUSTOMS.sounds[match[0]], word.lower())
    return _DOUBLED.sub("", _FOLDABLE.sub(lambda match: fold(match[0]), letters))


@lru_cache(maxsize=1 << 14)
def skeleton(word: str) -> str:
    """A folded word's consonants, on which its spellings agree: Schroeder, Schröder and Шрёдер."""
    return _consonants(sound(word)) or sound(word) or word


def _consonants(sounds: str) -> str:
    return _DOUBLED.sub("", _CONSONANT.sub(lambda match: _CONSONANTS[match[0]], sounds))


@lru_cache(maxsize=1 << 8)
def skeletons_elsewhere(word: str) -> tuple[str, ...]:
    """The skeletons that other languages may give the word, with up to two sounds spelt otherwise."""
    sounds = _SOUND.findall(sound(word))[:MOST_SOUNDS]
    plain = list(map(_consonants, sounds))
    open_places = [at for at, own in enumerate(sounds) if own in _ELSEWHERE]
    found = {"".join(plain)}
    for places in (*combinations(open_places, 1), *combinations(open_places[:MOST_PAIRED_SOUNDS], 2)):
        for choices in product(*(_ELSEWHERE[sounds[at]].replace("-", "").split(" ") for at in places)):
            changed = dict(zip(places, choices, strict=True))
            found.add("".join(changed.get(at, own) for at, own in enumerate(plain)))
    found |= _silent_endings(sounds, plain)
    for added in map(_consonants, CUSTOMS.endings_abroad.added_for_women):
        found |= {key.removesuffix(added) if key.endswith(added) else key + added for key in found}
    return tuple(sorted({_DOUBLED.sub("", key) for key in found} - {""}))


def _silent_endings(sounds: list[str], plain: list[str]) -> set[str]:
    """French writes last consonants that Cyrillic leaves out: Fournier is Фурнье, and Renault is Рено."""
    if not sounds:
        return set()
    key = "".join(plain)
    if sounds[-1] in ("e", "o", "a", "i", "u"):
        return {key + letter for letter in _SILENT}
    return {key[:-1], key.removesuffix("lt")} if key.endswith(_SILENT) else set()
