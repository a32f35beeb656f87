"""One table of pairs (model-written), put to every feature that decides whether two names are one person's."""

from typing import NamedTuple

import pytest

import odmiana
from odmiana import Document
from tests.rewriting.site import ids, match, search, site_index


class Pair(NamedTuple):
    asked: str
    written: str
    is_same: bool
    is_one_entry: bool

    def __str__(self):
        return f"{self.asked}/{self.written}"


SAME = [
    ("Małgorzata Kidawa", "Małgorzata Kidawa-Błońska"),
    ("Recep Tayyip Erdogan", "Tayyip Erdogan"),
    ("Jan Rokita", "Jan Maria Rokita"),
    ("Katarzyna Nowak", "Kasia Nowak"),
    ("Jakub Wiśniewski", "Kuba Wiśniewski"),
    ("Jurek Owsiak", "Jerzy Owsiak"),
    ("Małgorzata Sikora", "Gosia Sikora"),
    ("Gerhard Schröder", "Gerhard Schroeder"),
    ("Thomas Mueller", "Thomas Müller"),
    ("Viktor Orbán", "Wiktor Orban"),
    ("Lech Wałęsa", "Lech Walesa"),
    ("Zbigniew Lewandowski", "Zbigniew Lewandwoski"),
    ("Aleksander Sołżenicyn", "Aleksandr Sołżenicyn"),
    ("Władimir Putin", "Vladimir Putin"),
]
# A search finds these, but a list keeps them apart: a shorter name may be several people's.
SAME_BUT_LISTED_APART = []
# These count only where no document has the name as it was asked for.
TRANSCRIBED = [
    ("Wołodymyr Zełenski", "Volodymyr Zelenskyj"),
    ("Michaił Gorbaczow", "Mikhail Gorbachev"),
]
DIFFERENT = [
    ("Jan Nowak", "Janina Nowak"),
    ("Jan Nowak", "Janusz Nowak"),
    ("Jan Nowak", "Jan Nowakowski"),
    ("Anna Zając", "Joanna Zając"),
    ("Piotr Kowalski", "Paweł Kowalski"),
    ("Marek Kubiak", "Marek Kubisz"),
    ("Lech Kaczyński", "Jarosław Kaczyński"),
    ("Stanisław Mazur", "Stanisława Mazur"),
    ("Aleksander Wójcik", "Aleksandra Wójcik"),
    ("Marian Dudek", "Mariusz Dudek"),
    ("Adam Wolski", "Adam Wilski"),
    ("Ewa Bielska-Krupa", "Ewa Bielska-Sowa"),
]
PAIRS = [
    *(Pair(*names, True, True) for names in SAME),
    *(Pair(*names, True, False) for names in SAME_BUT_LISTED_APART + TRANSCRIBED),
    *(Pair(*names, False, False) for names in DIFFERENT),
]
TEXTS = {
    name: f"Jak powiedział{'a' * name.split()[0].endswith('a')} wczoraj {name}, budżet jest gotowy."
    for pair in PAIRS
    for name in (pair.asked, pair.written)
    if name not in dict(TRANSCRIBED)
}
IDS = {name: str(number) for number, name in enumerate(TEXTS)}
DOCUMENTS = {name: Document(IDS[name], text) for name, text in TEXTS.items()}

pytestmark = pytest.mark.parametrize("pair", PAIRS, ids=str)


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target, lang="pl") as index:
        index.add(DOCUMENTS.values())
        yield index


@pytest.fixture(scope="module")
def enriched(server_url):
    with site_index(server_url, {IDS[name]: {"text": text} for name, text in TEXTS.items()}) as name:
        url = f"{server_url}/{name}"
        odmiana.enrich(url, ["text"])
        yield url, odmiana.Rewriter("pl", index=url)


def test_search(index, pair):
    assert (IDS[pair.written] in {hit.id for hit in index.search(pair.asked).hits}) == pair.is_same


def test_rewriter(enriched, pair):
    url, rewriter = enriched
    assert (IDS[pair.written] in ids(search(url, rewriter.rewrite(match(pair.asked))))) == pair.is_same


def test_match(pair):
    assert bool(odmiana.match([pair.asked], [pair.written])[0]) == pair.is_same


def test_people(index, pair):
    listed = {entry.name: entry.documents for entry in index.people(limit=None, brief=True)}
    counts = [listed[name] for name in (pair.asked, pair.written) if name in listed]
    assert counts == ([2] if pair.is_one_entry else [1, 1] if pair.asked in TEXTS else [1])


def test_namesakes_in_an_index(index, pair):
    found = index.namesakes(pair.asked)
    assert (
        IDS[pair.written] in {*found.ungrouped, *(id_ for group in found.groups for id_ in group.ids)}
    ) == pair.is_same


def test_namesakes_among_documents(pair):
    documents = [DOCUMENTS[name] for name in (pair.asked, pair.written) if name in DOCUMENTS]
    found = odmiana.group_namesakes(pair.asked, documents, lang="pl")
    assert any(IDS[pair.written] in group.ids for group in found.groups) == pair.is_same
