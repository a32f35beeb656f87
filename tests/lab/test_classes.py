"""How a pack's build chooses among a language's declension classes."""

from pathlib import Path

import pytest

from odmiana.lab.packs import attestation
from odmiana.lab.packs.lexicon import NameInventory
from odmiana.lab.packs.material import NATIVE, Material, Recipe, RecipeSource
from odmiana.lab.packs.sources.classes import read_classes
from odmiana.lab.packs.sources.paradigms import read_paradigm_table
from odmiana.packs.schema import CASES, SURNAME_M

SOURCE = RecipeSource("A toy", "Nobody", format="paradigm-table", native=1.0)


@pytest.fixture
def material():
    material = Material(Recipe.bundled("uk"))
    read_classes(Path(), SOURCE, material)
    material.add_names(dict.fromkeys(["мунір", "кріт", "самовір"], 1), [SURNAME_M], NATIVE, 1)
    return material


def genitive(lexicon, base):
    odds = lexicon.odds(base, SURNAME_M)
    forms = lexicon.forms(base, max(odds, key=odds.get))
    return next(form for form, cases in forms.items() if cases & 1 << CASES.index("gen"))


def test_a_dictionary_chooses_the_class_and_teaches_names_that_end_alike(material, tmp_path):
    assert genitive(NameInventory(material), "самовір") == "самовіра"
    endings = {"nom": "ір", "gen": "ора", "dat": "ору", "ins": "ором"}
    rows = [f"{stem}{end}\t{stem}ір\tm\tsg\t{case}" for stem in ("яв", "нев", "лав") for case, end in endings.items()]
    (tmp_path / "names.tsv").write_text("\n".join(["form\tlemma\tgender\tnumber\tcase", *rows]), encoding="utf-8")
    read_paradigm_table(tmp_path / "names.tsv", SOURCE, material)
    lexicon = NameInventory(material)
    assert [genitive(lexicon, base) for base in ("явір", "самовір")] == ["явора", "самовора"]


def test_a_surname_declines_like_the_common_word_that_it_is(material):
    for form in ("кріт", "крота", "кроту", "кротом"):
        material.tags[form].add("common")
    lexicon = NameInventory(material)
    assert genitive(lexicon, "кріт") == "кріта"
    attestation.add_common_paradigms(lexicon)
    assert genitive(lexicon, "кріт") == "крота"
