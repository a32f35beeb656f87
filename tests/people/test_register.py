"""The archive's vote on who is who. The texts are model-written."""

import random

import pytest

import odmiana
from odmiana.engines.directory import EmptyDirectory
from odmiana.names.name import name_of
from odmiana.people import register
from odmiana.people.known_names import KnownNames
from odmiana.people.voting import Vote

TEXTS = [
    *["Minister Leon Gruszko podał się do dymisji."] * 2,
    *["Ustawa Leona Gruszki trafiła do Senatu, mówi Katarzyna Wrzosek."] * 3,
    "Koncert dała Kasia Wrzosek.",
    "Zdaniem Wrzosek koncert się udał.",
    *["Senator Harold Brenton zmarł."] * 3,
    "Firmę przejął Harold Brenton Jr. z Bostonu.",
    *["Poseł Paweł Borowiecki złożył wniosek."] * 3,
    "Lekarz Paweł Borowiecki-Szczuciński pomaga uchodźcom.",
]


class Counted(EmptyDirectory):
    """A directory of given counts, so that a test can name the spellings that an extractor might make."""

    def __init__(self, counts, seen):
        self.counts, self.seen = counts, seen

    def under(self, keys):
        return {own: count for own, count in self.counts.items() if {*keys} & {*name_of(own).keys}}

    def under_both(self, keys, qualifiers):
        return self.under(keys)

    def documents_with(self, phrases):
        return self.seen.get(phrases[0], 0)


@pytest.mark.parametrize(
    ("main", "other", "is_one"),
    [
        ("Szyszko|Jan||m", "Szyszka|Jan||m", True),
        ("Un|Kim Dzong||m", "Unem|Kim Dzong||m", True),
        ("Owsiak|Jerzy||m", "Owsiak|Jurek||m", True),
        ("Tusk|Donald||m", "Tusk Fot|Donald||m", True),
        ("le Pen|Marine||f", "Le|Marine||f", True),
        ("Paweł|Jan|II|m", "Paweł|Jan||m", True),
        ("Kidawa|Małgorzata||f", "Kidawa-Błońska|Małgorzata||f", True),
        ("May|Theresa||f", "Мэй|Тереза||f", True),
        ("Nowak|Tadeusz||m", "Nowaka|Tadeusza||f", True),
        ("Trump|Donald||m", "Trump|Donald|Jr|m", False),
        ("Kukiz|Paweł||m", "Kukiz-Szczuciński|Paweł||m", False),
        ("Carlos|Juan||m", "Varela|Juan Carlos||m", False),
        ("Kubiak|Marek||m", "Kubisz|Marek||m", False),
        ("Nowak|Jan||m", "Nowak|Janina||f", False),
    ],
)
def test_a_rarer_name_goes_to_the_person_or_stays_apart(main, other, is_one):
    seen = {odmiana.text.folded_words(str(name_of(main))): 20}
    vote = Vote(KnownNames(Counted({main: 30, other: 4}, seen), is_multilingual=True), [odmiana.load("pl")])
    assert vote.members(name_of(other))[0].group.name.spelling == (main if is_one else other)
    assert len(vote.members(name_of(main))) == 1 + is_one


def test_a_nominative_that_is_seen_outvotes_a_commoner_guess():
    directory = Counted({"Szyszko|Jan||m": 3, "Szyszka|Jan||m": 30}, {"jan szyszko": 3})
    members = Vote(KnownNames(directory), [odmiana.load("pl")]).members(name_of("Szyszka|Jan||m"))
    assert [str(member.group.name) for member in members] == ["Jan Szyszko", "Jan Szyszka"]


def listed(index, **options):
    return [(entry.id, entry.name, entry.documents) for entry in index.people(limit=None, brief=True, **options)]


def add(index, numbers):
    index.add({"id": number, "text": TEXTS[number], "odd": number % 2} for number in numbers)


def test_every_count_is_the_total_of_its_search(target):
    with odmiana.Index(target, lang="pl") as index:
        add(index, range(len(TEXTS)))
        assert listed(index)[:2] == [("katarzyna-wrzosek", "Katarzyna Wrzosek", 5), ("leon-gruszko", "Leon Gruszko", 5)]
        for fields in ({}, {"odd": 1}):
            for entry in index.people(limit=None, fields=fields):
                query = f"person:{entry.id}"
                assert index.search(query, fields=fields).total == entry.documents
                for form in entry.forms:
                    assert index.search(query, fields=fields, form=form.text).total == form.documents
                for other in entry.companions:
                    assert index.search(f"{query} person:{other.id}", fields=fields).total == other.documents
        assert index.search("Harold Brenton Jr.").found_as.person == 1
        assert index.search("Paweł Borowiecki-Szczuciński").total == 1


def test_the_register_follows_each_write_and_an_old_id_leads_to_its_successor(target):
    with odmiana.Index(target, lang="pl") as index, odmiana.Index(target) as reader:
        add(index, [5])
        assert listed(reader) == [("kasia-wrzosek", "Kasia Wrzosek", 1)]
        add(index, [2, 3])
        results = reader.search("person:kasia-wrzosek")
        assert (results.total, results.persons[0].id) == (3, "katarzyna-wrzosek")
        assert ("kasia-wrzosek", "Kasia Wrzosek", 1) not in listed(reader)
        index.delete([2, 3])
        assert listed(reader) == [("kasia-wrzosek", "Kasia Wrzosek", 1)]
        assert reader.search("person:katarzyna-wrzosek").total == reader.search("person:nobody").total == 0


def test_the_order_of_indexing_changes_nothing(tmp_path):
    lists = []
    for seed in range(3):
        with odmiana.Index(tmp_path / f"{seed}.db", lang="pl") as index:
            for number in random.Random(seed).sample(range(len(TEXTS)), len(TEXTS)):
                add(index, [number])
                index.people(brief=True)
            lists.append(listed(index))
    assert lists[0] == lists[1] == lists[2]


def test_a_filter_shows_only_a_spelling_that_its_documents_have(tmp_path):
    with odmiana.Index(tmp_path / "index.db", lang="pl") as index:
        add(index, [2, 4, 5])
        assert listed(index, fields={"odd": 1}) == [("kasia-wrzosek", "Kasia Wrzosek", 1)]


def test_a_register_that_starts_afresh_keeps_its_people_until_the_index_changes(tmp_path, monkeypatch):
    with odmiana.Index(tmp_path / "news.db", lang="pl") as index:
        index.add({"id": at, "text": text} for at, text in enumerate(TEXTS))
        listed = index.people()
        monkeypatch.setattr(register, "MOST_REMEMBERED", 0)
        with monkeypatch.context() as patched:
            patched.delattr(Vote, "members")
            assert index.people() == listed
        monkeypatch.setattr(register, "MOST_INHERITED", 1)
        assert index.people() == listed
        index.delete(["0"])
        assert sum(own.documents for own in index.people()) == sum(own.documents for own in listed) - 1
