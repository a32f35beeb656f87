"""An application's enriched index, opened as an `Index`. The texts are model-written."""

import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.engines.server.names import PATTERN_LENGTH
from odmiana.engines.server.unfolding import patterns
from odmiana.text import fold
from tests.conftest import call_server
from tests.proxy.conftest import running
from tests.rewriting.site import add, ids, search

POSTS = {
    "nom": {"title": "Lech Wałęsa w Gdańsku", "body": "<p>Lech Wałęsa mówił o żegludze. Był tam Jan Kowalski.</p>"},
    "dat": {"title": "Nagroda", "body": "Nagrodę wręczono Lechowi Wałęsie. Żegluga ruszy więc wiosną."},
    "wife": {"title": "Książka", "body": "Danuta Wałęsa napisała książkę."},
    "apart": {
        "title": "Sport",
        "body": "Jan Nowak i Piotr Kowalski wygrali. Pisze o tym wp.pl oraz O'Brien z Gießen i Bonn.",
    },
}
TEXT = {"type": "text"}
STOPPING = {"analysis": {"analyzer": {"stopping": {"type": "standard", "stopwords": ["więc"]}}}}
BODIES = {
    "standard": TEXT,
    "stop words": TEXT | {"analyzer": "stopping"},
    "no positions": TEXT | {"index_options": "freqs"},
    "sub-field": {"type": "keyword", "fields": {"words": TEXT}},
    "copied": TEXT | {"index": False, "copy_to": "everything"},
    "cased": TEXT | {"analyzer": "whitespace"},
}


def enriched_posts(url, body=TEXT):
    properties = {"title": TEXT, "body": body, "everything": TEXT}
    call_server("PUT", url, {"settings": STOPPING, "mappings": {"properties": properties}})
    add(url, POSTS)
    odmiana.enrich(url, ["title", "body"], lang="pl")
    return odmiana.Index(url)


@pytest.fixture
def posts(server_target):
    with enriched_posts(server_target) as index:
        yield index


def found(index, query, **options):
    return {hit.id for hit in index.search(query, size=None, snippets=False, **options).hits}


def test_names_and_words_are_found_in_any_form_with_or_without_diacritics(posts):
    for query in ("Lech Wałęsa", "lecha walesy", "żegluga", "zegluga", "Wałęsa -książka"):
        assert found(posts, query) == {"nom", "dat"}, query
    assert found(posts, "Jan Kowalski") == found(posts, '"mowil o zegludze"') == {"nom"}
    assert found(posts, '"nagroda wręczono"~') == {"dat"}
    assert found(posts, '"zegludze o mowil"') == found(posts, "x" * 900) == set()


def test_a_hit_has_its_title_and_marked_passages_without_markup(posts):
    first, second = posts.search("Lech Wałęsa", explain=True, panel=True).hits
    assert (first.id, first.title.text) == ("nom", "Lech Wałęsa w Gdańsku")
    assert "<p>" not in first.snippets[0].text
    passage = second.snippets[0]
    assert [passage.text[start:end] for start, end in passage.highlights] == ["Lechowi Wałęsie"]


def test_people_namesakes_and_info(posts, server_target):
    listed = posts.people(limit=None)
    assert (listed[0].name, listed[0].documents) == ("Lech Wałęsa", 2)
    assert [entry.name for entry in posts.people("dan", brief=True)] == ["Danuta Wałęsa"]
    assert {frozenset(group.ids) for group in posts.namesakes("Wałęsa").groups} >= {frozenset({"wife"})}
    info = posts.info()
    assert (info.documents, info.lang, info.is_current) == (len(POSTS), "pl", True)
    assert {document.id for document in posts.documents()} == set(POSTS)
    add(server_target, {"late": {"body": "List do Lecha Wałęsy."}})
    assert found(posts, "Lech Wałęsa", only="person") == {"nom", "dat", "late"}


@pytest.mark.parametrize("body", BODIES)
def test_no_mapping_finds_less_than_the_words_as_typed(server_target, body):
    queries = ["wp.pl", "O'Brien", "Gießen", "Żegluga ruszy", "więc Nagrodę", "więc napisała", "Lechowi Wałęsie."]
    with enriched_posts(server_target, BODIES[body]) as index:
        for query in queries:
            plain = {"query": query, "operator": "and", "fields": ["body*", "everything"], "lenient": True}
            hits = call_server("POST", f"{server_target}/_search", {"query": {"multi_match": plain}})["hits"]["hits"]
            assert hits or query == "więc napisała"
            assert {hit["_id"] for hit in hits} <= found(index, query) < set(POSTS), query
        assert found(index, "książka -więc") == {"wife"}
        assert found(index, "Lech Wałęsa") == {"nom", "dat"}


def asking(text, fields=("title", "body"), operator="and"):
    return {"query": {"multi_match": {"query": text, "fields": list(fields), "operator": operator}}}


def test_every_count_equals_its_click_in_a_search_and_through_the_proxy(posts, server_url, server_target):
    add(server_target, {"late": {"body": "List do Lecha Wałęsy."}})
    listed = posts.people(limit=None)
    assert (listed[0].id, listed[0].documents) == ("lech-walesa", 3)
    with running(server_url) as proxy:
        for entry in listed:
            own = found(posts, f"person:{entry.id}")
            assert len(own) == entry.documents
            assert ids(search(server_target.replace(server_url, proxy), asking(f"person:{entry.id}"))) == own
    companions = posts.search("person:lech-walesa", panel=True).panel.companions
    assert companions
    for other in companions:
        assert posts.search(f"person:lech-walesa person:{other.id}").total == other.documents


def test_an_id_in_a_body_keeps_to_its_fields_words_and_own_hits(posts, server_target):
    def hits(body, **options):
        return ids(search(server_target, odmiana.Rewriter("pl", index=server_target, **options).rewrite(body)))

    assert hits(asking("person:lech-walesa wiosną")) == {"dat"}
    assert hits(asking("person:lech-walesa", ["title"])) == {"nom"}
    assert hits(asking("person:nikt-taki")) == set()
    loose = asking("person:jan-kowalski", operator="or")
    assert (hits(loose), hits(loose, drop_namesakes=True)) == ({"nom", "apart"}, {"nom"})


def test_a_firm_is_told_from_a_person_by_the_forms_that_documents_use(posts, server_target):
    add(server_target, {f"firm{n}": {"body": "Marcin Gold zarobił. Ma lokatę w Marcin Gold."} for n in range(10)})
    odmiana.enrich(server_target)
    assert found(posts, "Marcin Gold")
    assert posts.people("marcin") == []
    assert found(posts, "Lech Wałęsa", form="Lechowi Wałęsie") == {"dat"}


def test_many_names_fit_the_limit_on_clauses(posts):
    others = "Beata Szydło, Donald Tusk, Andrzej Duda, Angela Merkel, Adam Małysz, Ewa Kopacz, Marek Belka, Jan Lis"
    assert found(posts, "Lech Wałęsa OR " + others.replace(",", " OR")) == {"nom", "dat"}


def test_words_in_nested_documents(server_target):
    call_server("PUT", server_target, {"mappings": {"properties": {"comments": {"type": "nested"}}}})
    add(server_target, {"1": {"comments": [{"text": "O żegludze z Lechem Wałęsą."}]}, "2": {"comments": []}})
    odmiana.enrich(server_target, ["comments.text"])
    with odmiana.Index(server_target) as index:
        assert found(index, "Lech Wałęsa żegluga") == {"1"}


def test_what_it_cannot_serve_is_refused_and_nothing_is_written(posts, server_target):
    before = call_server("GET", f"{server_target}/_mapping")
    for write in (lambda: posts.add([{"id": "new", "text": "Jan Nowak"}]), lambda: posts.delete(["nom"])):
        with pytest.raises(odmiana.EngineError, match="enriched index"):
            write()
    for options in ({"since": date(2020, 1, 1)}, {"fields": {"a": "b"}}, {"order": "date"}):
        with pytest.raises(odmiana.InputError, match="an enriched index cannot be"):
            posts.search("Lech Wałęsa", **options)
    with pytest.raises(odmiana.InputError, match="filtered by date"):
        posts.people(until=date(2020, 1, 1))
    assert (call_server("GET", f"{server_target}/_mapping"), posts.info().documents) == (before, len(POSTS))
    odmiana.enrich(server_target, remove=True)
    with pytest.raises(odmiana.EngineError, match="no longer enriched"):
        posts.info()


WORDS = st.text("aąlłzżź1", min_size=1, max_size=12) | st.text("еёж", min_size=1)


@given(st.lists(WORDS, max_size=60), WORDS)
def test_patterns_match_just_the_words_that_fold_alike(words, other):
    folded = set(map(fold, words))
    made = patterns(folded)
    assert all(len(pattern) <= PATTERN_LENGTH for pattern in made)
    for word in [*words, other, *(word[:-1] for word in words)]:
        assert any(re.fullmatch(pattern, word) for pattern in made) == (fold(word) in folded)
