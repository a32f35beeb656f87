"""Dictionaries of names that come as a table, with one form a row."""

import csv
from collections import defaultdict
from pathlib import Path

from odmiana.lab.evaluation.gold import read_lines
from odmiana.lab.packs.material import FOREIGN, NATIVE, Material, RecipeSource
from odmiana.lab.packs.sources.classes import usual_first
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, SURNAME_F, SURNAME_M
from odmiana.text import tidy

_CASE_NUMBERS = {str(case): number for number, case in enumerate(CASES)} | {"ins": CASES.index("inst")}


def read_paradigm_table(path: Path, source: RecipeSource, material: Material) -> None:
    """Add names from a table with the columns form, lemma, gender, number and case. Read the given names first."""
    lexemes: dict[tuple[str, str], dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in csv.DictReader(read_lines(path), delimiter="\t"):
        base, form = tidy(row["lemma"]).lower(), tidy(row["form"])
        # A table may have a plainer spelling in its forms than in its lemmas, as VESUM has г for ґ.
        form = "".join(base[at] if base[at : at + 1] == "ґ" and own == "г" else own for at, own in enumerate(form))
        if row["number"] == "sg" and row["case"] in _CASE_NUMBERS and "-" not in base:
            lexemes[base, row["gender"]][_CASE_NUMBERS[row["case"]]].append(form)
    surnames: dict[int, dict[str, float]] = {SURNAME_M: {}, SURNAME_F: {}}
    for (base, gender), variants in lexemes.items():
        if base not in variants.get(0, ()):
            continue
        given, surname = (GIVEN_F, SURNAME_F) if gender == "f" else (GIVEN_M, SURNAME_M)
        paradigm = usual_first(dict(sorted(variants.items())))
        # The table does not tell roles apart, so the lists of given names do.
        if material.shares[given, NATIVE].get(base):
            material.paradigms[base, given].append(paradigm)
        material.paradigms[base, surname].append(paradigm)
        surnames[surname][base] = material.fame(base)
    for kind, counts in surnames.items():
        material.add_names(counts, [kind], NATIVE, source.native)
        material.add_names(counts, [kind], FOREIGN, source.foreign)
