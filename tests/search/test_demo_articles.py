"""Searches over the demo's articles, on every engine."""

import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana

DEMO = Path(__file__).parents[2] / "demo"
QUERIES = [json.loads(line) for line in (DEMO / "queries.jsonl").read_text(encoding="utf-8").splitlines()]
ARTICLES = {document.id: document for document in odmiana.read(DEMO / "articles.jsonl")}


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target) as opened:
        opened.add(ARTICLES.values())
        yield opened


def ids(results):
    return [hit.id for hit in results.hits]


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query["query"])
def test_each_demo_query_finds_exactly_its_articles(index, query):
    results = index.search(query["query"], size=None)
    best = [hit.id for hit in results.hits if hit.found_as == "person" or not results.persons]
    assert sorted(best) == sorted(query["relevant"])
    assert ids(results)[: len(best)] == best


@pytest.mark.parametrize("query", ["Jan Kowalski", "kowalski budżet", "most"])
@pytest.mark.parametrize("order", ["score", "date"])
def test_pages_neither_repeat_nor_skip_a_hit(index, query, order):
    everything = index.search(query, size=None, order=order)
    pages = [index.search(query, page=page, size=3, order=order) for page in range(1, 8)]
    assert [found for page in pages for found in ids(page)] == ids(everything)
    assert {page.total for page in pages} == {len(everything.hits)}
    assert everything.total > 3


def test_filters_narrow_by_day_and_by_field(index):
    everything = [ARTICLES[found] for found in ids(index.search("Jan Kowalski", size=None))]
    first, last = sorted(document.date.date() for document in everything)[2:6:3]
    dated = index.search("Jan Kowalski", size=None, since=first, until=last)
    assert set(ids(dated)) == {document.id for document in everything if first <= document.date.date() <= last}
    in_section = index.search("Jan Kowalski", size=None, fields={"section": ["SAMORZĄD", "none"]})
    assert set(ids(in_section)) == {document.id for document in everything if document.fields["section"] == "Samorząd"}
    assert 0 < in_section.total < len(everything)


def test_a_filtered_out_name_is_not_offered_as_a_correction(index):
    assert index.search("Marek Wrubel").persons[0].corrected
    (person,) = index.search("Marek Wrubel", until=date(1990, 1, 1)).persons
    assert (person.corrected, person.matches) == (False, ())


def test_highlights_mark_the_forms_of_the_person_and_the_topic(index):
    (hit,) = [hit for hit in index.search("Jan Kowalski budżet").hits if hit.id == "budzet-projekt"]
    marked = {passage.text[start:end] for passage in (hit.title, *hit.snippets) for start, end in passage.highlights}
    assert marked == {"Jan Kowalski", "Kowalskiego", "budżetu"}


def test_an_explanation_adds_up_to_the_score(index):
    hits = index.search("kowalski wróbel budżet", explain=True).hits
    assert hits
    for hit in hits:
        assert len(hit.explanation) >= 3
        assert sum(reason.score for reason in hit.explanation) == pytest.approx(hit.score, abs=0.01)


def test_streets_are_found_only_when_asked_for(index):
    plain = set(ids(index.search("Stefan Brzozowiec")))
    assert set(ids(index.search("Stefan Brzozowiec", eponyms=True))) > plain
    assert set(ids(index.search("ulica Stefana Brzozowca"))) - plain


@pytest.mark.parametrize("options", [{"query": "Janowi Kowalskiemu", "exact": True}, {"query": '"Janowi Kowalskiemu"'}])
def test_exact_words_are_not_expanded(index, options):
    results = index.search(**options, size=None)
    assert results.persons == ()
    assert set(ids(results)) == {
        found for found, document in ARTICLES.items() if "Janowi Kowalskiemu" in document.content
    }


SYNTAX = [
    *"\"'*?()[]{}:^~\\/%_;-.|&!",
    " AND ",
    " OR ",
    "NEAR(",
    "--",
    "\x00",
    "Jan",
    "Kowalski",
    "van",
    "II",
    "J",
    *"    ",
]


@given(st.lists(st.sampled_from(SYNTAX), max_size=15).map("".join) | st.text(max_size=30))
def test_no_query_is_taken_for_engine_syntax(index, query):
    results = index.search(query, explain=True)
    assert len(results.hits) == min(10, results.total)
