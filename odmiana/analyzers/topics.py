"""The inflected forms of ordinary words. A query is expanded with them, so the index needs no stemmer."""

from odmiana.packs import Pack


def word_forms(pack: Pack, word: str) -> list[str]:
    """Every form of the dictionary words that this folded word may be a form of; none if it is unknown."""
    readings = [
        (stem, endings)
        for stem in pack.stems.prefixes(word)
        for endings in pack.stems.get(stem) or ()
        if word[len(stem) :] in endings
    ]
    # Someone who types a base form means that word: "rada" is a council, not a form of "rad".
    as_base = [(stem, endings) for stem, endings in readings if stem + endings[0] == word]
    return list(dict.fromkeys(stem + ending for stem, endings in as_base or readings for ending in endings))
