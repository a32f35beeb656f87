"""Declension classes, written out from a language's grammar."""

import re
from pathlib import Path

from odmiana.lab.packs.material import RECIPES, CasesByForm, DeclensionClass, Material, RecipeSource
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, KINDS, SURNAME_F, SURNAME_M

KINDS_OF = {
    "a": tuple(KINDS),
    "m": (GIVEN_M, SURNAME_M),
    "f": (GIVEN_F, SURNAME_F),
    "gm": (GIVEN_M,),
    "gf": (GIVEN_F,),
    "sm": (SURNAME_M,),
    "sf": (SURNAME_F,),
}
_ALTERNATIVES = re.compile(r"\[(.+)\]")


def read_classes(_path: Path, _source: RecipeSource, material: Material) -> None:
    """Add the classes in the language's own `.declension` file, by which unlisted names are declined."""
    adjectival = [""]
    for line in (RECIPES / f"{material.recipe.lang}.declension").read_text(encoding="utf-8").splitlines():
        if line.startswith("~"):
            adjectival = line.replace("-", "").split(" ")[1:]
        elif line and not line.startswith("#"):
            kinds, ending, cut, *forms, weight = map(str.strip, re.split(r"(?<= )\|(?= )", line))
            letters = _ALTERNATIVES.search(cut)
            for letter in letters[1] if letters else [""]:
                singular, plural, possessive = (column.replace("*", letter) for column in forms)
                material.classes.append(
                    DeclensionClass(
                        KINDS_OF[kinds],
                        re.compile(f"(?:{ending})$"),
                        _ALTERNATIVES.sub(letter, cut),
                        _endings(singular, plural),
                        _possessives(possessive, adjectival),
                        float(weight),
                    )
                )


def _endings(singular: str, plural: str) -> CasesByForm:
    cases = [*enumerate(singular.split()), *enumerate(plural.split(), start=len(CASES))]
    return usual_first({case: variants.replace("-", "").split("/") for case, variants in cases})


def _possessives(stems: str, adjectival: list[str]) -> CasesByForm:
    """A possessive does the work of a genitive, whatever the case of the thing possessed."""
    genitive = 1 << CASES.index("gen")
    return {stem.replace("~", tail): genitive for stem in stems.split("/") for tail in adjectival if stem}


def usual_first(variants: dict[int, list[str]]) -> CasesByForm:
    """Turn each case's variants, the usual one first, into forms so ordered that the first to fit a case is that one.

    >>> list(usual_first({2: ["u"], 6: ["e", "u"]}))
    ['e', 'u']
    """
    ordered: list[str] = []
    waiting = list(variants.values())
    while waiting:
        later = {form for forms in waiting for form in forms[1:] if form != forms[0]}
        # Where two cases want opposite orders, the earlier case has its way.
        ordered.append(next((forms[0] for forms in waiting if forms[0] not in later), waiting[0][0]))
        waiting = [forms for forms in waiting if ordered[-1] not in forms]
    ordered += (form for forms in variants.values() for form in forms)
    return {form: sum(1 << case for case, forms in variants.items() if form in forms) for form in ordered}
