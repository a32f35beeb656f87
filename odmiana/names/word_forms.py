"""The inflected forms of ordinary words. A query is expanded with them, so the index needs no stemmer."""

from collections import defaultdict
from functools import cache

from odmiana.names.lexicon import word_facts
from odmiana.packs import Pack

SHORTEST_GUESSED = 4


def word_forms(pack: Pack, word: str, *, guess: bool = False) -> list[str]:
    """Every form of the dictionary words that this folded word may be a form of.

    An unknown word has none, unless `guess` inflects it like the words that end as it does.
    """
    readings = [
        (stem, endings) for stem in pack.stems.prefixes(word) for endings in _with(pack, stem, word[len(stem) :])
    ]
    if guess and not readings and len(word) >= SHORTEST_GUESSED and word.isalpha():
        for ending in pack.analogies.prefixes(word[:1:-1])[-1:]:
            readings = [(word[: len(word) - strip], endings) for strip, endings in pack.analogies.get(ending) or ()]
        guessed = dict.fromkeys(stem + ending for stem, endings in readings for ending in endings)
        # A guess that the dictionary knows is some other word: Meloni is no form of melon.
        return [word, *(form for form in guessed if form != word and not word_forms(pack, form))]
    # Someone who types a base form means that word: "rada" is a council, not a form of "rad".
    is_common = word_facts(pack, word).is_common
    as_base = [(stem, endings) for stem, endings in readings if is_common and stem + endings[0] == word]
    return list(dict.fromkeys(stem + ending for stem, endings in as_base or readings for ending in endings))


def _with(pack: Pack, stem: str, ending: str) -> list[tuple[str, ...]]:
    """The stem's sets of endings that have this one."""
    if not stem:
        return _irregular(pack).get(ending, [])
    return [endings for endings in pack.stems.get(stem) or () if ending in endings]


@cache
def _irregular(pack: Pack) -> dict[str, list[tuple[str, ...]]]:
    """The hundreds of words whose forms share no stem, by form, since every word would be compared with them."""
    found = defaultdict(list)
    for forms in pack.stems.get("") or ():
        for form in dict.fromkeys(forms):
            found[form].append(forms)
    return dict(found)
