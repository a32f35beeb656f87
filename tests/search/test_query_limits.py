"""Queries that strain an engine or the filters, on every engine. The articles are model-written."""

from itertools import pairwise

import pytest

import odmiana

ADJECTIVES = ["dobry", "nowy", "wielki", "polski", "czarny", "biały", "stary", "młody"]
ARTICLES = [
    {"id": "adjectives", "text": " ".join(ADJECTIVES), "date": "2020-01-01"},
    {"id": "verb", "text": "Radni mogli poprzeć budżet.", "date": "2020-01-01"},
    {"id": "old", "text": "Poseł Zbigniew Wrzosek poparł budżet.", "date": "2010-01-01"},
]


@pytest.fixture
def index(target):
    with odmiana.Index(target, lang="pl") as opened:
        opened.add(ARTICLES)
        yield opened


def found(index, query):
    return {hit.id for hit in index.search(query, size=None).hits}


def test_words_with_many_forms_may_stand_together(index):
    for query in ("dobry nowy", '"dobrego nowego"~', f'"{" ".join(ADJECTIVES)}"~'):
        assert found(index, query) == {"adjectives"}, query
    assert found(index, '"nowy dobry"~') == set()


def test_many_inflecting_phrases_fit_in_a_servers_limit_of_clauses(index):
    pairs = [*pairwise(ADJECTIVES), *pairwise(ADJECTIVES[::2])]
    assert found(index, " OR ".join(f'"{one} {other}"~' for one, other in pairs)) == {"adjectives"}


def test_a_capital_costs_a_common_word_none_of_its_forms(index):
    assert found(index, "Może") == found(index, "może") == {"verb"}


def test_an_excluded_person_is_not_named_from_a_document_that_the_filters_hide(index):
    for query in ("budżet -Zbigniew Wrzosk", "budżet -person:zbigniew-wrzosek"):
        assert "Zbigniew Wrzosek" not in index.search(query, since="2019-01-01").excluded
        assert index.search(query).excluded == ("Zbigniew Wrzosek",)
