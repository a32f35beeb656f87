"""Rewritten bodies on an index that has our name fields."""

import pytest
from hypothesis import given

import odmiana
from tests.conftest import call_server
from tests.rewriting.site import JAN, TEXTS, add, ids, match, ranked, search, site_index
from tests.rewriting.test_untouched import SCORING, SOME_FILTERS

LATE = {"late": {"text": "List do Jana Kowalskiego.", "status": "public"}}


@pytest.fixture(scope="module")
def enriched(server_url):
    with site_index(server_url) as name:
        url = f"{server_url}/{name}"
        odmiana.enrich(url, ["text"])
        add(url, LATE)
        yield url


def found(url, body, **options):
    """With namesakes dropped. The surname alone may be either Kowalski's, so it is left out of the answer."""
    rewriter = odmiana.Rewriter("pl", index=url, drop_namesakes=True, **options)
    return ids(search(url, rewriter.rewrite(body))) - {"surname"}


@pytest.mark.parametrize("text", ["Jan Kowalski", "janem kowalskim", "Kowalski Jan", "Jan Kowlaski"])
def test_a_full_name_drops_the_wrong_people_and_finds_documents_not_yet_enriched(enriched, text):
    assert found(enriched, match(text)) - {"late"} == JAN
    assert text == "Jan Kowlaski" or "late" in found(enriched, match(text))


def test_by_default_the_wrong_people_stay_and_come_last(enriched):
    order = ranked(search(enriched, odmiana.Rewriter("pl", index=enriched).rewrite(match("Jan Kowalski"))))
    assert set(order) >= JAN | {"late"}
    assert order[-1] == "apart"


def test_dropping_keeps_literal_matches_other_words_and_half_typed_names(server_url):
    texts = {"tags": "tagi: jan kowalski, sport", "topic": "Podatki wzrosną.", "apart": TEXTS["apart"]}
    with site_index(server_url, {name: {"text": text} for name, text in texts.items()} | LATE) as name:
        odmiana.enrich(url := f"{server_url}/{name}", ["text"])
        assert found(url, match("Jan Kowalski")) == {"tags", "late"}
        assert found(url, match("Jan Kowalski podatki", operator="or")) == {"tags", "late", "topic"}
        typing = {"multi_match": {"query": "Jan Kowal", "type": "bool_prefix", "operator": "and", "fields": ["text"]}}
        assert found(url, {"query": typing}) == {"tags", "apart"}


@pytest.mark.parametrize("drop", [False, True])
def test_after_a_partial_update_the_new_name_matches_and_the_old_one_does_not(server_url, drop):
    documents = {"changed": {"text": "Donald Tusk przyjechał."}, "other": {"text": "Beata Szydło wyjechała."}}
    with site_index(server_url, documents) as name:
        odmiana.enrich(url := f"{server_url}/{name}", ["text"])
        call_server("POST", f"{url}/_update/changed?refresh=true", {"doc": {"text": "Rozmowa z Beatą Szydło."}})
        rewriter = odmiana.Rewriter("pl", index=url, drop_namesakes=drop)
        assert ids(search(url, rewriter.rewrite(match("Beata Szydło")))) == {"changed", "other"}
        assert ids(search(url, rewriter.rewrite(match("Donald Tusk")))) == set()


def test_field_boosts_order_the_hits_and_the_name_fields_add_some(server_url):
    documents = {
        "title": {"title": "Powrót Donalda Tuska", "text": "Polityk wraca do kraju."},
        "text": {"title": "Pogoda na jutro", "text": "Na końcu mówiono o Donaldzie Tusku."},
        "middle": {"title": "Sport", "text": "Wczoraj Jan Maria Rokita wygrał wyścig."},
    }
    with site_index(server_url, documents) as name:
        odmiana.enrich(url := f"{server_url}/{name}", ["title", "text"])
        rewriter = odmiana.Rewriter("pl", index=url)
        for order in (["title", "text"], ["text", "title"]):
            body = {"query": {"multi_match": {"query": "Donald Tusk", "fields": [f"{order[0]}^5", order[1]]}}}
            assert ranked(search(url, rewriter.rewrite(body))) == order
        assert ids(search(url, rewriter.rewrite(match("Janem Rokitą")))) == {"middle"}


def test_a_stranger_finds_no_enriched_document(enriched):
    assert found(enriched, match("Piotr Nowak")) == set()


def test_the_other_words_and_the_filters_still_bind(enriched):
    assert found(enriched, match("Jan Kowalski budżet")) == {"nominative", "dative"}
    filtered = {"bool": {"must": match("Jan Kowalski")["query"], "filter": {"term": {"status": "draft"}}}}
    assert found(enriched, {"query": filtered}) == {"instrumental"}


def test_fields_that_were_not_enriched_go_by_their_own_text(enriched):
    assert found(enriched, match("Jan Kowalski", "author"), fields=["author"]) == {"nobody"}
    both = {"multi_match": {"query": "Jana Kowalskiego", "fields": ["text.analyzed", "author^2"], "operator": "and"}}
    assert found(enriched, {"query": both}, fields=["text", "author"]) == JAN | {"late", "nobody"}
    nested = {"nested": {"path": "comments", **match("Jan Kowalski", "comments.text")}}
    assert found(enriched, {"query": nested}) == {"nobody"}


@pytest.fixture(scope="module")
def informed(enriched):
    return odmiana.Rewriter("pl", index=enriched)


@given(query=SCORING, keep=SOME_FILTERS, drop=SOME_FILTERS)
def test_no_rewrite_returns_what_the_filters_exclude(enriched, informed, query, keep, drop):
    body, allowed = ({"query": {"bool": {"must": must, "filter": keep, "must_not": drop}}} for must in (query, []))
    assert ids(search(enriched, informed.rewrite(body))) <= ids(search(enriched, allowed))


def test_highlighting_survives(enriched):
    body = match("Jan Kowalski") | {"highlight": {"fields": {"text": {}}}}
    hits = search(enriched, odmiana.Rewriter("pl", index=enriched, surname_alone=True).rewrite(body))["hits"]["hits"]
    assert {hit["_id"] for hit in hits if "Kowalski" in hit["highlight"]["text"][0].partition("<em>")[2]} >= JAN


def test_a_query_on_one_of_two_enriched_fields_keeps_to_it_behind_an_alias(server_url):
    documents = {"titled": {"title": "Sukces Jana Kowalskiego", "text": "Nic."}, "told": {"text": "Jan Kowalski śpi."}}
    with site_index(server_url, documents) as name, site_index(server_url, LATE) as plain:
        odmiana.enrich(f"{server_url}/{name}", ["title", "text"])
        call_server(
            "POST", f"{server_url}/_aliases", {"actions": [{"add": {"indices": [name, plain], "alias": f"{name}-all"}}]}
        )
        call_server("POST", f"{server_url}/{name}/_refresh")
        assert found(f"{server_url}/{name}-all", match("Jan Kowalski", "title")) == {"titled"}
        assert found(f"{server_url}/{name}-all", match("Jan Kowalski")) == {"told", "late"}
