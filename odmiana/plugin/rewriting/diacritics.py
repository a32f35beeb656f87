"""Putting back the diacritics that a query left out, from the pack's names."""

from collections import defaultdict
from functools import cache

from odmiana.analyzers.language import Language
from odmiana.packs.schema import PROBABILITIES, SURNAME_M
from odmiana.text import fold

RARER_SPELLING = 0.02
"""Of the commonest spelling of the same letters. The lists hold misspellings too, and those are rarer."""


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
    if not (others := _accented_names(language).get(plain)):
        return [base]
    # A query may have some of its diacritics, as when only an ending's were restored.
    fitting = [other for other in others if all(a == b or a.isascii() for a, b in zip(base, other, strict=False))]
    ranked = sorted({base, *fitting}, key=lambda spelling: (-share(spelling), spelling != base, spelling))
    return [ranked[0], *(other for other in ranked[1:3] if share(other) > RARER_SPELLING * share(ranked[0]))]


@cache
def _accented_names(language: Language) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in language.pack.names:
        if not name.isascii() and (plain := fold(name)) != name:
            found[plain].append(name)
    return dict(found)
