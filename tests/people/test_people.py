from datetime import date
from math import log2

import pytest

import odmiana
from odmiana.people.results import Companion, Form, Period

ARTICLES = [
    ("2020-01-05", "Poseł Jan Kowalski spotkał się z Ewą Żółtowską. Zdaniem Kowalskiego rozmowa była dobra."),
    ("2020-01-20", "Ewa Żółtowska podziękowała Janowi Kowalskiemu. Był tam też Piotr Nowak."),
    ("2020-04-02", "Poseł Jan Kowalski skrytykował Piotra Nowaka."),
    ("2020-04-03", "Minister Piotr Nowak otworzył most przy ulicy Stefana Żeromskiego."),
    ("2020-04-04", "Minister Piotr Nowak wyjechał na urlop."),
    ("2021-06-01", "Dyrektorka Janina Kowalska otworzyła bibliotekę."),
]


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target) as index:
        index.add({"id": at, "date": day, "text": text, "desk": day[:4]} for at, (day, text) in enumerate(ARTICLES))
        index.add([{"id": "gone", "date": "2019-01-01", "text": "Tajny świadek Zenon Kowalczyk zna Jana Kowalskiego."}])
        index.delete(["gone"])
        yield index


def counts(entries):
    return [(entry.name, entry.documents) for entry in entries]


@pytest.mark.parametrize("limit", [20, None])
def test_people_come_commonest_first_without_eponyms_or_deleted_documents(index, limit):
    expected = [("Piotr Nowak", 4), ("Jan Kowalski", 3), ("Ewa Żółtowska", 2), ("Janina Kowalska", 1)]
    assert counts(index.people(limit=limit)) == expected
    assert counts(index.people(limit=2)) == expected[:2]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("kowal", ["Jan Kowalski", "Janina Kowalska"]),
        ("JAN K", ["Jan Kowalski"]),
        ("Kowalska, J", ["Janina Kowalska"]),
        ("zolt", ["Ewa Żółtowska"]),
        ("Żół", ["Ewa Żółtowska"]),
        ("jan now", []),
        ("żerom", []),
        (".*", []),
    ],
)
def test_completion(index, typed, names):
    assert [entry.name for entry in index.people(typed, brief=True)] == names


def test_forms_and_companions(index):
    [jan] = index.people("jan kow")
    assert jan.forms == (Form("Jan Kowalski", 2), Form("Janowi Kowalskiemu", 1), Form("Kowalskiego", 1))
    pmi = round(log2((2 / 6) / ((3 / 6) * (2 / 6))), 2)
    assert jan.companions == (
        Companion("ewa-zoltowska", "Ewa Żółtowska", 2, pmi),
        Companion("piotr-nowak", "Piotr Nowak", 2, 0.0),
    )


def test_filters_hide_names_forms_and_companions(index):
    assert counts(index.people(fields={"desk": 2021})) == [("Janina Kowalska", 1)]
    [jan] = index.people("jan", since=date(2020, 2, 1), until=date(2020, 12, 31))
    assert (jan.documents, jan.forms) == (1, (Form("Jan Kowalski", 1),))
    assert jan.companions == (Companion("piotr-nowak", "Piotr Nowak", 1, 0.0),)


def test_each_count_in_a_panel_is_what_its_filter_finds(index):
    panel = index.search("kowalskiemu jan", size=1, panel=True).panel
    assert panel.person == "Jan Kowalski"
    assert [period.documents for period in panel.timeline.periods] == [2, 0, 0, 1]
    assert panel.timeline.periods[1] == Period(date(2020, 2, 1), date(2020, 2, 29), 0)
    assert (len(panel.forms), len(panel.companions)) == (3, 2)
    for period in panel.timeline.periods:
        assert index.search("Jan Kowalski", since=period.since, until=period.until).total == period.documents
    for form in panel.forms:
        assert index.search("Jan Kowalski", form=form.text).total == form.documents
    for companion in panel.companions:
        assert index.search(f"Jan Kowalski person:{companion.id}").total == companion.documents


def test_a_topic_has_a_panel_without_forms(index):
    panel = index.search("most", panel=True).panel
    assert (panel.person, panel.forms, counts(panel.companions)) == ("", (), [("Piotr Nowak", 1)])
    assert index.search("hipopotam", panel=True).panel is None


@pytest.mark.parametrize("query", ["jan kowalsky Piotr Nowak", "Jan Kowalski+Nowak"])
def test_one_name_does_not_swallow_the_next(index, query):
    results = index.search(query)
    assert (len(results.persons), results.total) == (2, 2)


def test_bad_requests(index):
    with pytest.raises(odmiana.InputError, match="1 or more"):
        index.people(limit=0)
    with pytest.raises(odmiana.InputError, match="too long"):
        index.people("a" * 200)
    with pytest.raises(odmiana.InputError, match="needs a person"):
        index.search("most", form="Nowaka")
