"""Lists that spell one person differently. The names are model-written."""

import random

import pytest

import odmiana
from odmiana.matching.correspondences import Correspondences, learn
from odmiana.names.compare import Policy, compare
from odmiana.names.name import Name

SAME_PERSON = [
    ("Wadim Zorin", "Vadim Zorin"),
    ("Wadim Zorin", "Вадим Зорин"),
    ("Olivier Fournier", "Фурнье, Оливье"),
    ("Hugh Wright", "Хью Райт"),
    ("Michaił Gorbaczow", "Mikhail Gorbachev"),
    ("Igor Savchuk", "Ihor Savchuk"),
    ("Bashar al-Hassan", "Baszar al-Hasan"),
    ("Лапина Нина Олеговна", "Nina Lapina"),
    ("Gleb Petrovich Zorin", "Зорин Глеб Петрович"),
    ("Глебу Зорину", "Gleb Zorin"),
    ("Gary Holt", "Гари Холт"),
    ("Liu Xiaofeng", "Liu, Xiao-Feng"),
    ("HalinaWrzosek", "Halina Wrzosek"),
    ("prof. dr hab. Halina Wrzosek", "Mrs Halina Wrzosek (born 1950)"),
    ("biskup Leon Borowiecki", "o. Leon Borowiecki, Ph.D."),
    ("Marian „Siwy” Wrzosek", "Marian Wrzosek [deceased]"),
    ("Radimu Řehořovi", "Ing. Radim Řehoř"),
]
TWO_PEOPLE = [
    ("Gleb Petrovich Zorin", "Gleb Ivanovich Zorin"),
    ("Gleb Sergeyevich Zorin", "Зорин Глеб Андреевич"),
    ("Omar bin Khalid al-Harbi", "Khalid bin Omar al-Harbi"),
    ("Denis Zorin", "Gleb Denisovich Zorin"),
    ("Gleb Petrov", "Глеб Петрович Зорин"),
    ("Ivan Petrov", "Пётр Иванов"),
    ("Aleksandr Zorin", "Александра Зорина Петровна"),
    ("Król Jan", "Jan Wrzosek"),
    ("O. Borowiecki", "Leon Borowiecki"),
    ("Barbara Jaros", "Barbara Sowa"),
    ("Harold Brenton Jr.", "Харольд Брентон старший"),
]


@pytest.mark.parametrize("pair", SAME_PERSON + TWO_PEOPLE, ids=" / ".join)
def test_a_pair_gets_the_same_verdict_in_either_order(pair):
    for name, candidate in (pair, pair[::-1]):
        [matches] = odmiana.match([name], [candidate])
        assert [match.name for match in matches] == [candidate] * (pair in SAME_PERSON)


def test_an_exact_match_does_not_hide_other_spellings():
    candidates = ["Victor Halmos", "Viktor Halmos", "Виктор Халмош"]
    [matches] = odmiana.match(["Victor Halmos"], candidates)
    assert [match.name for match in matches] == candidates


def test_other_candidates_do_not_change_what_a_name_finds():
    chance, names = random.Random(1), [name for pair in SAME_PERSON[:-1] + TWO_PEOPLE for name in pair]
    everyone = odmiana.Matcher(names)
    for name in chance.sample(names, 15):
        some = chance.sample(names, 20)
        assert odmiana.Matcher(some).match(name) == [match for match in everyone.match(name) if match.name in some]


@pytest.mark.parametrize(
    ("wanted", "other", "is_same"),
    [
        (Name("Liu", "Xiaofeng"), Name("Liu", "Xiao-Feng"), True),
        (Name("Paul", "de Gaulle"), Name("Поль", "Деголль"), True),
        (Name("Gleb Petrovich", "Zorin"), Name("Глеб Павлович", "Зорин"), False),
        (Name("Olga", "Peterson"), Name("Olga", "Peters"), False),
    ],
)
def test_search_shares_the_comparison(wanted, other, is_same):
    assert bool(compare(wanted, other, Policy.TRANSCRIPTION, odmiana.load("pl"))) is is_same


def test_a_learned_edit_is_cheaper_than_an_unseen_one():
    costs = Correspondences(learn((f"{letter}aw", f"{letter}av") for letter in "bcdfgklm"))
    assert 0 == costs.distance("zaw", "zaw") < costs.distance("zaw", "zav") < costs.distance("zaw", "zat")


def test_a_name_quoted_in_latin_letters_does_not_hide_its_cyrillic_spelling(tmp_path):
    texts = ["Міністр Олівер Кремер (Oliver Kremer) прибув до Києва.", "Про це заявив міністр Олівер Кремер."]
    with odmiana.Index(tmp_path / "news.db", lang="uk") as index:
        index.add({"id": text, "text": text} for text in texts)
        assert {hit.id for hit in index.search("Oliver Kremer").hits} == set(texts)


def test_a_foreign_name_is_found_whatever_part_of_it_extraction_took(tmp_path):
    text = "Това каза Скот Гарисън."
    with odmiana.Index(tmp_path / "news.db", lang="bg") as index:
        index.add([{"id": "1", "text": text}])
        assert [len(index.search(query).hits) for query in ("Scott Garrison", "Scott Baker")] == [1, 0]
