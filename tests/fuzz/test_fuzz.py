"""Seeded and quick. `--hypothesis-profile thorough` goes further, and `scripts/fuzz.py` further still."""

import json
from contextlib import suppress
from urllib.error import HTTPError

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import odmiana
from odmiana.labels import Label
from tests.conftest import call_server
from tests.fuzz import checks, strategies
from tests.rewriting.site import site_index

HALF = settings(max_examples=settings().max_examples // 2)


@pytest.fixture(scope="module")
def rewriter():
    return odmiana.Rewriter("pl", surname_alone=True, labels=checks.LABELS)


@pytest.mark.parametrize("kind", checks.KINDS)
@given(data=st.data())
def test_offsets_cut_out_each_mention(kind, data):
    text = data.draw(strategies.texts_of(kind))
    for labelled in (False, True):
        checks.check_extraction(checks.finder(kind, labelled), text)


@given(text=strategies.texts_in_a_file, base=st.just("") | strategies.texts_in_a_file)
def test_any_label_is_applied_or_refused(text, base):
    with suppress(odmiana.InputError):
        labels = [Label(text, "yes", base)]
        checks.check_extraction(odmiana.load("pl", labels=labels), f"Rozmowa z {text} trwa.")
        checks.check_rewriting(odmiana.Rewriter("pl", labels=labels), {"query": {"match": {"text": text}}}, {})


@pytest.fixture(scope="module", params=checks.KINDS)
def indexes(request, tmp_path_factory):
    folder, kind = tmp_path_factory.mktemp("fuzz"), request.param
    with checks.filled(folder / "a.db", kind, False) as plain, checks.filled(folder / "b.db", kind, True) as labelled:
        yield kind, (plain, labelled)


@HALF
@given(data=st.data())
def test_any_query_is_answered_or_refused(indexes, data):
    query = data.draw(strategies.queries_of(indexes[0]))
    for index in indexes[1]:
        checks.check_search(index, query)


@pytest.fixture(scope="module")
def mixed(module_target):
    with checks.filled(module_target, "all", True) as index:
        yield index


@HALF
@given(query=strategies.queries_of("all"), exact=st.booleans())
def test_each_engine_accepts_what_any_query_becomes(mixed, query, exact):
    checks.check_search(mixed, query, exact=exact)


@given(body=strategies.bodies, response=strategies.responses, data=st.data())
def test_any_body_and_response_are_taken_or_refused(rewriter, body, response, data):
    checks.check_rewriting(rewriter, data.draw(strategies.spoilt(body)), response)
    checks.check_rewriting(rewriter, body, data.draw(strategies.spoilt(response)))


@pytest.fixture(scope="module")
def site(server_url):
    with site_index(server_url) as name:
        yield f"{server_url}/{name}/_search"


def refusal(url, body):
    try:
        return call_server("POST", url, body)["_shards"].get("failures")
    except HTTPError as error:
        with error:
            return json.load(error)["error"]


@given(body=strategies.bodies)
def test_a_server_that_accepts_a_body_accepts_its_rewrite(site, rewriter, body):
    if not refusal(site, body):
        assert not refusal(site, rewriter.rewrite(body))
        assert not refusal(site, rewriter.plan(body).body)
