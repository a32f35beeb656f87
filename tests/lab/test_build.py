"""The whole build, on a made-up language whose men add -os and -em to their names, and whose women add nothing."""

import random

import pytest

import odmiana
from odmiana.lab.build import build
from odmiana.lab.material import FOREIGN, NATIVE, LabelledText, Material, Recipe, Span
from odmiana.packs.schema import EVERY_CASE, GIVEN_F, GIVEN_M, KINDS, SURNAME_F, SURNAME_M, Conventions


def word(chance, last):
    return "".join(chance.choice("bdgklmprst") + chance.choice("aiu") for _ in range(3)) + last


def toy_material():
    chance = random.Random(0)
    material = Material(Recipe("xx", "Toy", Conventions(), ()))
    names = {kind: [word(chance, "nrtv"[kind]) for _ in range(100)] for kind in KINDS}
    for kind, bases in names.items():
        for base in bases:
            men = {base: 0b1100001, base + "os": 0b0001010, base + "em": 0b0010100}
            material.paradigms[base, kind].append(men if kind in (GIVEN_M, SURNAME_M) else {base: EVERY_CASE})
        for origin in (NATIVE, FOREIGN):
            material.add_names(dict.fromkeys(bases, 1), [kind], origin, 0.5)
    for number in range(800):
        given, surname, ending = chance.choice(
            [(GIVEN_M, SURNAME_M, ""), (GIVEN_M, SURNAME_M, "os"), (GIVEN_F, SURNAME_F, "")]
        )
        name = f"{chance.choice(names[given])}{ending} {chance.choice(names[surname])}{ending}".title()
        town = word(chance, "x").title()
        before = f"Zo ip {town} lo "
        spans = [Span(6, 6 + len(town), "place"), Span(len(before), len(before) + len(name), "person")]
        material.texts.append(LabelledText(f"{before}{name} fe.", spans, "toy", str(number % 20)))
    return material


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("pack") / "toy.pack"
    build({path: toy_material()}, [], print)
    return path


def test_a_built_pack_finds_and_reads_names_that_it_never_saw(path):
    (mention,) = odmiana.load(path).extract("Zo ip Balutix lo Zikafunos Wopelitos fe.")
    assert (mention.text, mention.base) == ("Zikafunos Wopelitos", "Zikafun Wopelit")
    assert odmiana.load(path).inflect("Zikafun Wopelit")["dat"] == "Zikafunem Wopelitem"


def test_an_index_remembers_its_pack_and_refuses_another_language(path, tmp_path):
    with odmiana.Index(tmp_path / "toy.db", lang=path) as index:
        index.add([{"id": 1, "text": "Zo ip Balutix lo Zikafunos Wopelitos fe."}])
    with odmiana.Index(tmp_path / "toy.db") as index:
        assert index.search("Zikafun Wopelit").persons[0].matches[0].documents == 1
    with odmiana.Index(tmp_path / "toy.db", lang="pl") as index, pytest.raises(odmiana.InputError, match="for 'xx'"):
        index.add([])


def test_the_build_is_reproducible(path, tmp_path):
    build({tmp_path / "again.pack": toy_material()}, [], print)
    assert (tmp_path / "again.pack").read_bytes() == path.read_bytes()
