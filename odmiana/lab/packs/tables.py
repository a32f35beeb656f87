"""The pack's tables of names and words."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import product
from os.path import commonprefix

import msgspec

from odmiana.lab.packs import attestation
from odmiana.lab.packs.lexicon import NameInventory
from odmiana.lab.packs.marked import add_marked_names
from odmiana.lab.packs.material import Material
from odmiana.lab.packs.patterns import Patterns
from odmiana.packs.schema import Grammar
from odmiana.packs.table import encode_table
from odmiana.text import fold

# Of names in news, women's are a quarter, and families' few.
GROUP_SHARES = (0.75, 0.24, 0.01)
ANALOGY_LENGTHS = (2, 3, 4)
LEAST_ANALOGOUS = 4


def build_tables(material: Material) -> dict[str, bytes]:
    """Turn the gathered material into a pack's tables."""
    lexicon = _lexicon(material)
    patterns = Patterns(lexicon)
    names = lexicon.names()
    stems = _stems(material.common_words)
    tables: dict[str, Mapping[str, object]] = {
        "names": names,
        "guesses": lexicon.guesses(),
        "rules": patterns.rules(names),
        "endings": patterns.endings(),
        "words": {word: sorted(tags) for word, tags in material.tags.items() if tags},
        "stems": stems,
        "analogies": _analogies(stems),
    }
    diminutives = {
        fold(short): tuple(sorted(map(fold, formal))) for short, formal in sorted(material.diminutives.items())
    }
    slot_shares = tuple(group * max(case, 1e-4) for group in GROUP_SHARES for case in material.recipe.case_shares)
    grammar = Grammar(lexicon.paradigms, patterns.patterns, diminutives, slot_shares)
    return {"grammar": msgspec.msgpack.encode(grammar)} | {name: encode_table(table) for name, table in tables.items()}


def _lexicon(material: Material) -> NameInventory:
    lexicon = NameInventory(material)
    attestation.add_attested_names(lexicon)
    if material.classes:
        attestation.add_irregular_surnames(lexicon)
        attestation.add_common_paradigms(lexicon)
        attestation.add_labelled_paradigms(lexicon)
        attestation.add_city_paradigms(lexicon)
    else:
        attestation.add_apostrophes(lexicon)
    # The dictionary's names are mostly native, and the attested ones show how foreign names decline.
    lexicon.learn_guesses()
    lexicon.add_nicknames()
    attestation.add_fame(lexicon)
    if material.classes:  # with no counts of bearers, such a language weighs its names by running text
        attestation.doubt_oblique_lookalikes(lexicon)
        attestation.doubt_given_names_as_surnames(material)
        attestation.part_natives_from_foreigners(material)
        attestation.add_women_named_after_men(material)
        attestation.favour_own_words(lexicon)
        add_marked_names(lexicon)
    attestation.add_gold_names(material)
    return lexicon


def _stems(words: list[list[str]]) -> dict[str, list[tuple[str, ...]]]:
    stems: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for forms in words:
        plain = list(dict.fromkeys(fold(form) for form in forms if form.isalpha()))
        if len(plain) > 1:
            stem = commonprefix(plain)
            stems[stem].add(tuple(form[len(stem) :] for form in (plain[0], *sorted(plain[1:]))))
    return {stem: sorted(endings) for stem, endings in stems.items()}


def _analogies(stems: dict[str, list[tuple[str, ...]]]) -> dict[str, list[tuple[int, tuple[str, ...]]]]:
    """For each ending, the two commonest ways in which nouns and adjectives with it inflect."""
    counts: dict[str, Counter[tuple[int, tuple[str, ...]]]] = defaultdict(Counter)
    for stem, options in sorted(stems.items()):
        # New words are seldom verbs, whose paradigms are the long ones.
        for endings in (endings for endings in options if len(endings) <= 14):
            for ending, length in product(endings, ANALOGY_LENGTHS):
                if len(ending) <= length:
                    counts[(stem + ending)[::-1][:length]][len(ending), endings] += 1 if ending != endings[0] else 3
    return {
        ending: [way for way, _ in ways.most_common(2)]
        for ending, ways in counts.items()
        if ways.total() >= LEAST_ANALOGOUS
    }
