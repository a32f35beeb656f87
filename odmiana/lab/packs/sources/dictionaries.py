"""Dictionaries of inflected forms that come as Python packages."""

from collections import defaultdict
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from odmiana.lab.packs.material import FOREIGN, NATIVE, CasesByForm, Material, RecipeSource
from odmiana.lab.packs.sources.tags import grammar_tags
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, SURNAME_M

_CASE_OF = {"nomn": "nom", "gent": "gen", "datv": "dat", "accs": "acc", "ablt": "inst", "loct": "loc"}
_CLASS_OF = {
    "NOUN": "NOUN",
    "ADJF": "ADJ",
    "VERB": "VERB",
    "PREP": "ADP",
    "CONJ": "CCONJ",
    "PRCL": "PART",
    "ADVB": "ADV",
}
_PROPER = {
    "Name": "given",
    "Surn": "surname",
    "Patr": "given",
    "Geox": "place",
    "Orgn": "organisation",
    "Trad": "organisation",
}
LEAST_FREQUENCY = 2e-8
FREQUENT_NAMESAKE = 3e-6
"""A name that is a common word too owes any higher share of running words to that word: Zem."""


def read_simplemma(_path: Path, source: RecipeSource, material: Material) -> None:
    """Add simplemma's word forms as the dictionary, and its proper nouns as possible names."""
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    by_lemma = defaultdict(list)
    for form, lemma in DefaultDictionaryFactory().get_dictionary(source.code or material.recipe.lang).items():
        # A list that several languages share has each word in both scripts.
        if form.isalpha() and (not source.code or material.recipe.is_in_script(form)):
            by_lemma[lemma].append(form)
    proper, countries = {}, _countries(material.recipe.lang)
    for lemma, forms in sorted(by_lemma.items()):
        lower = list(dict.fromkeys([lemma.lower(), *sorted(map(str.lower, forms))]))
        if any(form in material.frequencies for form in lower) or len(material.frequencies) < 100_000:
            for form in lower:
                material.tags[form].add(
                    "common" if lemma.islower() else "acronym" if lemma.isupper() else "proper:listed"
                )
            if lemma.islower():
                material.common_words.append(lower)
        if lemma in countries:
            for form in lower:
                material.tags[form].add("place")
        elif lemma.istitle() and len(forms) > 1:
            most = FREQUENT_NAMESAKE if lemma.lower() in by_lemma else 1
            proper[lemma.lower()] = min(material.frequencies.get(lemma.lower(), 1e-7), most) ** 0.5
    # It does not say which are people, but a proper noun's base form is a likely name's all the same.
    material.add_surnames(proper, NATIVE, 0.2)
    material.add_surnames(proper, FOREIGN, 0.05)
    material.add_names(proper, [GIVEN_M, GIVEN_F], NATIVE, 0.02)


def _countries(lang: str) -> set[str]:
    """The names of countries, if Faker has them in the language."""
    from faker.providers import address

    locales = [module.name for module in iter_modules(address.__path__) if module.name.startswith(f"{lang}_")]
    return {name for own in locales for name in import_module(f"{address.__name__}.{own}").Provider.countries}


def read_opencorpora(_path: Path, _source: RecipeSource, material: Material) -> None:
    """Add Russian words, names and their paradigms from pymorphy3. Word frequencies must be read first."""
    from pymorphy3 import MorphAnalyzer
    from pymorphy3.units import DictionaryAnalyzer

    analyzer = MorphAnalyzer(units=[DictionaryAnalyzer()])
    by_lemma: dict[str, dict[str, None]] = defaultdict(dict)
    names: dict[int, dict[str, float]] = defaultdict(dict)
    for word in sorted(word for word, share in material.frequencies.items() if share > LEAST_FREQUENCY):
        for parse in analyzer.parse(word):
            tag = parse.tag
            proper = [label for grammeme, label in _PROPER.items() if grammeme in tag] or ["acronym"] * ("Abbr" in tag)
            material.tags[word].update(proper or _common_tags(tag))
            if not {"given", "surname"}.intersection(proper):
                by_lemma[parse.normal_form].update({parse.normal_form: None, word: None})
            elif {"nomn", "sing"} in tag:
                for gender in ("masc", "femn") if tag.gender is None else (tag.gender,):
                    kind = (GIVEN_F if gender == "femn" else GIVEN_M) + SURNAME_M * ("Surn" in tag)
                    names[kind][word] = material.frequencies[word] ** 0.5
                    # A surname of both genders is listed as undeclined, which holds only for women.
                    is_sure = "Name" in tag or ("Surn" in tag and "Fixd" not in tag)
                    if is_sure and (word, kind) not in material.paradigms:
                        material.paradigms[word, kind].append(_paradigm(word, parse))
    material.common_words += map(list, by_lemma.values())
    for kind, counts in names.items():
        material.add_names(counts, [kind], NATIVE, 0.3)
        material.add_names(counts, [kind], FOREIGN, 0.15)


def _common_tags(tag: Any) -> list[str]:
    gender = {"masc": "Masc", "femn": "Fem", "neut": "Neut"}.get(tag.gender, "")
    number, is_past = "Plur" if tag.number == "plur" else "Sing", tag.tense == "past"
    return grammar_tags(_CLASS_OF.get(tag.POS, "X"), gender, number, _CASE_OF.get(tag.case, ""), "anim" in tag, is_past)


def _paradigm(word: str, parse: Any) -> CasesByForm:
    forms = {word: 1}
    for form in parse.lexeme:
        # A surname's lexeme holds the forms of both genders.
        if "sing" in form.tag and form.tag.case in _CASE_OF and form.tag.gender == parse.tag.gender:
            spelt = form.word if "ё" in word else form.word.replace("ё", "е")
            forms[spelt] = forms.get(spelt, 0) | 1 << list(map(str, CASES)).index(_CASE_OF[form.tag.case])
    return forms
