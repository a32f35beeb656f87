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
_RUSSIAN_CASES = ("им", "рд", "дт", "вн", "тв", "пр")
"""In the order of CASES."""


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
        # The table does not tell roles apart, so the lists of given names do. Any surname may be a woman's undeclined.
        if material.shares[given, NATIVE].get(base) and (given == GIVEN_M or len(paradigm) > 1):
            material.paradigms[base, given].append(paradigm)
        material.paradigms[base, surname].append(paradigm)
        surnames[surname][base] = material.fame(base)
    for kind, counts in surnames.items():
        material.add_names(counts, [kind], NATIVE, source.native)
        material.add_names(counts, [kind], FOREIGN, source.foreign)


def read_petrovich_forms(path: Path, source: RecipeSource, material: Material) -> None:
    """Add Russian given names from a table with the columns lemma, word and grammemes."""
    lexemes: dict[tuple[str, int], dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in csv.DictReader(read_lines(path), delimiter="\t"):
        gender, _, case = row["grammemes"].split(",")
        kind = GIVEN_F if gender == "жр" else GIVEN_M
        lexemes[row["lemma"].lower(), kind][_RUSSIAN_CASES.index(case)].append(row["word"].lower())
    for (base, kind), variants in lexemes.items():
        if base.isalpha() and base in variants[0] and (base, kind) not in material.paradigms:
            material.paradigms[base, kind].append(usual_first(variants))
    for kind in (GIVEN_M, GIVEN_F):
        counts = {base: 1.0 for base, own in lexemes if own == kind}
        material.add_names(counts, [kind], NATIVE, source.native)
        material.add_names(counts, [kind], FOREIGN, source.foreign)
