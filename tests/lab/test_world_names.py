"""How a pack's build learns foreigners' names from lists that mix roles and scripts, and from marked texts."""

from pathlib import Path

import pytest

from odmiana.lab.packs.lexicon import NameInventory
from odmiana.lab.packs.marked import add_marked_names
from odmiana.lab.packs.material import FOREIGN, LabelledSpan, LabelledText, Material, Recipe, RecipeSource
from odmiana.lab.packs.sources.classes import read_classes
from odmiana.lab.packs.sources.lemmas import read_treebank_words
from odmiana.lab.packs.sources.world import read_counted_pairs, read_name_spellings
from odmiana.packs.schema import GIVEN_F, GIVEN_M, KINDS, SURNAME_F, SURNAME_M

SOURCE = RecipeSource("A toy", "Nobody", format="counted-pairs", foreign=1.0)
PAIRS = "ingrid\tингрид\t40\nkharchenko\tхарченко\t9\nwhitfield\tуитфилд\t5\nzubova\tзубова\t3\n"


def material_of(lang):
    material = Material(Recipe.bundled(lang))
    read_classes(Path(), SOURCE, material)
    return material


def kinds(material, name):
    return {kind for kind in KINDS if material.shares[kind, FOREIGN].get(name)}


def with_pairs(lang, folder):
    material = material_of(lang)
    material.note_roles({"ingrid": 1}, GIVEN_F)
    (folder / "pairs.tsv").write_text(PAIRS, encoding="utf-8")
    read_counted_pairs(folder / "pairs.tsv", SOURCE, material)
    return material


@pytest.mark.parametrize(
    ("lang", "listed", "unlisted"),
    [
        ("cs", ["charčenko", "kharchenko", "whitfield"], ["uitfild"]),
        ("sl", ["harčenko", "whitfield"], ["uitfild"]),
        ("sr", ["harčenko", "uitfild"], []),
        ("uk", ["харченко", "інгрід"], ["whitfield"]),
    ],
)
def test_each_language_lists_the_spellings_that_it_would_write(tmp_path, lang, listed, unlisted):
    material = with_pairs(lang, tmp_path)
    assert [name for name in listed + unlisted if kinds(material, name)] == listed


def test_other_lists_and_suffixes_tell_a_names_role(tmp_path):
    material = with_pairs("ru", tmp_path)
    assert kinds(material, "ингрид") == {GIVEN_F}
    assert kinds(material, "зубова") == {SURNAME_F}
    assert SURNAME_M in kinds(material, "уитфилд")


def test_of_a_names_cyrillic_spellings_only_those_in_the_languages_letters_are_taken(tmp_path):
    material = material_of("uk")
    material.frequencies = {"вітфілд": 1e-6}
    (tmp_path / "names.txt").write_text("whitfield, вітфілд, уитфилд => Q1\n", encoding="utf-8")
    read_name_spellings(tmp_path / "names.txt", SOURCE, material)
    assert kinds(material, "вітфілд")
    assert not kinds(material, "уитфилд")


def test_marked_names_are_taken_only_where_they_must_be_nominatives():
    material = material_of("hr")
    material.add_names({"viorel": 1}, [GIVEN_M], FOREIGN, 1)
    for name in ("Viorel Munteanu", "Viorelu Prodanu"):
        material.texts.append(LabelledText(name, [LabelledSpan(0, len(name), "person")], "news", "a topic"))
    add_marked_names(NameInventory(material))
    assert [name for name in ("munteanu", "prodanu", "viorelu") if kinds(material, name)] == ["munteanu"]


@pytest.mark.parametrize(("surname", "possessive"), [("fisk", "fiskova"), ("grey", "greyeva"), ("blair", "blairjeva")])
def test_classes_that_decline_alike_keep_their_own_possessives(surname, possessive):
    material = material_of("sl")
    material.add_names({surname: 1}, [SURNAME_F], FOREIGN, 1)
    lexicon = NameInventory(material)
    assert any(possessive in lexicon.forms(surname, number) for number in lexicon.odds(surname, SURNAME_F))


def test_running_text_completes_a_treebanks_nouns(tmp_path):
    material = material_of("sl")
    material.frequencies = dict.fromkeys(["kovača", "kovačem", "kovaču"], 1e-5)
    (tmp_path / "a.conllu").write_text("1\tKovači\tkovač\tNOUN\t_\tGender=Masc\t0\troot\t_\t_\n", encoding="utf-8")
    read_treebank_words(tmp_path, SOURCE, material)
    assert ["kovač", "kovača", "kovačem", "kovači", "kovaču"] in material.common_words
