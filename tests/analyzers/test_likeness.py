import pytest

import odmiana
from odmiana.names.compare import Policy, compare
from odmiana.names.name import name_of
from odmiana.names.word_forms import topic_forms

polish = odmiana.load("pl")


def name(text):
    return polish.reader.parse(text)[0].name


@pytest.mark.parametrize(
    ("wanted", "other", "reason"),
    [
        ("Jan Kowalski", "Kowalski Jan", "same name"),
        ("Jan Rokita", "Jan Maria Rokita", "a fuller or shorter form of the name"),
        ("Jakub Nowak", "Kuba Nowak", "diminutive"),
        ("Jan Kowalski", "J. Kowalski", "initial"),
        ("Małgorzata Kidawa", "Małgorzata Kidawa-Błońska", "half of a double surname"),
        ("Jan Kowalski", "Kowalski", "surname alone"),
        ("Kowalski", "Piotr Kowalski", "bears the name"),
        ("Jan Kowalski", "Piotr Kowalski", None),
        ("Jan Nowak", "Janina Nowak", None),
        ("Marek Kubiak", "Marek Kubisz", None),
        ("Jan Paweł II", "Jan Paweł I", None),
        ("George W. Bush", "George H. W. Bush", None),
        ("Anna Kidawa-Nowak", "Anna Kidawa-Błońska", None),
    ],
)
def test_likeness(wanted, other, reason):
    found = compare(name(wanted), name(other), Policy.FORMS, polish)
    assert (found and found.reason) == reason


def test_a_name_survives_its_spelling_in_the_index():
    written = name("Ursuli von der Leyen")
    assert written.spelling == "von der Leyen|Ursula||f"
    assert name_of(written.spelling) == written
    assert written.words == {"ursula", "leyen"}


@pytest.mark.parametrize(
    ("word", "form"), [("budzet", "budzecie"), ("wyborow", "wybory"), ("reka", "rece"), ("grumbulat", "grumbulatu")]
)
def test_topic_words_know_their_other_forms(word, form):
    assert form in topic_forms(polish, word)[0]
