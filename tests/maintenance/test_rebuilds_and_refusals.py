"""`enrich` beside a framework that rebuilds its index, and on indexes that it cannot finish."""

import time

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from tests.conftest import call_server
from tests.maintenance.sites import KOWALSKI, NOWAK, articles, create, hits, name_of, naming, write
from tests.rewriting.site import on_servers_with


def follow(site, monkeypatch, steps, fields=()):
    """Follow the index, and take one of the application's steps in each pause."""
    real_sleep = time.sleep

    def pause(seconds):
        if seconds != 77:
            return real_sleep(seconds)
        if not steps:
            raise KeyboardInterrupt
        return steps.pop(0)()

    monkeypatch.setattr("time.sleep", pause)
    with pytest.raises(KeyboardInterrupt):
        odmiana.enrich(site, fields, follow=77)


def is_untouched(url):
    mappings = [index["mappings"] for index in call_server("GET", f"{url}/_mapping").values()]
    return not any("_meta" in own for own in mappings) and {hit["_version"] for hit in hits(url)} == {1}


@pytest.mark.parametrize("fields", [(), "text"])
def test_following_outlives_an_index_that_is_deleted_and_made_again(site, monkeypatch, fields):
    create(site, {"old": {"text": KOWALSKI}})
    odmiana.enrich(site, "text", lang="pl")
    steps = [lambda: call_server("DELETE", site), lambda: create(site), lambda: write(site, {"new": {"text": NOWAK}})]
    follow(site, monkeypatch, steps, fields)
    assert naming(site, "Anna Nowak") == ["new"]
    assert odmiana.enrich(site, lang="pl").changed == 0


def test_following_moves_with_an_alias(site, server_url, monkeypatch):
    name = name_of(site)
    create(f"{site}-1", {"old": {"text": KOWALSKI}}, aliases={name: {}})
    create(f"{site}-2", {"new": {"text": NOWAK}})
    swap = {"actions": [{"remove_index": {"index": f"{name}-1"}}, {"add": {"index": f"{name}-2", "alias": name}}]}
    follow(site, monkeypatch, [lambda: call_server("POST", f"{server_url}/_aliases", swap)], "text")
    assert naming(site, "Anna Nowak") == ["new"]


def test_following_outlives_a_rebuild_in_the_middle_of_a_pass(site, monkeypatch, intercept):
    create(site, {"old": {"text": KOWALSKI}})
    asked = intercept("/_mget", lambda send, body: (len(asked) == 1 and call_server("DELETE", site), send())[1])
    follow(site, monkeypatch, [lambda: create(site, {"new": {"text": NOWAK}})], "text")
    assert naming(site, "Anna Nowak") == ["new"]


def test_following_stops_when_the_fields_are_taken_out_on_purpose(site, monkeypatch):
    create(site, {"a": {"text": KOWALSKI}})
    with pytest.raises(odmiana.EngineError, match="no longer has the fields"):
        follow(site, monkeypatch, [lambda: odmiana.enrich(site, remove=True)], "text")


def assert_not_begun(site, message, **definition):
    create(f"{site}-1", {"a": {"text": KOWALSKI}}, aliases={name_of(site): {}})
    create(f"{site}-2", aliases={name_of(site): {}}, **definition)
    with pytest.raises(odmiana.EngineError, match=message):
        odmiana.enrich(site, "text")
    assert is_untouched(site)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"index.mapping.total_fields.limit": 5}, "total_fields.limit"), ({"index.gc_deletes": "5m"}, "--raise-versions")],
)
def test_what_cannot_be_finished_is_not_begun(site, settings, message):
    assert_not_begun(site, message, settings=settings)


@on_servers_with("elasticsearch 9")
def test_an_index_without_subobjects_is_refused(site):
    assert_not_begun(site, "subobjects: false", mappings={"subobjects": False})


@on_servers_with("opensearch 3")
def test_an_index_with_derived_source_is_refused(site):
    assert_not_begun(site, "derived_source", settings={"index.derived_source.enabled": True})


# Elasticsearch's minimal build can make a data stream, but not delete it.
@on_servers_with("opensearch 3")
def test_a_data_stream_is_refused(site, server_url):
    name = name_of(site)
    call_server(
        "PUT", template := f"{server_url}/_index_template/{name}", {"index_patterns": [name], "data_stream": {}}
    )
    try:
        call_server("POST", f"{site}/_doc", {"@timestamp": "2024-01-01", "text": KOWALSKI})
        with pytest.raises(odmiana.EngineError, match="data stream"):
            odmiana.enrich(site, "text")
        assert is_untouched(site)
    finally:
        try:
            call_server("DELETE", f"{server_url}/_data_stream/{name}")
        finally:
            call_server("DELETE", template)


def test_versions_are_raised_only_when_that_is_allowed(site):
    create(site, {"a": {"text": KOWALSKI}}, settings={"index.gc_deletes": "5m"})
    command = ["enrich", "--index", site, "--field", "text"]
    assert "409" in CliRunner().invoke(main, command).stderr
    assert CliRunner().invoke(main, [*command, "--raise-versions"]).exit_code == 0
    assert [hit["_version"] for hit in hits(site)] == [2]


def test_a_small_result_window_is_read_in_small_pages(site):
    create(site, articles(12), settings={"index.max_result_window": 5})
    assert odmiana.enrich(site, "text").changed == 12
    assert odmiana.reindex(f"{site}-copy", site).documents == 12
    assert odmiana.enrich(site, remove=True).changed == 12


def test_a_shrunk_index_is_enriched(site):
    create(f"{site}-wide", articles(12), shards=2)
    call_server("PUT", f"{site}-wide/_block/write")
    call_server("POST", f"{site}-wide/_shrink/{name_of(site)}", {"settings": {"index.blocks.write": None}})
    assert odmiana.enrich(site, "text").changed == 12
