"""Rules for a search-time `synonym_graph` filter: one for each word of a name."""

from collections.abc import Iterable
from pathlib import Path

from odmiana.analyzers.language import load
from odmiana.errors import InputError
from odmiana.packs.schema import GIVEN_F, GIVEN_M, SURNAME_M
from odmiana.plugin.rewriting.people import is_also_a_word
from odmiana.text import fold


def synonyms(names: Iterable[str], lang: str | Path = "pl", *, common_words: bool = False) -> list[str]:
    """Lines in Solr's format, such as `tusk, tuska, tuskowi, tuskiem, tusku`, for names in any case.

    A word is read with no neighbours, so a surname that is mostly a common word is left out unless `common_words`.
    """
    if isinstance(names, str):
        raise InputError("names must be a list of strings, not one string")
    language, rules = load(lang), set()
    for name in filter(str.strip, names):
        reading = language.name(name)
        given = GIVEN_F if reading.gender == "f" else GIVEN_M
        for words, kind in ((reading.given_words, given), (reading.surname_words, given + SURNAME_M)):
            for base in map(reading.unfolded, words):
                if len(base) < 2 or (kind >= SURNAME_M and not common_words and is_also_a_word(language, base)):
                    continue
                forms = language.conventions.in_each_script([base, *language.declension.singular(base, kind)])
                # Only letters and apostrophes, so that no name can add to a rule's syntax.
                forms = [form for form in forms if form.replace("'", "").isalpha()]
                if len(spellings := dict.fromkeys([*forms, *map(fold, forms)])) > 1:
                    rules.add(", ".join(spellings))
    return sorted(rules)
