"""Names from texts that mark their people but give no base forms. Only those that must be nominatives are taken."""

from collections import Counter, defaultdict

from odmiana.lab.packs.lexicon import NameInventory
from odmiana.lab.packs.material import FOREIGN, NATIVE, ORIGINS, Material
from odmiana.packs.schema import CASES, EVERY_CASE, GIVEN_F, GIVEN_M

WEIGHTS = {NATIVE: 0.02, FOREIGN: 0.04}
"""How much the marked names weigh among people of each origin."""
LEAST_SHARE = 1e-6
"""A rarer given name says too little of the case that it stands in."""
_OBLIQUE = EVERY_CASE & ~1 & ~(1 << CASES.index("voc"))
"""The vocative is left out: it is rare in news, and often spelt like the nominative."""


def add_marked_names(lexicon: NameInventory) -> None:
    """Take a surname that follows a given name in the nominative, and any word that has no case ending."""
    material = lexicon.material
    nominatives = _sure_nominatives(lexicon)
    case_endings = tuple(
        {ending for rule in material.classes for ending, cases in rule.endings.items() if not cases & 1} - {""}
    )
    given: Counter[str] = Counter()
    surnames: Counter[str] = Counter()
    for (first, *_, last), count in _full_names(material).items():
        if first in nominatives or not last.endswith(case_endings):
            surnames[last] += count
        if not first.endswith(case_endings) and first not in material.shares[GIVEN_F, FOREIGN]:
            given[first] += count
    for origin, weight in WEIGHTS.items():
        material.add_surnames({name: count**0.5 for name, count in surnames.items()}, origin, weight)
        material.add_names({name: count**0.5 for name, count in given.items()}, [GIVEN_M], origin, weight)


def _full_names(material: Material) -> Counter[tuple[str, ...]]:
    spans = ((text, span) for text in material.texts for span in text.spans if span.label == "person" and not span.base)
    names = (text.text[span.start : span.end].split() for text, span in spans)
    return Counter(
        tuple(map(str.lower, words))
        for words in names
        if len(words) > 1 and all(word.isalpha() and word.istitle() for word in words)
    )


def _sure_nominatives(lexicon: NameInventory) -> set[str]:
    """The given names that are far commoner than any name of which they could be another case."""
    as_base: dict[str, float] = defaultdict(float)
    as_form: dict[str, float] = defaultdict(float)
    for kind in (GIVEN_M, GIVEN_F):
        for origin in ORIGINS:
            for base, share in lexicon.material.shares[kind, origin].items():
                if share > LEAST_SHARE:
                    as_base[base] += share
                    for form, cases in lexicon.forms(base, next(iter(lexicon.guess(base, kind)))).items():
                        as_form[form] += share * bool(cases & _OBLIQUE)
    return {name for name, share in as_base.items() if share > 3 * as_form[name]}
