"""What is particular to rebuilding on a server: aliases, applications' indexes and slices."""

from datetime import datetime

import pytest

import odmiana
from odmiana.engines.server.documents import INDEX_DEFINITION
from tests.conftest import call_server
from tests.maintenance.indexes import build, contents, edit, finding
from tests.maintenance.sites import BUSY, KOWALSKI, NOWAK, articles, create, hits, name_of, write


def aliases(site):
    """Each index's aliases, both without the site's name."""
    found, name = call_server("GET", f"{site}*/_alias"), name_of(site)
    return {
        index.removeprefix(name): sorted(alias.removeprefix(name) for alias in found[index]["aliases"])
        for index in found
    }


def test_one_earlier_build_is_kept_and_nothing_else_is_deleted(site):
    create(f"{site}-theirs", shards=2, mappings=INDEX_DEFINITION["mappings"], aliases={name_of(site): {}})
    create(f"{site}.odmiana-1", {"a": {"text": "A name like ours."}})
    build(site)
    for _ in range(3):
        odmiana.reindex(site)
    assert aliases(site) == {"-theirs": [], ".odmiana-1": [], ".odmiana-3": [".odmiana-previous"], ".odmiana-4": [""]}
    (index,) = call_server("GET", f"{site}/_settings").values()
    assert index["settings"]["index"]["number_of_shards"] == "2"


def test_the_users_shards_and_replicas_survive_the_first_swap_and_its_rollback(site):
    create(site, shards=3, settings={"number_of_replicas": 2}, mappings=INDEX_DEFINITION["mappings"])
    before = build(site)
    for rollback in (False, True):
        odmiana.reindex(site, rollback=rollback)
        (index,) = call_server("GET", f"{site}/_settings").values()
        assert [index["settings"]["index"][f"number_of_{kind}"] for kind in ("shards", "replicas")] == ["3", "2"]
        assert contents(site) == before


def test_an_index_becomes_an_alias_and_its_own_aliases_follow(site):
    before = build(site)
    call_server("PUT", f"{site}/_alias/{name_of(site)}-one", {"filter": {"term": {"id": "1"}}})
    odmiana.reindex(site)
    assert aliases(site) == {".odmiana-1": ["", "-one"], ".odmiana-2": [".odmiana-previous"]}
    assert contents(f"{site}.odmiana-previous") == before
    assert len(hits(f"{site}-one")) == 1
    with pytest.raises(odmiana.EngineError, match="alias with a filter"):
        odmiana.reindex(f"{site}-one")


def test_an_alias_that_moved_meanwhile_never_covers_two_indexes(site, server_url, intercept):
    create(f"{site}-1", mappings=INDEX_DEFINITION["mappings"], aliases={name_of(site): {}})
    create(f"{site}-2", mappings=INDEX_DEFINITION["mappings"])
    build(site)

    def move_first(send, body):
        if b"odmiana-previous" in body:
            moves = [
                {verb: {"index": f"{name_of(site)}-{n}", "alias": name_of(site)}}
                for n, verb in [(1, "remove"), (2, "add")]
            ]
            call_server("POST", f"{server_url}/_aliases", {"actions": moves})
        return send()

    intercept("/_aliases", move_first)
    with pytest.raises(odmiana.EngineError):
        odmiana.reindex(site)
    assert [index for index, names in aliases(site).items() if "" in names] == ["-2"]
    edit(f"{site}-1", {"no longer blocked": NOWAK})


def test_an_applications_index_is_read_and_never_changed_or_replaced(site):
    posts = f"{site}-posts"
    row = {"post_title": NOWAK, "post_content": f"<p>{KOWALSKI}</p>", "post_date": "2020-01-02 03:04:05", "views": 7}
    create(posts, {"a": row, "b": {"post_date": "2020-01-03 00:00:00"}}, shards=2)
    before = hits(posts)
    for source in (None, site):
        with pytest.raises(odmiana.EngineError, match=r"not an Odmiana index|there is no index"):
            odmiana.reindex(posts, source)
    odmiana.reindex(site, posts)
    with pytest.raises(odmiana.EngineError, match="not an Odmiana index"):
        odmiana.reindex(posts, site)
    assert hits(posts) == before
    document = contents(site)["a"].document
    assert (document.title, document.text, document.date) == (NOWAK, KOWALSKI, datetime(2020, 1, 2, 3, 4, 5))
    assert document.fields == {"post_date": row["post_date"], "views": 7}

    def write_once(done, total):
        if len(hits(posts)) == 2 and "b" in {hit["_id"] for hit in hits(posts)}:
            write(posts, {"c": {"post_content": KOWALSKI}}, routing="elsewhere")
            call_server("DELETE", f"{posts}/_doc/b")

    odmiana.reindex(site, posts, fields="post_content", on_progress=write_once)
    assert sorted(contents(site)) == finding(site, "Jan Kowalski") == ["a", "c"]
    assert finding(site, "Anna Nowak") == []


def test_a_source_that_cannot_be_copied_whole_is_not_swapped_in(site):
    for n in "12":
        create(f"{site}-{n}", {"same": {"text": KOWALSKI}}, aliases={f"{name_of(site)}-both": {}})
    create(f"{site}-hidden", {"a": {"text": KOWALSKI}}, mappings={"_source": {"excludes": ["te*"]}})
    create(f"{site}-deep", {"a": {"text": KOWALSKI}, "nul\0": {"text": NOWAK}})
    for source, message in [("both", "do ids repeat"), ("hidden", "does not keep 'text'"), ("deep", "NUL")]:
        with pytest.raises(odmiana.EngineError, match=message):
            odmiana.reindex(site, f"{site}-{source}")
    assert not any("" in names for names in aliases(site).values())


def test_slices_fill_one_draft_and_the_run_without_one_swaps(site):
    create(f"{site}-posts", articles(40), shards=3)
    shares = [odmiana.reindex(site, f"{site}-posts", slice=f"{n}/3") for n in (1, 2)]
    assert all(share.written == share.documents > 0 and not share.swapped for share in shares)
    done = odmiana.reindex(site, f"{site}-posts")
    assert (done.documents, done.written) == (40, 40 - sum(share.written for share in shares))


def test_a_slice_that_is_late_cannot_write_into_the_live_index(site, intercept):
    build(site)

    def swap_first(send, body):
        if len(sent) == 1:
            edit(site, delete=list(map(str, range(12))))
            odmiana.reindex(site)
        return send()

    sent = intercept("require_alias", swap_first)
    with pytest.raises(odmiana.MissingIndexError):
        odmiana.reindex(site, slice="1/1")
    assert contents(site) == {}
    assert len(aliases(site)) == 2


@pytest.mark.parametrize(
    ("endpoint", "fault", "message"),
    [
        ("_bulk", lambda send, body: (429, {"error": BUSY}), "queue is full"),
        ("_bulk", lambda send, body: (200, {"items": [{"index": {"status": 400, "error": BUSY}}]}), "cannot be copied"),
        ("scroll=", lambda send, body: (200, send()[1] | {"timed_out": True}), "only part"),
        ("_block", lambda send, body: (200, send()[1] | {"acknowledged": False}), "could not be closed"),
        ("_clone", lambda send, body: (500, {"error": BUSY}), "answered 500"),
    ],
)
def test_a_fault_leaves_the_live_index_as_it_was_and_writable(site, intercept, monkeypatch, endpoint, fault, message):
    before = build(site, 1)
    intercept(endpoint, fault)
    with pytest.raises(odmiana.EngineError, match=message):
        odmiana.reindex(site)
    monkeypatch.undo()
    assert (contents(site), aliases(site)[""]) == (before, [])
    edit(site, {"new": NOWAK})


def test_a_body_under_an_unknown_name_stops_the_copy(site):
    posts = f"{site}-posts"
    create(posts, {"a": {"title": "Medal", "story": "Medal wręczono wczoraj Ewie Wójcik."}})
    with pytest.raises(odmiana.InputError, match="'story' looks like the article"):
        odmiana.reindex(site, posts)
    odmiana.reindex(site, posts, fields=["title", "story"])
    assert finding(site, "Ewa Wójcik") == ["a"]
