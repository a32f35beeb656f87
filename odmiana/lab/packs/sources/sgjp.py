"""The Grammatical Dictionary of Polish, as Morfeusz serves it. It cannot be listed, so it is asked word by word."""

from collections import defaultdict
from itertools import product
from pathlib import Path

from odmiana.lab.packs.material import NATIVE, CasesByForm, Material, RecipeSource
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, SURNAME_F, SURNAME_M
from odmiana.text import tidy

KIND_OF = {
    ("imię", "m1"): GIVEN_M,
    ("imię", "f"): GIVEN_F,
    ("nazwisko", "m1"): SURNAME_M,
    ("nazwisko", "f"): SURNAME_F,
}
TAG_OF = {
    "imię": "given",
    "nazwisko": "surname",
    "nazwa_geograficzna": "place",
    "człon_nazwy_geograficznej": "place-part",
    "nazwa_firmy": "organisation",
    "nazwa_organizacji": "organisation",
    "nazwa_instytucji": "organisation",
    "marka": "organisation",
}
BIT_OF: dict[tuple[str, str], int] = {key: 1 << bit for bit, key in enumerate(product(("sg", "pl"), CASES))}
NOUNS = ("subst", "depr")
# Participles and gerunds are most of a verb's forms, and the word lists bring the ones in use.
RARE_CLASSES = ("ppas", "pact", "ger", "cond", "pant", "pacta", "depr")

TaggedForm = tuple[str, str, list[str]]
"""A form's text, its grammatical tag and its labels in SGJP."""


def read_sgjp(_path: Path, _source: RecipeSource, material: Material) -> None:
    """Add the grammar and paradigms that the Polish dictionary SGJP has for the words and names read so far."""
    import morfeusz2

    morfeusz = morfeusz2.Morfeusz(praet="composite")
    names = {name for shares in material.shares.values() for name in shares}
    lemmas: set[str] = set()
    for word in sorted(names | material.tags.keys()):
        for _, _, (form, lemma, tag, _, _) in morfeusz.analyse(word.upper().replace("'", "’")):
            if tag != "ign" and len(form) == len(word):
                lemmas.add(lemma.split(":")[0])
    lexemes: dict[str, list[TaggedForm]] = defaultdict(list)
    for lemma in sorted(lemmas):
        for form, lexeme, tag, labels, _ in morfeusz.generate(lemma):
            if tag != "ign":
                lexemes[lexeme].append((tidy(form).lower(), tag, labels))
    nicknames: dict[tuple[str, int], list[CasesByForm]] = defaultdict(list)
    for lexeme, forms in lexemes.items():
        lemma = tidy(lexeme.split(":")[0])
        _add_word(lemma, forms, material)
        for kind, paradigm in _paradigms(lemma.lower(), forms):
            if kind is None:
                nicknames[lemma.lower(), SURNAME_M].append(paradigm)
            else:
                material.paradigms[lemma.lower(), kind].append(paradigm)
    for kind in KIND_OF.values():
        listed = [base for base, other in material.paradigms if other == kind]
        material.add_names(dict.fromkeys(listed, 1), [kind], NATIVE, 0.01)
    # Any noun for a man can serve as his name: Ojciec Święty, Dalajlama.
    material.nicknames = {key: found for key, found in nicknames.items() if key not in material.paradigms}
    counts = {base: material.frequencies.get(base, 1e-8) ** 0.5 for base, _ in material.nicknames}
    material.add_names(counts, [SURNAME_M, GIVEN_M], NATIVE, 0.002)


def _paradigms(base: str, forms: list[TaggedForm]) -> list[tuple[int | None, CasesByForm]]:
    """The lexeme as each kind of name, or with no kind if it is some other noun for a man."""
    by_kind: dict[int | None, CasesByForm] = defaultdict(dict)
    for form, tag, labels in forms:
        if tag.startswith("subst"):
            _, numbers, cases, gender = tag.split(":")[:4]
            bits = sum(BIT_OF[number, case] for number in numbers.split(".") for case in cases.split("."))
            kinds: list[int | None] = [KIND_OF[label, gender] for label in labels if (label, gender) in KIND_OF]
            for kind in kinds or [None] * (gender == "m1"):
                by_kind[kind][form] = by_kind[kind].get(form, 0) | bits
    return [(kind, paradigm) for kind, paradigm in by_kind.items() if paradigm.get(base, 0) & 1]


def _add_word(lemma: str, forms: list[TaggedForm], material: Material) -> None:
    kept = [
        (form, tag, labels)
        for form, tag, labels in forms
        if form in material.frequencies or not (tag.startswith(RARE_CLASSES) or ":neg" in tag or ":sup" in tag)
    ]
    for form, tag, labels in kept:
        material.tags[form].update(_tags(lemma, tag, labels))
    if any(set(labels) - {"imię", "nazwisko"} or not labels for _, _, labels in kept):
        material.common_words.append(list(dict.fromkeys([lemma.lower(), *(form for form, _, _ in kept)])))


def _tags(lemma: str, tag: str, labels: list[str]) -> list[str]:
    word_class, *values = tag.split(":")
    if not lemma.islower():
        fallback = "acronym" if lemma.isupper() else "nation" if tag.endswith(("m1", "f")) else "proper"
        return [TAG_OF.get(label, fallback) for label in labels] or [fallback]
    tags = ["common", f"class:{word_class}"]
    if word_class in NOUNS:
        number, cases, gender = values[:3]
        tags.append(f"noun:{gender}")
        if "." not in number:
            tags.append(
                f"noun:{number}:{cases}:{gender}" if gender in ("m1", "f") and number == "sg" else f"noun:{number}"
            )
    elif word_class == "prep":
        tags.append(f"prep:{values[0]}")
    elif word_class in ("praet", "fin"):
        tags.append(":".join([word_class, *values[:-1]]))
    elif word_class == "adj" and values[0] == "sg":
        tags.append(f"adj:{values[1]}:{values[2][0]}")
    return tags
