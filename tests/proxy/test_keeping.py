"""Through the proxy, nobody finds less than the server itself does, and nobody finds another's documents."""

from contextlib import contextmanager
from urllib.error import HTTPError

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import odmiana
from tests.conftest import call_server, lacking
from tests.proxy.test_proxy import post
from tests.rewriting.site import DOCUMENTS, JAN, add, ids, match, on_servers_with, ranked, search, site_index

MISREAD = {
    "lower": {"text": "tagi: jan kowalski, budżet"},
    "school": {"text": "Uczniowie Szkoły im. Jana Kowalskiego wygrali wyścig."},
    "radio": {"title": "Radio Maryja", "text": "Wywiad w Radiu Maryja trwał godzinę."},
    "updated": {"text": "Donald Tusk przyjechał."},
}
NAMES = ["Jan Kowalski", "Jana Kowalskiego", "Kowalski", "lech walesa", "Piotr Nowak", "Radio Maryja", "Jan Kowal"]
TEXTS = st.builds(
    lambda before, name, after: " ".join([*before, name, *after]),
    st.lists(st.sampled_from(["budżet", "o"]), max_size=1),
    st.sampled_from(NAMES),
    st.lists(st.sampled_from(["budżet", "w", "wyścig", "budż", "Donald Tusk"]), max_size=2),
)
FIELDS = ["title^3", "text"]
SHAPES = [
    "match",
    "match_phrase",
    "match_phrase_prefix",
    "match_bool_prefix",
    "combined_fields",
    "bracketed",
    "quoted",
    "alternatives",
    "simple_groups",
    "query_string",
    "simple_query_string",
    "best_fields",
    "most_fields",
    "cross_fields",
    "phrase",
    "phrase_prefix",
    "bool_prefix",
]
WRAPPERS = [
    lambda query: query,
    lambda query: {"bool": {"must": query, "filter": {"range": {"rank": {"gte": 1}}}}},
    lambda query: {"bool": {"should": [query, {"term": {"status": "draft"}}]}},
    lambda query: {"dis_max": {"queries": [query, match("lis")["query"]], "tie_breaker": 0.3}},
    lambda query: {"function_score": {"query": query, "weight": 2, "min_score": 3}},
    lambda query: {"boosting": {"positive": query, "negative": {"match": {"text": "o"}}, "negative_boost": 0.5}},
    lambda query: {"constant_score": {"filter": query, "boost": 5}},
    lambda query: {"bool": {"filter": query, "should": query}},
]
STRINGS = {
    "bracketed": ("query_string", lambda text: f"(({text}) AND rank:[0 TO 99] AND NOT status:(hidden OR gone))"),
    "quoted": ("query_string", lambda text: "(" + " AND ".join(f'"{word}"' for word in text.split()) + ")"),
    "alternatives": ("query_string", lambda text: f"text:({text})^2 OR (pogoda AND jutro*)"),
    "simple_groups": ("simple_query_string", lambda text: f'({text}) | "rudy lis"'),
}
STRICTNESS = [{}, {"operator": "and"}, *({"minimum_should_match": least} for least in (2, "2<75%", "-1"))]


def leaf(shape, text, strictness, fields=FIELDS):
    if shape in STRINGS:
        kind, write = STRINGS[shape]
        return leaf(kind, write(text), {key: own for key, own in strictness.items() if key == "operator"}, fields)
    if shape in ("match", "match_bool_prefix"):
        return {shape: {"text": {"query": text} | strictness}}
    if shape in ("match_phrase", "match_phrase_prefix"):
        return {shape: {"text": text}}
    if shape == "combined_fields":
        return {shape: {"query": text, "fields": fields} | strictness}
    options = {"query": text} | ({"fields": fields} if fields else {})
    if shape.endswith("query_string"):
        return {shape: options | {key.replace("operator", "default_operator"): own for key, own in strictness.items()}}
    return {"multi_match": options | {"type": shape} | strictness}


@pytest.fixture(scope="module", params=["plain", "enriched"])
def site(server_url, request):
    with site_index(server_url, DOCUMENTS | MISREAD) as name:
        url = f"{server_url}/{name}"
        if request.param == "enriched":
            odmiana.enrich(url, ["title", "text"])
        call_server("POST", f"{url}/_update/updated", {"doc": {"text": "Jan Kowalski przyjechał."}})
        add(url, {"late": {"text": "List do Jana Kowalskiego."}})
        yield name


def assert_keeps(server_url, proxy, site, body):
    """Returns the proxy's outcome."""
    reply = post(f"{proxy}/{site}/_search", {"size": 50} | body)
    assert ids(search(f"{server_url}/{site}", body)) <= ids(reply.json())
    return reply.headers["x-odmiana"]


@pytest.fixture(scope="module", params=SHAPES)
def shape(request, server_url):
    if request.param == "combined_fields":
        try:
            call_server("POST", f"{server_url}/none-*/_search", {"query": leaf(request.param, "a", {})})
        except HTTPError:
            lacking("server with combined_fields")
    return request.param


@settings(max_examples=12)
@given(
    text=TEXTS,
    strictness=st.sampled_from(STRICTNESS),
    wrap=st.sampled_from(WRAPPERS),
    cut=st.sampled_from([{}, {}, {"min_score": 1.5}, {"min_score": 4}]),
)
def test_every_shape_keeps_the_servers_own_hits(server_url, proxy, site, shape, text, strictness, wrap, cut):
    outcome = assert_keeps(server_url, proxy, site, {"query": wrap(leaf(shape, text, strictness))} | cut)
    assert outcome == "rewritten" if "Kowalski" in text else outcome != "failed"


def test_every_shape_gains_the_other_cases(proxy, site, shape):
    assert ids(search(f"{proxy}/{site}", {"query": leaf(shape, "Jan Kowalski", {"operator": "and"})})) >= JAN


PIECES = ["Jan Kowalski", '"Jan Kowalski"', "Piotr Nowak", "budżet", "budż*", "title:Radio", "(o OR w)", "Kowalski~1"]
JOINTS = [" ", " AND ", " OR ", " NOT ", " -", " +", " | ", " AND NOT "]
SYNTAX = st.recursive(
    st.sampled_from(PIECES),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from(JOINTS), inner)
        | st.builds("{}{}{}".format, inner, st.sampled_from(JOINTS), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=60)
@given(text=SYNTAX, kind=st.sampled_from(["query_string", "simple_query_string"]), strict=st.sampled_from(STRICTNESS))
def test_any_query_string_keeps_the_servers_own_hits(server_url, proxy, site, text, kind, strict):
    assert assert_keeps(server_url, proxy, site, {"query": leaf(kind, text, strict)}) != "failed"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("((Jan Kowalski) AND status:(public))", {"nominative", "dative"}),
        ('"Jan Kowalski" AND NOT budżet', {"instrumental"}),
        ("Jan Kowalski rank:[1 TO 1]", {"dative"}),
        ("text:(Jan) AND text:(Kowalski) AND _exists_:rank -nagrodę", {"nominative", "instrumental"}),
        ("ks. Jan Kowalski budżet", {"nominative", "dative"}),
    ],
)
def test_the_rest_of_a_query_string_still_holds(proxy, site, text, wanted):
    assert ids(search(f"{proxy}/{site}", {"query": leaf("query_string", text, {"operator": "and"})})) & JAN == wanted


def test_a_query_in_the_url_is_rewritten(server_url, proxy, site):
    path = f"{site}/_search?q=Jan+Kowalski&df=text&default_operator=AND&size=50"
    assert ids(call_server("GET", f"{proxy}/{path}")) >= JAN | ids(call_server("GET", f"{server_url}/{path}"))
    assert ids(call_server("GET", f"{proxy}/{site}/_search?q=pogoda")) == {"nobody"}


@on_servers_with("elasticsearch 9")
def test_a_retriever_gains_and_keeps(server_url, proxy, site):
    body = {"retriever": {"standard": match("Jan Kowalski")}}
    assert ids(search(f"{proxy}/{site}", body)) >= JAN | ids(search(f"{server_url}/{site}", body))


@on_servers_with("scripts")
@pytest.mark.parametrize(("cut", "gained"), [({}, JAN), ({"min_score": 0.2}, set())])
def test_a_script_that_inverts_the_score_keeps_its_hits(server_url, proxy, site, cut, gained):
    body = {"query": {"script_score": match("Jan Kowalski") | {"script": {"source": "1 / _score"}}}} | cut
    assert ids(search(f"{proxy}/{site}", body)) >= gained | ids(search(f"{server_url}/{site}", body))


def test_the_header_says_why_a_search_was_left_alone(proxy, site):
    headers = post(f"{proxy}/{site}/_search", match("deszczu")).headers
    assert (headers["x-odmiana"], headers["x-odmiana-reason"]) == ("unchanged", "no-person")


def test_a_name_does_not_swamp_an_optional_topic(server_url, proxy):
    texts = {
        "name": "Donald Tusk, Donald Tusk, Donalda Tuska.",
        "topic": "Tusk: podatki emerytury wzrosną.",
        "x": "x y z",
    }
    with site_index(server_url, {key: {"text": text} for key, text in texts.items()}) as name:
        body = match("Donald Tusk podatki emerytury", operator="or")
        assert ranked(search(f"{proxy}/{name}", body)) == ["topic", "name"]


@on_servers_with("synonyms")
def test_a_field_of_edge_grams_gains_the_other_cases(server_url, proxy):
    analysis = {
        "analyzer": {"own": {"tokenizer": "edge", "filter": ["lowercase"]}},
        "tokenizer": {"edge": {"type": "edge_ngram", "min_gram": 2, "max_gram": 15, "token_chars": ["letter"]}},
    }
    mapping = {"properties": {"text": {"type": "text", "analyzer": "own", "search_analyzer": "standard"}}}
    documents = {"his": {"text": "Rozmowa z Andrzejem Dudą."}, "other": {"text": "Andrzej Nowak"}}
    with site_index(server_url, documents, mapping, {"analysis": analysis}) as name:
        assert ids(search(f"{proxy}/{name}", match("Andrzej Duda"))) == {"his"}


@pytest.mark.parametrize("mode", ["avg", "min", "max", "sum"])
def test_a_nested_query_keeps_its_hits_at_the_minimum_score(server_url, proxy, mode):
    comments = [{"text": "Jan Kowalski"}, {"text": "Długo i bez końca mówiono dziś o panu Kowalskim."}]
    with site_index(server_url, {"post": {"comments": comments}}) as name:
        body = {"query": {"nested": {"path": "comments", "score_mode": mode, **match("Jan Kowalski", "comments.text")}}}
        score = search(f"{server_url}/{name}", body)["hits"]["max_score"]
        assert ids(search(f"{proxy}/{name}", body | {"min_score": score * 0.99})) == {"post"}


@pytest.mark.parametrize(
    ("least", "wanted"), [(4, {"dative"}), (3, {"nominative", "dative"}), ("2<75%", {"nominative", "dative"}), (2, JAN)]
)
def test_the_name_counts_toward_minimum_should_match(proxy, site, least, wanted):
    body = {"query": leaf("match", "Janem Kowalskim nagrodę budżet", {"minimum_should_match": least})}
    assert ids(search(f"{proxy}/{site}", body)) & JAN == wanted


@contextmanager
def analysed(server_url, analysis, documents):
    """Yields the name of an index whose `text` has the analyzer `own`."""
    mapping = {"properties": {"text": {"type": "text", "analyzer": "own"}}}
    with site_index(server_url, documents, mapping, {"analysis": analysis}) as name:
        yield name


@pytest.mark.parametrize("shape", ["match", "best_fields", "query_string", "simple_query_string"])
def test_a_stop_word_under_and_is_not_required(server_url, proxy, shape):
    analysis = {"analyzer": {"own": {"type": "standard", "stopwords": ["oraz"]}}}
    with analysed(server_url, analysis, {name: {"text": DOCUMENTS[name]["text"]} for name in [*JAN, "fox"]}) as name:
        body = {"query": leaf(shape, "Jan Kowalski oraz", {"operator": "and"}, ["text"])}
        assert ids(search(f"{proxy}/{name}", body)) == JAN


@on_servers_with("synonyms")
def test_a_form_on_a_trigram_field_needs_all_its_trigrams(server_url, proxy):
    analysis = {
        "analyzer": {"own": {"tokenizer": "three", "filter": ["lowercase"]}},
        "tokenizer": {"three": {"type": "ngram", "min_gram": 3, "max_gram": 3}},
    }
    documents = {"his": {"text": "Mowa Dudzie"}, "other": {"text": "Ludzie jadą do Budy."}}
    with analysed(server_url, analysis, documents) as name:
        assert ids(search(f"{proxy}/{name}", match("Duda"))) == {"his"}


OWNED = {
    login: {"created_by": login, "shared_with": f"{login} anna piotr", "podpis": name, "tresc": text, "title": "Nic"}
    for login, name, text in [
        ("jan", "Jan Kowalski", "Wczoraj Jan Kowalski przedstawił nowy budżet miasta."),
        ("jana", "Jana Kowalskiego", "Radni przyznali nagrodę za budżet dla Jana Kowalskiego."),
    ]
}


def test_only_fields_with_sentences_are_widened_on_a_dynamic_mapping(server_url, proxy):
    with site_index(server_url, OWNED, {}) as name:
        url = f"{proxy}/{name}"
        for field in ("created_by", "created_by.keyword", "shared_with"):
            assert ids(search(url, {"query": {"bool": {"must": {"match": {field: "jan"}}}}})) == {"jan"}
        for field, wanted in [("podpis", {"jan"}), ("tresc.keyword", set()), ("tresc", {"jan", "jana"})]:
            assert ids(search(url, match("Jan Kowalski", field))) == wanted
        for fields, wanted in [(["created_*", "title"], {"jan"}), (None, {"jan", "jana"})]:
            assert ids(search(url, {"query": leaf("best_fields", "jan", {}, fields)})) == wanted


def test_a_query_with_no_fields_keeps_to_the_indexs_default_ones(server_url, proxy):
    with site_index(server_url, OWNED, {}, {"query.default_field": ["title", "created_by"]}) as name:
        assert ids(search(f"{proxy}/{name}", {"query": {"query_string": {"query": "jan"}}})) == {"jan"}


def test_a_keyword_is_not_widened_whatever_its_name(server_url, proxy):
    documents = {"exact": {"title": "Jan Kowalski"}, "other": {"title": "Jana Kowalskiego"}}
    with site_index(server_url, documents, {"properties": {"title": {"type": "keyword"}}}) as name:
        assert ids(search(f"{proxy}/{name}", match("Jan Kowalski", "title"))) == {"exact"}
