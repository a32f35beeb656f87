"""A language is only data: toy packs of Greek and Hungarian, from model-written names."""

from datetime import datetime
from itertools import product

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main

IN_LATIN = "a v g d e z i th i k l m n x o p r s s t y f ch ps o"
GREEK_LETTERS = dict(zip("αβγδεζηθικλμνξοπρσςτυφχψω", IN_LATIN.split(), strict=True))
GREEK = """
cases = ["nom", "gen", "acc", "voc"]
vowels = "αεηιουωάέήίόύώς"
titles = ["κ."]
function_words = ["και"]
[alphabet]
"ου" = "ou"
""" + "".join(f'"{letter}" = "{latin}"\n' for letter, latin in GREEK_LETTERS.items())
GREEK_ENDINGS = ["ος ου ο ε", "ης η η η", "ας α α α"]
GREEK_NAMES = "Νίκος Γιώργος Πέτρος Γιάννης Μανώλης Κώστας Ανδρέας", "Παπαδάκης Μαυρίδης Λιάκος Ζήκος Σιούφας Γκίκας"

HUNGARIAN_ENDINGS = {
    "nom": "", "acc": "t", "dat": "nak", "ine": "ban", "ela": "ból", "ill": "ba", "sup": "on", "del": "ról",
    "sub": "ra", "ade": "nál", "abl": "tól", "all": "hoz", "ter": "ig", "cau": "ért",
}  # fmt: skip
HUNGARIAN = f"""
cases = {list(HUNGARIAN_ENDINGS)}
genders = []
name_order = "surname first"
declines = "last word"
titles = ["özv"]
months = [
    "január", "február", "március", "április", "május", "június", "július", "augusztus", "szeptember", "október",
    "november", "december",
]
"""
HUNGARIAN_NAMES = (
    "Kalmár Molnár Bognár Orbán Fábián Kádár Bodnár Madár Bíbor Fodor Román Sipos Vámos Halász",
    "Zoltán István Gábor Sándor Kálmán Viktor Andor Tibor Ákos Lajos János Miklós Tamás András",
)


def trained(folder, lang, conventions, rows, *options, encoding="utf-8"):
    (folder / "pairs.csv").write_text("\n".join(map(";".join, rows)), encoding=encoding)
    (folder / "conventions.toml").write_text(conventions, encoding=encoding)
    arguments = [folder / "pairs.csv", "--lang", lang, "--conventions", folder / "conventions.toml", *options]
    arguments += ["--encoding", encoding, "--output", folder / f"{lang}.pack"]
    return CliRunner().invoke(main, ["train", *map(str, arguments)], catch_exceptions=False)


def in_greek_case(word, at):
    endings = next(row for row in map(str.split, GREEK_ENDINGS) if word.endswith(row[0]))
    return word[:-2] + endings[at]


@pytest.fixture(scope="module")
def greek(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("greek"), [("gender", "case", "base", "form")]
    for name, (at, case) in product(product(*map(str.split, GREEK_NAMES)), enumerate(["nom", "gen", "acc", "voc"])):
        rows.append(("m", case, " ".join(name), " ".join(in_greek_case(word, at) for word in name)))
    result = trained(folder, "el", GREEK, rows, encoding="windows-1253")
    assert result.exit_code == 0, result.stderr
    return folder / "el.pack"


@pytest.fixture(scope="module")
def hungarian(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("hungarian"), [("alak", "szótő", "eset")]
    surnames, given = map(str.split, HUNGARIAN_NAMES)
    for name, (case, ending) in product(
        [*surnames, *map(" ".join, zip(surnames, given, strict=True))], HUNGARIAN_ENDINGS.items()
    ):
        rows.append((name + ending, name, case))
    result = trained(folder, "hu", HUNGARIAN, rows, "--header", encoding="windows-1250")
    assert result.exit_code == 0, result.stderr
    return folder / "hu.pack"


def test_greek_has_its_four_cases(greek):
    language = odmiana.load(greek)
    assert language.base("Νίκου Σταυράκη") == "Νίκος Σταυράκης"
    assert language.inflect("Νίκος Σταυράκης") == {
        "nom": "Νίκος Σταυράκης",
        "gen": "Νίκου Σταυράκη",
        "acc": "Νίκο Σταυράκη",
        "voc": "Νίκε Σταυράκη",
    }


@pytest.mark.parametrize(
    "query", ["Νίκος Παπαδάκης", "Nikos Papadakis", "κ. Νίκο Παπαδάκη", "Νίκος Παπαδάκης και βιβλίο"]
)
def test_a_greek_is_found_in_either_alphabet(greek, tmp_path, query):
    texts = ["Το βιβλίο του Νίκου Παπαδάκη βγήκε χθες.", "Το βιβλίο του Γιάννη Μαυρίδη βγήκε χθες."]
    with odmiana.Index(tmp_path / "el.db", lang=greek) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))
        assert [hit.id for hit in index.search(query).hits] == ["0"]


def test_the_alphabet_is_in_the_fingerprint(greek, tmp_path):
    rows = [line.split(";") for line in greek.with_name("pairs.csv").read_text(encoding="windows-1253").splitlines()]
    trained(tmp_path, "el", GREEK.replace('"ch"', '"h"'), rows)
    assert odmiana.load(tmp_path / "el.pack").fingerprint != odmiana.load(greek).fingerprint


def test_hungarian_puts_the_surname_first_and_declines_the_last_word_in_fourteen_cases(hungarian):
    language = odmiana.load(hungarian)
    assert language.inflect("Halmos Kornán") == {case: f"Halmos Kornán{end}" for case, end in HUNGARIAN_ENDINGS.items()}
    reading = language.lemmatize("Halmos Kornántól")[0]
    assert (reading.base, reading.cases, reading.gender) == ("Halmos Kornán", ("abl",), "")
    assert [part.role for part in reading.parts] == ["surname", "given"]


@pytest.mark.parametrize("query", ["Molnár Zoltán", "Zoltán Molnár", "özv. Molnár Zoltánhoz", "Molnár"])
def test_a_hungarian_is_found_in_either_order(hungarian, tmp_path, query):
    texts = ["A díjat tegnap Molnár Zoltántól vették át.", "A díjat tegnap Bognár Zoltánnak adták át."]
    with odmiana.Index(tmp_path / "hu.db", lang=hungarian) as index:
        index.add({"id": number, "text": text} for number, text in enumerate(texts))
        assert [hit.id for hit in index.search(query).hits] == ["0"]


def test_dates_are_read_by_the_packs_months(hungarian, tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"text": "hír", "date": "15 március 2024"}', encoding="utf-8")
    (document,) = odmiana.read(tmp_path / "rows.jsonl", lang=str(hungarian))
    assert document.date == datetime(2024, 3, 15)


@pytest.mark.parametrize(
    ("conventions", "cause"),
    [
        ("case = []", "'case' is not one of"),
        ('cases = ["gen"]', "must have `nom`"),
        ('name_order = "last"', "name_order"),
        ('months = ["a"]', "twelve"),
        ('alphabet = { "α" = "|" }', "only letters"),
        ("has_two_scripts = true", "needs an `alphabet`"),
        ("cases = [", "conventions.toml"),
    ],
)
def test_bad_conventions_are_refused(tmp_path, conventions, cause):
    result = trained(tmp_path, "el", conventions, [("Νίκου", "Νίκος")])
    assert result.exit_code
    assert cause in result.stderr
