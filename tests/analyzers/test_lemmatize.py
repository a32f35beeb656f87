import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana

polish = odmiana.load("pl")

BASES = {
    "Janowi Kowalskiemu": "Jan Kowalski",
    "Markowi Belce": "Marek Belka",
    "Marka Belki": "Marek Belka",
    "Anną Nowak": "Anna Nowak",
    "Stanisława Polaka": "Stanisław Polak",
    "Stanisława Polak": "Stanisława Polak",
    "Stanisławie Polak": "Stanisława Polak",
    "Jackiem Dudkiem": "Jacek Dudek",
    "Pawle Kuźniarze": "Paweł Kuźniar",
    "Adamem Gołębiem": "Adam Gołąb",
    "Zbigniewa Ziobro": "Zbigniew Ziobro",
    "Tony'ego Blaira": "Tony Blair",
    "Tony’emu Blairowi": "Tony Blair",
    "Mike'a Pence'a": "Mike Pence",
    "Rexem Tillersonem": "Rex Tillerson",
    "Jean-Claude'a Junckera": "Jean-Claude Juncker",
    "Małgorzacie Kidawie-Błońskiej": "Małgorzata Kidawa-Błońska",
    "Januszem Korwin-Mikkem": "Janusz Korwin-Mikke",
    "Ludwiga van Beethovena": "Ludwig van Beethoven",
    "Baszarze al-Asadzie": "Baszar al-Asad",
    "J. K. Rowling": "J. K. Rowling",
    "A. Kowalskiego": "A. Kowalski",
    "Martina Luthera Kinga Jr.": "Martin Luther King Jr.",
    "Janem III Sobieskim": "Jan III Sobieski",
    "Elżbiecie II": "Elżbieta II",
    "Kowalskiego Jana": "Kowalski Jan",
    "Kowalskich": "Kowalscy",
    "Nowakom": "Nowakowie",
    "Kasią Nowak": "Kasia Nowak",
    "ROBERTA KUBICY": "Robert Kubica",
    "janem pawłem ii": "Jan Paweł II",
    "Klemensa z Ruszczy": "Klemens z Ruszczy",
    "Grzmisławowi Brzękowieckiemu": "Grzmisław Brzękowiecki",
}


@pytest.mark.parametrize(("name", "base"), BASES.items())
def test_base_form(name, base):
    assert polish.base(name) == base


def test_a_name_has_ranked_readings_whose_parts_have_roles():
    best, *others = polish.lemmatize("Marka Belki", limit=None)
    assert [(part.base, part.role) for part in best.parts] == [("Marek", "given"), ("Belka", "surname")]
    assert (best.gender, best.cases, best.reason) == ("m", ("gen",), "listed names")
    assert {"Mark Belka", "Marka Belka", "Marek Belki", "Mark Belki", "Marka Belki"} <= {other.base for other in others}
    assert sum(reading.score for reading in (best, *others)) == pytest.approx(1)


@pytest.mark.parametrize(
    "respell",
    [
        lambda name: unicodedata.normalize("NFD", name),
        lambda name: name.replace(" ", "\u00a0"),
        lambda name: name.replace("a", "a\u00ad"),
        lambda name: name.replace("o", "о"),
        lambda name: f"  {name}\t",
        str.upper,
        str.lower,
    ],
)
def test_spelling_that_no_reader_notices_changes_nothing(respell):
    assert polish.base(respell("Stanisławowi Żółtowskiemu")) == "Stanisław Żółtowski"


@pytest.mark.parametrize(("name", "cause"), [("", "no letters"), ("?!", "no letters"), ("Jan " * 13, "too long")])
def test_what_is_no_name_is_refused(name, cause):
    with pytest.raises(odmiana.InputError, match=cause):
        polish.lemmatize(name)


@given(st.text(st.sampled_from("JaKkoówłXI.-' zİß\u0301\u00adЖ1"), max_size=20) | st.text(max_size=20))
def test_any_text_is_read_or_refused(name):
    try:
        readings = polish.lemmatize(name)
    except odmiana.InputError:
        return
    assert readings
    assert all(0 <= reading.score <= 1.000001 for reading in readings)
    assert len(polish.inflect(name)) == 7
