"""Declension classes, written out for the languages that have no open dictionary of names."""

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


def read_classes(_path: Path, source: RecipeSource, material: Material) -> None:
    """Add the classes in the language's own `.declension` file, by which unlisted names are declined."""
    adjectival = [""]
    path = RECIPES / f"{source.code or material.recipe.lang}.declension"
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("~"):
            adjectival = line.replace("-", "").split(" ")[1:]
        elif not line.startswith("#"):
            kinds, ending, cut, singular, plural, possessive, weight = map(str.strip, re.split(r"(?<= )\|(?= )", line))
            endings: CasesByForm = {}
            for bit, variants in [*enumerate(singular.split()), *enumerate(plural.split(), start=len(CASES))]:
                for variant in variants.replace("-", "").split("/"):
                    endings[variant] = endings.get(variant, 0) | 1 << bit
            # A possessive does the work of a genitive, whatever the case of the thing possessed.
            possessives = {
                stem.replace("~", tail): 1 << CASES.index("gen")
                for stem in possessive.split("/")
                for tail in adjectival
                if stem
            }
            material.classes.append(
                DeclensionClass(KINDS_OF[kinds], re.compile(f"(?:{ending})$"), cut, endings, possessives, float(weight))
            )
