"""Putting back the diacritics that a query left out, from the pack's names."""

from collections import Counter, defaultdict
from functools import cache
from itertools import islice, product
from math import prod

from odmiana.analyzers.language import Language
from odmiana.packs import Pack
from odmiana.packs.schema import PROBABILITIES, SURNAME_M
from odmiana.text import fold

RARER_SPELLING = 0.02
"""A spelling rarer than this share of the commonest one is taken for a misspelling in the lists."""
SAMPLED_NAMES = 40_000
LEAST_CHANCE = 0.1
"""A diacritic is guessed only if a letter has it this often between the same two neighbours."""
MOST_GUESSES, MOST_DOUBTS = 2, 5


def accented(language: Language, base: str, kind: int) -> list[str]:
    """The listed names that read as this one once their diacritics are lost, commonest first."""

    def share(spelling: str) -> float:
        entries = language.pack.names.get(spelling) or ()
        # The lists may know a foreign name in one gender only.
        return sum(
            (PROBABILITIES[native] + PROBABILITIES[foreign]) * (1 if own == kind else 0.1)
            for own, _, native, foreign in entries
            if (own >= SURNAME_M) == (kind >= SURNAME_M)
        )

    plain = fold(base)
    if not (others := _accented_names(language.pack).get(plain)):
        return [base]
    # A query may have some of its diacritics, as when only an ending's were restored.
    fitting = [other for other in others if all(a == b or a.isascii() for a, b in zip(base, other, strict=False))]
    ranked = sorted({base, *fitting}, key=lambda spelling: (-share(spelling), spelling != base, spelling))
    return [ranked[0], *(other for other in ranked[1:3] if share(other) > RARER_SPELLING * share(ranked[0]))]


@cache
def _accented_names(pack: Pack) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in pack.names:
        if not name.isascii() and (plain := fold(name)) != name:
            found[plain].append(name)
    return dict(found)


def guessed(language: Language, base: str) -> list[str]:
    """An unlisted name as typed, and with the diacritics that listed names have between the same letters."""
    chances, padded = _letter_chances(language.pack), f" {base} "
    letters = [chances.get(padded[at : at + 3]) or {letter: 1.0} for at, letter in enumerate(base)]
    if sum(len(options) > 1 for options in letters) > MOST_DOUBTS:
        return [base]
    ranked = sorted(product(*(options.items() for options in letters)), key=lambda pairs: -prod(p for _, p in pairs))
    spellings = ("".join(letter for letter, _ in pairs) for pairs in ranked)
    return [base, *islice((spelling for spelling in spellings if spelling != base), MOST_GUESSES)]


@cache
def _letter_chances(pack: Pack) -> dict[str, dict[str, float]]:
    """By three folded letters, how the middle one is written."""
    names = pack.names
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name in islice(names, 0, None, max(1, len(names) // SAMPLED_NAMES)):
        if len(padded := f" {fold(name)} ") == len(name) + 2:
            for at, letter in enumerate(name):
                counts[padded[at : at + 3]][letter] += 1
    return {
        context: {letter: chance for letter, count in seen.items() if (chance := count / seen.total()) >= LEAST_CHANCE}
        for context, seen in counts.items()
    }
