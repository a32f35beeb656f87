import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import odmiana

polish = odmiana.load("pl")

PARADIGMS = [
    "Marek Belka, Marka Belki, Markowi Belce, Marka Belkę, Markiem Belką, Marku Belce, Marku Belko",
    "Anna Nowak, Anny Nowak, Annie Nowak, Annę Nowak, Anną Nowak, Annie Nowak, Anno Nowak",
    "Jan Paweł II, Jana Pawła II, Janowi Pawłowi II, Jana Pawła II, Janem Pawłem II, Janie Pawle II, Janie Pawle II",
    "Kowalscy, Kowalskich, Kowalskim, Kowalskich, Kowalskimi, Kowalskich, Kowalscy",
    "Tony Blair, Tony'ego Blaira, Tony'emu Blairowi, Tony'ego Blaira, Tonym Blairem, Tonym Blairze, Tony Blairze",
    "Mike Doyle, Mike'a Doyle'a, Mike'owi Doyle'owi, Mike'a Doyle'a, Mike'em Doyle'em, Mike'u Doyle'u, Mike'u Doyle'u",
    "Xi Jinping, Xi Jinpinga, Xi Jinpingowi, Xi Jinpinga, Xi Jinpingiem, Xi Jinpingu, Xi Jinpingu",
    "Pęcławiec, Pęcławca, Pęcławcowi, Pęcławca, Pęcławcem, Pęcławcu, Pęcławcu",
]


@pytest.mark.parametrize("paradigm", PARADIGMS)
def test_all_seven_cases(paradigm):
    forms = paradigm.split(", ")
    assert list(polish.inflect(forms[0]).values()) == forms


def test_a_name_may_be_given_in_any_case():
    assert polish.inflect("Janowi Kowalskiemu")["inst"] == "Janem Kowalskim"


def test_gender_decides_whether_a_surname_declines():
    assert [polish.inflect("Nowak", gender=gender)["gen"] for gender in "mf"] == ["Nowaka", "Nowak"]


def test_a_name_that_comes_with_its_gender_may_still_be_in_another_case():
    assert polish.inflect("Jana Nowaka", gender="m")["dat"] == "Janowi Nowakowi"


listed = st.sampled_from(sorted(word for word in polish.pack.names if word.isalpha() and len(word) > 3))
invented = st.builds(
    "".join,
    st.tuples(
        st.sampled_from(["Brz", "K", "Schw", "Ł", "Gr", "Th", "M"]),
        st.text("aeiouąęóbcdgklłmnprstwz", min_size=2, max_size=6),
        st.sampled_from(["", "a", "ski", "ska", "ek", "ec", "el", "o", "y", "i", "e", "ko", "owa", "x", "ów"]),
    ),
)


@settings(max_examples=150)
@given(st.lists(listed | invented, min_size=1, max_size=2), st.sampled_from("mf"))
def test_every_generated_form_has_the_name_among_its_readings(words, gender):
    forms = polish.inflect(" ".join(words).title(), gender=gender)
    for form in set(forms.values()):
        assert forms["nom"] in {reading.base for reading in polish.lemmatize(form, limit=None)}


def test_an_unknown_gender_is_refused():
    with pytest.raises(odmiana.InputError, match="'m' or 'f', not 'male'"):
        odmiana.load("pl").inflect("Nowak", gender="male")
