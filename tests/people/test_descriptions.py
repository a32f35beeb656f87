"""Offices and occupations beside a name. The sentences are model-written."""

import pytest

import odmiana
from odmiana.people.descriptions import Description, commonest, describe


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("pl", "Tak mówi wiceminister finansów Piotr Nowak.", ["wiceminister finansów"]),
        ("pl", "Spytaliśmy posła Piotra Nowaka.", ["poseł"]),
        ("pl", "Odwiedził księdza Piotra Nowaka.", ["ksiądz"]),
        ("pl", "Rozmowa z dziennikarką Anną Nowak.", ["dziennikarka"]),
        ("pl", "Wygrał Piotr Nowak, znany matematyk z Krakowa.", ["matematyk"]),
        ("pl", "Mówi rzecznik prezydenta Piotr Nowak.", ["rzecznik prezydenta"]),
        ("pl", "Dziękujemy krytykowi muzycznemu Piotrowi Nowakowi.", ["krytyk"]),
        ("pl", "Mówi prezes tej spółki Piotr Nowak.", ["prezes"]),
        ("pl", "Przyszedł zastępca Piotra Nowaka.", []),
        ("pl", "To był wywiad Piotra Nowaka, który wyjechał.", []),
        ("pl", "Wczoraj powiedział Piotr Nowak.", []),
        ("cs", "Jednal s ministrem financí Petrem Novákem.", ["ministr financí"]),
        ("cs", "Včera to řekl Petr Novák.", []),
        ("sl", "To je dejal minister za finance Peter Novak.", ["minister za finance"]),
        ("sl", "Srečal se je s predsednikom Petrom Novakom.", ["predsednik"]),
        ("sl", "Pisal je ministrici Ani Novak.", ["ministrica"]),
        ("ru", "Он встретился с министром финансов Петром Новиковым.", ["министр финансов"]),
        ("uk", "Він зустрівся з міністром фінансів Петром Коваленком.", ["міністр фінансів"]),
        ("uk", "Про це заявив Петро Коваленко.", []),
        ("bg", "Това заяви министърът на финансите Петър Иванов.", ["министър на финансите"]),
    ],
)
def test_a_description_is_in_the_nominative(lang, text, expected):
    language = odmiana.load(lang)
    (mention,) = language.extract(text)
    assert [description.text for description in describe(text, mention, language)] == expected


def test_the_commonest_noun_comes_first_in_its_commonest_wording():
    texts = ["poseł", "minister", "minister rolnictwa", "minister zdrowia", "minister zdrowia"]
    found = commonest(Description(text.split()[0], text) for text in texts)
    assert [description.text for description in found] == ["minister zdrowia", "poseł"]
