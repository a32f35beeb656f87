"""Rewritten bodies on a real index that knows nothing of us."""

import asyncio
import json

import pytest
from click.testing import CliRunner
from elasticsearch import AsyncElasticsearch, Elasticsearch
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.cli import main
from tests.conftest import call_server
from tests.rewriting.site import JAN, KOWALSKI, ids, match, on_servers_with, ranked, search, site_index


def leaves(text):
    return [
        match(text)["query"],
        {"multi_match": {"query": text, "fields": ["title^2", "text"], "type": "cross_fields", "operator": "and"}},
        {"query_string": {"query": text, "default_field": "text", "default_operator": "AND"}},
        {"query_string": {"query": f"({'~ AND '.join(text.split())}~)", "fields": ["text"], "fuzziness": 0}},
        {"simple_query_string": {"query": text, "fields": ["text"], "default_operator": "and"}},
    ]


def wrapped(query):
    return [
        query,
        {"bool": {"should": [query], "minimum_should_match": 1}},
        {"dis_max": {"queries": [{"bool": {"must": query}}]}},
        {"function_score": {"query": query, "functions": [{"weight": 2}]}},
    ]


def test_each_kind_of_query_finds_every_form_and_keeps_the_other_words(site, rewriter):
    assert ids(search(site, match("Jan Kowalski"))) == {"nominative", "apart"}
    for text, wanted in [("Jan Kowalski", KOWALSKI), ("budżet Jana Kowalskiego", {"nominative", "dative"})]:
        for query in (query for leaf in leaves(text) for query in wrapped(leaf)):
            assert ids(search(site, rewriter.rewrite({"query": query}))) == wanted, query


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ({"match_phrase": {"text": "Jan Kowalski"}}, JAN),
        ({"match_phrase": {"text": "Jan Kowalski nagrodę"}}, {"dative"}),
        ({"query_string": {"query": '"Jan Kowalski"', "fields": ["text"]}}, JAN),
        ({"query_string": {"query": "+Kowalski -budżet +status:draft", "fields": ["text"]}}, None),
        ({"nested": {"path": "comments", **match("Jan Kowalski", "comments.text")}}, {"nobody"}),
        (match("lech walesa")["query"], {"accented"}),
        (match("Michael O'Leary")["query"], {"curly"}),
        (match("Janina Kowalska")["query"], {"woman"}),
        (match("Tomasz Lis")["query"], set()),
    ],
)
def test_phrases_conditions_and_spellings(site, rewriter, query, wanted):
    if wanted is None:  # the conditions bind what is added, and the original's hits stay
        wanted = ids(search(site, {"query": query})) | {"instrumental"}
    assert ids(search(site, rewriter.rewrite({"query": query}))) == wanted


def test_the_default_needs_the_whole_name_and_aliases_apply(site):
    strict = odmiana.Rewriter("pl", aliases=["Wielki Elektryk = Lech Wałęsa"])
    assert ids(search(site, strict.rewrite(match("Jan Kowalski")))) == JAN | {"apart"}
    assert ids(search(site, strict.rewrite(match("Wielki Elektryk")))) == {"accented"}


def test_highlights_and_query_names_cover_the_new_hits(site, rewriter):
    body = match("Jan Kowalski", _name="ours") | {"highlight": {"fields": {"text": {}}}}
    hits = {hit["_id"]: hit for hit in rewriter.rerank(search(site, rewriter.rewrite(body)))["hits"]["hits"]}
    assert "Janowi Kowalskiemu</em>" in hits["dative"]["highlight"]["text"][0].replace("</em> <em>", " ")
    assert hits["dative"]["matched_queries"] == ["ours"]


def test_reranking_puts_namesakes_last(site, rewriter):
    response = search(site, rewriter.rewrite(match("Jan Kowalski")))
    reranked = rewriter.rerank(response)
    assert ranked(response).index("apart") < ranked(response).index("surname")
    assert set(ranked(reranked)[:3]) == JAN
    assert ranked(reranked).index("surname") < ranked(reranked).index("namesake")
    scores = [{hit["_id"]: hit["_score"] for hit in each["hits"]["hits"]} for each in (response, reranked)]
    assert scores[1]["apart"] < scores[0]["apart"] / 2
    assert reranked["hits"]["total"] == response["hits"]["total"]
    assert "matched_queries" not in json.dumps(reranked)


@pytest.mark.parametrize("own", [{"sort": ["rank"]}, {"collapse": {"field": "status"}}, {"size": 0}])
def test_an_order_of_its_own_is_not_reranked(site, rewriter, own):
    response = search(site, rewriter.rewrite(match("Jan Kowalski") | own))
    assert response["hits"]["total"]["value"] == len(KOWALSKI)
    assert rewriter.rerank(response) == response


@pytest.mark.parametrize("width", [1, 6, 20, 40])
def test_many_persons_and_fields_stay_under_the_clause_limit(server_url, width):
    text = "Jan Kowalski Anna Nowak Lech Wałęsa Donald Tusk Adam Małysz Ewa Kopacz"
    fields = [f"field{number}" for number in range(width)]
    rewriter = odmiana.Rewriter("pl", fields=fields, surname_alone=True)
    documents = {"all": dict.fromkeys(fields, text)}
    with site_index(server_url, documents, {}) as name:
        body = rewriter.rewrite({"query": {"multi_match": {"query": text, "fields": fields}}})
        assert ids(search(f"{server_url}/{name}", body)) == {"all"}
    assert width > 6 or "Kowalskiego" in json.dumps(body)


def text_queries(*texts):
    return st.sampled_from(texts).flatmap(
        lambda text: st.sampled_from([*leaves(text), {"match": {"text": text}}, {"match_phrase": {"text": text}}])
    )


TEXT_QUERIES = text_queries("Jan Kowalski", "Kowalskiego", "lech walesa", "Piotr Kowalski wyścig", "budżet")
# A filter that repeats a searched name is rewritten with it, so these have names of their own.
FILTERS = text_queries("Janem Kowalskim", "Kowalski", "Lech Wałęsa", "budżet") | st.sampled_from(
    [{"term": {"status": "public"}}, {"range": {"rank": {"gte": 2}}}]
)
SCORING = st.recursive(
    TEXT_QUERIES,
    lambda inner: (
        inner.flatmap(lambda query: st.sampled_from(wrapped(query)))
        | st.builds(lambda one, other: {"bool": {"should": [one, other]}}, inner, inner)
    ),
    max_leaves=3,
)
SOME_FILTERS = st.lists(FILTERS, max_size=1)


@given(query=SCORING, keep=SOME_FILTERS, drop=SOME_FILTERS, after=SOME_FILTERS, shape=st.integers(0, 3))
def test_no_rewrite_loses_a_hit_or_returns_what_the_filters_exclude(site, rewriter, query, keep, drop, after, shape):
    def body(scoring):
        filtered = wrapped({"bool": {"must": scoring, "filter": keep, "must_not": drop}})[shape]
        return {"query": filtered, "post_filter": {"bool": {"filter": after}}}

    found = ids(search(site, rewriter.rewrite(body(query))))
    assert ids(search(site, body(query))) <= found <= ids(search(site, body({"match_all": {}})))


@on_servers_with("elasticsearch 9")
def test_the_official_clients_and_the_dsl(server_url, rewriter):
    from elasticsearch.dsl import Search

    async def asynchronously(name):
        async with AsyncElasticsearch(server_url) as client:
            return await client.search(index=name, **body)

    body = rewriter.rewrite(match("Jan Kowalski") | {"from": 0, "size": 3})
    with site_index(server_url) as name, Elasticsearch(server_url) as client:
        built = Search(using=client, index=name).query("match_phrase", text="Jan Kowalski")
        responses = [
            client.search(index=name, **body),
            asyncio.run(asynchronously(name)),
            built.update_from_dict(rewriter.rewrite(built)).execute(),
        ]
    assert [ids(rewriter.rerank(response)) for response in responses] == [JAN] * 3


@on_servers_with("synonyms")
def test_synonym_rules_need_no_reindexing(server_url):
    settings = json.loads(CliRunner().invoke(main, ["synonyms", "--json", "Jan Kowalski", "Lech Wałęsa"]).stdout)
    field = {"type": "text", "analyzer": "standard"}
    mapping = {"properties": {"text": field}}
    with site_index(server_url, mapping=mapping) as name:
        url = f"{server_url}/{name}"
        call_server("POST", f"{url}/_close")
        call_server("PUT", f"{url}/_settings", settings)
        call_server("POST", f"{url}/_open?wait_for_active_shards=1")
        call_server("PUT", f"{url}/_mapping", {"properties": {"text": field | {"search_analyzer": "odmiana_search"}}})
        assert ids(search(url, {"query": {"match_phrase": {"text": "Jan Kowalski"}}})) == JAN
        assert ids(search(url, match("lech walesa"))) == {"accented"}


@pytest.mark.parametrize(("field", "wanted"), [("label", {"fox"}), ("status", set())])
def test_a_field_with_no_positions_keeps_its_hits(site, field, wanted):
    rewriter = odmiana.Rewriter("pl", fields=[field], surname_alone=True)
    assert ids(search(site, rewriter.rewrite(match("Jan Kowalski", field, analyzer="standard")))) == wanted


def test_nor_do_the_other_words_of_a_query_string_fail_on_it(site):
    rewriter = odmiana.Rewriter("pl", fields=["label"], surname_alone=True)
    body = {"query": {"query_string": {"query": "Jan Kowalski biało-czerwony", "fields": ["label"]}}}
    assert ids(search(site, rewriter.rewrite(body))) == {"fox"}
