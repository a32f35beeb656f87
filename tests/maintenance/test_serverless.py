"""A service without statistics or cloning. A relay before a real server refuses what Serverless is said to refuse."""

import json

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from tests.conftest import call_server
from tests.faults.relay import Relay, refusal
from tests.maintenance.sites import KOWALSKI, NOWAK, create, name_of, naming, sources

ALWAYS = 500
ABSENT = refusal(410, "api_not_available_exception", "exists but is not available when running in serverless mode")


def without_shard_settings(forward):
    status, answer = forward()
    indexes = json.loads(answer)
    for index in indexes.values():
        for name in ("number_of_shards", "number_of_replicas", "uuid"):
            del index["settings"][f"index.{name}"]
    return status, json.dumps(indexes).encode()


@pytest.fixture
def relay(server_url):
    with Relay(server_url) as relay:
        relay.faults |= {part: [ABSENT] * ALWAYS for part in ("/_stats", "/_clone", "/_nodes")}
        relay.faults["flat_settings"] = [without_shard_settings] * ALWAYS
        yield relay


def build(url):
    with odmiana.Index(url, lang="pl") as index:
        index.add([{"id": "a", "text": KOWALSKI}])


def indexes(site):
    return call_server("GET", f"{site}*/_alias?expand_wildcards=all")


def test_info_does_without_the_size(site, relay):
    build(relay.before(site))
    shown = CliRunner().invoke(main, ["info", "--index", relay.before(site)], catch_exceptions=False)
    assert (shown.exit_code, "unknown" in shown.stdout) == (0, True)


def test_enrich_works_and_only_following_is_refused(site, relay):
    create(site, documents := {"a": {"text": KOWALSKI}, "b": {"text": NOWAK}}, shards=2)
    with pytest.raises(odmiana.EngineError, match="no statistics API"):
        odmiana.enrich(relay.before(site), "text", follow=1)
    assert [odmiana.enrich(relay.before(site), "text").changed for _ in range(2)] == [2, 0]
    assert naming(site, "Jan Kowalski") == ["a"]
    odmiana.enrich(relay.before(site), remove=True)
    assert sources(site) == documents


def test_reindex_says_so_and_leaves_nothing(site, relay, tmp_path):
    build(site)
    build(file := tmp_path / "news.db")
    create(f"{site}-posts", {"a": {"text": KOWALSKI}})
    before, url = indexes(site), relay.before(site)
    for target, source in [(url, None), (f"{url}-new", file), (f"{site}-new", f"{url}-posts")]:
        with pytest.raises(odmiana.EngineError, match="no statistics API"):
            odmiana.reindex(target, source)
    assert indexes(site) == before


def test_without_cloning_the_draft_and_the_write_block_are_taken_away(site, relay):
    build(site)
    relay.faults = {"/_clone": [ABSENT]}
    with pytest.raises(odmiana.EngineError, match="no clone API"):
        odmiana.reindex(relay.before(site))
    assert indexes(site) == {name_of(site): {"aliases": {}}}
    build(site)


def test_searches_follow_writes_where_sequence_numbers_cannot_be_summed(site, intercept):
    error = {"type": "illegal_argument_exception", "reason": "Fielddata is not supported on field [_seq_no]"}
    asked = intercept("/_search", lambda send, body: (400, {"error": error}) if b'"_seq_no"' in body else send())
    build(site)
    with odmiana.Index(site) as reader, odmiana.Index(site) as writer:
        assert reader.search("Anna Nowak").total == 0
        writer.add([{"id": "a", "text": NOWAK}])
        assert [hit.id for hit in reader.search("Anna Nowak").hits] == ["a"]
    assert sum(b'"_seq_no"' in body for body in asked) == 1


def test_the_log_of_corrections_does_without_shard_settings(site, intercept):
    error = {
        "type": "illegal_argument_exception",
        "reason": "Settings are not available when running in serverless mode",
    }
    intercept(".odmiana-corrections", lambda send, body: (400, {"error": error}) if b"_shards" in body else send())
    build(site)
    with odmiana.Index(site) as index:
        index.corrections.forget("Jan Kowalski")
        assert index.search("Jan Kowalski").total == 0
