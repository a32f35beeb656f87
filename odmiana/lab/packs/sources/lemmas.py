"""A small dictionary of common words from a treebank's lemmas, for a language that has no open one."""

from collections import defaultdict
from pathlib import Path

from odmiana.lab.evaluation.gold import read_lines
from odmiana.lab.packs.grammar import ClassFinder
from odmiana.lab.packs.material import Material, RecipeSource
from odmiana.lab.packs.sources.tags import grammar_tags
from odmiana.packs.schema import CASES, EVERY_CASE, GIVEN_F, GIVEN_M, bits

_KINDS = {"Masc": GIVEN_M, "Fem": GIVEN_F}


def read_treebank_words(folder: Path, _source: RecipeSource, material: Material) -> None:
    """Add the words of a folder of CoNLL-U files, and the language's offices. Read classes and frequencies first."""
    words: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for path in sorted(folder.glob("*.conllu*")):
        for row in (line.split("\t") for line in read_lines(path) if line[:1].isdigit()):
            _, form, lemma, word_class, _, features, *_ = row
            if word_class in ("NOUN", "ADJ", "VERB") and lemma.islower() and form.isalpha():
                gender = next((own for own in _KINDS if word_class == "NOUN" and f"Gender={own}" in features), "")
                words[lemma, word_class, gender].add(form.lower())
    finder = ClassFinder(material.classes)
    for office in sorted(material.recipe.conventions.offices):
        gender = "Fem" if office.endswith("a") else "Masc"
        for form, cases in _singular(office, _KINDS[gender], finder, material).items():
            words[office, "NOUN", gender].add(form)
            for case in bits(cases):
                material.tags[form].update(grammar_tags("NOUN", gender, "Sing", CASES[case], True, False))
    for (lemma, _, gender), forms in sorted(words.items()):
        # A treebank has few of a noun's forms, and running text confirms the others.
        declined = _singular(lemma, _KINDS[gender], finder, material) if gender else {}
        material.common_words.append([lemma, *sorted((forms | declined.keys() & material.frequencies) - {lemma})])


def _singular(noun: str, kind: int, finder: ClassFinder, material: Material) -> dict[str, int]:
    """The noun's forms with their cases, by the class of names that running text bears out, or else the likeliest."""
    fitting = finder.best_known(noun, kind, material.frequencies) or finder.weights(finder.of_word(noun), kind)
    for at in fitting:
        rule = finder.classes[at]
        stem = noun[: len(noun) - len(rule.cut)]
        return {stem + ending: cases & EVERY_CASE for ending, cases in rule.endings.items() if cases & EVERY_CASE}
    return {}
