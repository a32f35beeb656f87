"""The shape of a written name: its words, initials, particles and suffixes, and the roles they may play."""

import re
from functools import lru_cache
from typing import Literal

from odmiana.packs.schema import Conventions

Shape = Literal["word", "initial", "particle", "suffix"]
RoleLayout = tuple[tuple[bool, ...], float]
"""For each piece, whether it belongs to the surname; and how usual such a name is."""

_PIECE = re.compile(r"([^\W_]+(?:'[^\W_]+)*'?)")
ROMAN_NUMERAL = re.compile(r"X{0,3}(?:IX|IV|V?I{0,3})")

# By the numbers of given names and surnames, in the usual order.
_USUAL = {(0, 1): 0.75, (1, 0): 0.25, (1, 1): 0.95, (2, 0): 0.01, (0, 2): 0.015, (2, 1): 0.65, (1, 2): 0.3}
_UNUSUAL = 0.01
_LONG = 0.3
_INVERTED = {False: 0.01, True: 0.1}
"""How usual it is to put the surname at the other end, without and with a middle name."""


def cut(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A name's pieces, and the gaps before, between and after them."""
    parts = tuple(_PIECE.split(name))
    return parts[1::2], parts[::2]


def shapes(pieces: tuple[str, ...], gaps: tuple[str, ...], conventions: Conventions) -> tuple[Shape, ...]:
    """Say of each piece of a name whether it is a word, an initial, a particle or a suffix."""
    found: list[Shape] = []
    last, in_tail = len(pieces) - 1, False
    for at, piece in enumerate(pieces):
        lower, dotted = piece.lower(), gaps[at + 1].startswith(".")
        in_tail = in_tail or (0 < at < last and piece in conventions.origins and not dotted)
        is_suffix = at > 0 and (
            lower in conventions.suffixes
            or lower in conventions.patronymic_markers
            or lower in conventions.generations
            or piece.isdigit()
            or _is_numeral(piece, dotted, gaps[at])
        )
        if in_tail or is_suffix:
            found.append("suffix")
        elif len(piece) == 1 or (len(piece) == 2 and last and (dotted or not lower.strip(conventions.consonants))):
            found.append("initial")
        elif lower in conventions.particles and at < last:
            # At the start, only its letter case or a hyphen tells "al Gore" from "Al Gore".
            is_particle = at > 0 or gaps[1] == "-" or piece.islower() != pieces[-1].islower()
            found.append("particle" if is_particle else "word")
        else:
            found.append("word")
    return tuple(found)


def _is_numeral(piece: str, dotted: bool, gap: str) -> bool:
    # Xi and Vi are names; I. and V. are initials.
    if gap == "-" or not (piece.isupper() or piece.islower()) or (dotted and len(piece) == 1):
        return False
    return bool(ROMAN_NUMERAL.fullmatch(piece.upper()))


@lru_cache(maxsize=1 << 12)
def layouts(shapes: tuple[Shape, ...], hyphens: tuple[bool, ...], is_surname_first: bool = False) -> list[RoleLayout]:
    """Each way to split the pieces into given names and surname. `hyphens` says which follow a hyphen."""
    groups, count = [], 0
    for at, shape in enumerate(shapes):
        follows_on = at > 0 and (hyphens[at] or shape == "suffix" or shapes[at - 1] == "particle")
        count += not follows_on
        groups.append(count - 1)
    with_particle = {group for group, shape in zip(groups, shapes, strict=True) if shape == "particle"}
    with_word = {group for group, shape in zip(groups, shapes, strict=True) if shape == "word"}
    is_regnal = shapes[-1] == "suffix"

    options: dict[tuple[bool, ...], float] = {}
    for given in range(count + 1):
        surnames = count - given
        odds = _USUAL.get((given, surnames), _LONG if given and 0 < surnames < 3 else _UNUSUAL)
        options[(False,) * given + (True,) * surnames] = 1.0 if is_regnal and not surnames else odds
    if count > 1:
        # "Kowalski J." is as usual as "J. Kowalski" once a word stands before an initial; so is "Jan K."
        options[(True,) + (False,) * (count - 1)] = _LONG if count - 1 not in with_word else _INVERTED[count > 2]
    if is_surname_first:
        options = {option[::-1]: odds for option, odds in options.items()}
    return [
        (tuple(option[group] for group in groups), odds)
        for option, odds in options.items()
        if all(option[group] for group in with_particle)
        and not any(option[group] and option[group + 1] for group in range(count - 1) if group not in with_word)
        and not (count > 1 and option[0] and 0 not in with_word and with_word)
    ] or [((True,) * len(shapes), _UNUSUAL)]
