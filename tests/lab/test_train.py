"""A seventh language, Lithuanian, from model-written names and sentences."""

import json
import random
import subprocess
import sys
from itertools import product

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main

CASES = ["nom", "gen", "dat", "acc", "inst"]
ENDINGS = {
    "m": ["as o ui ą u", "is io iui į iu", "us aus ui ų umi"],
    "f": ["a os ai ą a", "ė ės ei ę e"],
}
NAMES = {
    "m": (
        "Jonas Petras Tomas Darius Andrius Mindaugas Vytautas Algis Jurgis Rokas Paulius Rytis",
        "Kazlauskas Petrauskas Jankauskas Butkus Rimkus Urbonas Navickas Balčiūnas Žukas Mažeikis Šimkus Gudelis",
    ),
    "f": (
        "Rasa Daiva Jurgita Eglė Rūta Aistė Laima Ingrida Dovilė Vilma",
        "Kazlauskienė Petrauskaitė Jankauskienė Butkutė Urbonienė Navickaitė Rimkienė Žukaitė",
    ),
}
SENTENCES = {
    "nom": "Vakar {} kalbėjo apie biudžetą.",
    "gen": "Pasak {}, darbai mieste vėluoja.",
    "dat": "Premija įteikta {} už naują knygą.",
    "acc": "Komisija pakvietė {} į posėdį.",
    "inst": "Ministras susitiko su {} Vilniuje.",
}


def declined(name, gender, case):
    rows = [row.split() for row in ENDINGS[gender]]
    return " ".join(
        next(word.removesuffix(row[0]) + row[CASES.index(case)] for row in rows if word.endswith(row[0]))
        for word in name.split()
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("lithuanian"), random.Random(0)
    people = [(" ".join(name), gender) for gender, lists in NAMES.items() for name in product(*map(str.split, lists))]
    pairs, texts = ["form\tbase\tcase\tgender"], []
    for number in range(300):
        (name, gender), case = chance.choice(people), chance.choice(CASES)
        form = declined(name, gender, case)
        text = SENTENCES[case].format(form)
        pairs.append(f"{form}\t{name}\t{case}\t{gender}")
        entity = {"start": text.index(form), "end": text.index(form) + len(form), "base": name}
        texts.append(json.dumps({"id": number, "topic": str(number % 10), "text": text, "entities": [entity]}))
    (folder / "pairs.tsv").write_text("\n".join(pairs), encoding="utf-8")
    (folder / "bare.csv").write_text("\n".join(";".join(row.split("\t")[:2]) for row in pairs), encoding="utf-8")
    (folder / "texts.jsonl").write_text("\n".join(texts), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def pack(folder, pytorch):
    arguments = [
        folder / "pairs.tsv",
        "--lang",
        "lt",
        "--texts",
        folder / "texts.jsonl",
        "--output",
        folder / "lt.pack",
    ]
    result = CliRunner().invoke(main, ["train", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return folder / "lt.pack"


def test_the_pack_reads_and_declines_names_that_it_never_saw(pack):
    lithuanian = odmiana.load(pack)
    assert lithuanian.base("Gediminui Vasiliauskui") == "Gediminas Vasiliauskas"
    assert lithuanian.base("Audronės Stankienės") == "Audronė Stankienė"
    assert list(lithuanian.inflect("Audronė Stankienė").values())[1:3] == ["Audronės Stankienės", "Audronei Stankienei"]


def test_an_index_uses_the_pack_by_its_path_and_remembers_it(pack, tmp_path):
    texts = ["Premija įteikta Gediminui Vasiliauskui už naują knygą.", "Pasak Tomo Vasiliausko, darbai vėluoja."]
    with odmiana.Index(tmp_path / "lt.db", lang=pack) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))
    with odmiana.Index(tmp_path / "lt.db") as index:
        results = index.search("Gediminas Vasiliauskas")
        assert ([hit.id for hit in results.hits], results.persons[0].matches[0].reason) == (["0"], "same name")


def test_bare_pairs_are_enough(folder):
    lithuanian = odmiana.train(folder / "bare.csv", folder / "bare.pack", lang="lt")
    (mention,) = lithuanian.extract("Pasak premjero Tomo Kazlausko, darbai mieste vėluoja.")[-1:]
    assert mention.base == "Tomas Kazlauskas"


def test_training_is_reproducible(folder, pack):
    odmiana.train(folder / "pairs.tsv", folder / "again.pack", lang="lt", texts=folder / "texts.jsonl")
    assert (folder / "again.pack").read_bytes() == pack.read_bytes()


@pytest.mark.parametrize(
    ("line", "cause"), [("Jonui", "base form"), ("Jonui\tJonas\tdative", "the case"), ("Jonui\tJonas", "1 pairs")]
)
def test_bad_pairs_are_refused(tmp_path, line, cause):
    (tmp_path / "pairs.tsv").write_text(line, encoding="utf-8")
    with pytest.raises(odmiana.InputError, match=cause):
        odmiana.train(tmp_path / "pairs.tsv", tmp_path / "lt.pack", lang="lt")


def test_a_pack_never_overwrites_its_input(folder):
    with pytest.raises(odmiana.InputError, match="overwrite"):
        odmiana.train(folder / "pairs.tsv", folder / "pairs.tsv", lang="lt")


def test_without_pytorch_pairs_still_train_and_texts_say_what_to_install(folder, tmp_path):
    program = "import sys; sys.modules['torch'] = None; from odmiana.cli import main; main()"
    train = [
        sys.executable,
        "-c",
        program,
        "train",
        folder / "pairs.tsv",
        "--lang=lt",
        "--output",
        tmp_path / "lt.pack",
    ]
    refused = subprocess.run([*train, "--texts", folder / "texts.jsonl"], capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "pip install torch" in refused.stderr
    subprocess.run(train, check=True)
    assert odmiana.load(tmp_path / "lt.pack").base("Tomui Kazlauskui") == "Tomas Kazlauskas"
