import json
import time
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from odmiana.engines.query import Filters, NameClause
from odmiana.engines.server import enriched
from odmiana.engines.server.connection import connect
from odmiana.engines.server.names import names_under
from odmiana.engines.server.queries import name_query
from odmiana.indexer.jobs.enriching import job
from odmiana.names.name import name_of as read_name
from tests.conftest import call_server
from tests.maintenance.sites import BUSY, KOWALSKI, NOWAK, articles, create, hits, name_of, naming, sources, write

TEXT = {"type": "text"}


def mappings(url):
    return call_server("GET", f"{url}/_mapping")[name_of(url)]["mappings"]


def test_name_look_ups_and_clauses_work_as_on_our_own_index(site):
    create(site, {"a": {"text": KOWALSKI}, "b": {"text": "Janina Kowalska wygrała."}, "c": {"other": 1}})
    odmiana.enrich(site, "text", lang="pl")
    connection = connect(site, None)
    with closing(connection.sender):
        (name,) = call_server("GET", f"{site}/_doc/a")["_source"]["odmiana"]["names"]
        # More than one regular expression may hold on an index with default settings.
        keys = [*read_name(name).keys, *(f"{'no such key' * 5}{n}" for n in range(40))]
        assert name in names_under(connection, keys, Filters(), False)
        (enrichment,) = enriched.enrichments(connection).values()
    assert [hit["_id"] for hit in hits(site, name_query(NameClause({name: 1.0})))] == ["a"]
    assert enrichment.fields == ("text",)
    assert len(hits(site, enrichment.documents)) == 3


def test_only_new_and_changed_documents_are_written(site):
    create(site, {key: {"text": KOWALSKI} for key in "abcd"})
    assert odmiana.enrich(site, "text").changed == 4
    assert odmiana.enrich(site).changed == 0
    write(site, {"a": {"text": NOWAK}, "e": {"text": NOWAK}})
    call_server("POST", f"{site}/_update/b", {"doc": {"text": "Nikogo tu nie ma."}})
    call_server("POST", f"{site}/_update/c", {"doc": {"views": 7}})
    assert odmiana.enrich(site).changed == 3
    assert (naming(site, "Jan Kowalski"), naming(site, "Anna Nowak")) == (["c", "d"], ["a", "e"])
    assert sources(site)["b"]["odmiana"]["keys"] == []


def test_with_no_language_each_documents_own_is_used(site):
    czech = "Prezident se včera na Pražském hradě setkal s Andrejem Babišem a mluvili spolu o vládě."
    create(site, {"pl": {"text": KOWALSKI}, "cs": {"text": czech}, "declared": {"text": KOWALSKI, "lang": "en"}})
    odmiana.enrich(site, "text")
    assert (naming(site, "Jan Kowalski"), naming(site, "Andrej Babiš")) == (["declared", "pl"], ["cs"])
    assert odmiana.enrich(site, lang="pl").changed == 3
    assert odmiana.enrich(site).changed == 0


def test_html_lists_sub_fields_and_copies_are_read_from_their_sources(site):
    properties = {
        "body": TEXT | {"fields": {"stemmed": TEXT | {"analyzer": "simple"}}},
        "post": {"properties": {"title": TEXT | {"copy_to": "everything"}}},
        "everything": TEXT,
        "comments": {"type": "nested", "properties": {"text": TEXT}},
        "talk": {"type": "alias", "path": "post.title"},
    }
    documents = {
        "html": {"body": "<p>Rozmowa z <b>Janem</b>&nbsp;Kowalskim.</p><script>Anna Nowak</script>"},
        "plain": {"body": "Od: <Jan Kowalski>, 2 < 3"},
        "entity": {"body": "Rozmowa z Janem&nbsp;Kowalskim."},
        "dotted": {"post.title": KOWALSKI},
        "nested": {"comments": [{"text": NOWAK}, {"text": [KOWALSKI, None]}]},
        "apart": {"comments": [{"text": "Przyszedł Jan"}, {"text": "Kowalski wyszedł"}]},
    }
    create(site, documents, mappings={"dynamic": "strict", "properties": properties})
    done = odmiana.enrich(site, ["body.stemmed", "everything", "comments.text", "talk"])
    assert done.fields == ("body", "everything", "post.title", "comments.text")
    assert naming(site, "Jan Kowalski") == ["dotted", "entity", "html", "nested", "plain"]
    assert naming(site, "Anna Nowak") == ["nested"]


def test_an_alias_covers_several_indexes_with_routing_and_a_filter(site):
    alias = {name_of(site): {"filter": {"term": {"public": True}}}}
    create(f"{site}-1", {"a": {"text": KOWALSKI, "public": True}, "hidden": {"text": KOWALSKI}}, aliases=alias)
    create(f"{site}-2", shards=3, aliases=alias, mappings={"_routing": {"required": True}})
    for routing in "xyz":
        write(f"{site}-2", {routing: {"text": KOWALSKI, "public": True}}, routing=routing)
    assert odmiana.enrich(site, "text").changed == 4
    assert naming(f"{site}-*", "Jan Kowalski") == ["a", "x", "y", "z"]
    assert odmiana.enrich(site, remove=True).changed == 4
    assert len(hits(f"{site}-*")) == 5


def test_a_dry_run_changes_nothing_and_removal_restores_the_documents(site):
    documents = articles(5)
    create(site, documents, mappings={"_meta": {"theirs": 1}})
    before = mappings(site), hits(site)
    assert odmiana.enrich(site, "text", dry_run=True).changed == 5
    assert (mappings(site), hits(site)) == before
    odmiana.enrich(site, "text")
    assert odmiana.enrich(site, remove=True, dry_run=True).changed == 5
    assert odmiana.enrich(site, remove=True).changed == 5
    assert sources(site) == documents
    assert mappings(site)["_meta"] == {"theirs": 1}
    assert odmiana.enrich(site, "text").changed == 5


def test_decimals_keep_their_digits(site):
    written = b'{"text":"Janowi Kowalskiemu","price":1.10,"deep":[{"exact":0.12345678901234567890123}]}'
    create(site, settings={"index.default_pipeline": "odmiana-test-absent"})
    opener, headers = build_opener(ProxyHandler({})), {"Content-Type": "application/json"}
    opener.open(Request(f"{site}/_doc/a?pipeline=_none", written, headers, method="PUT")).close()
    for remove, ending in [(False, b',"odmiana":{'), (True, b"}")]:
        assert odmiana.enrich(site, "text", lang="pl", remove=remove).changed == 1
        with opener.open(f"{site}/_source/a") as answer:
            assert answer.read().startswith(written[:-1] + ending)


@pytest.mark.parametrize("setting", ["default_pipeline", "final_pipeline"])
def test_the_applications_pipeline_does_not_run_again(site, setting):
    create(site, {"a": {"text": KOWALSKI}})
    # A write that ran it would fail, since there is no such pipeline.
    call_server("PUT", f"{site}/_settings", {f"index.{setting}": "odmiana-test-absent"})
    for remove in (False, True):
        assert odmiana.enrich(site, "text", remove=remove, raise_versions=setting == "final_pipeline").changed == 1
    assert naming(site, "Jan Kowalski") == []


def test_a_concurrent_write_or_delete_wins(site, intercept):
    create(site, {key: {"text": KOWALSKI} for key in "abc"})

    def overtake(send, body):
        if len(sent) == 1:
            write(site, {"a": {"text": NOWAK, "edited": True}})
            call_server("DELETE", f"{site}/_doc/b")
        return send()

    sent = intercept("_bulk", overtake)
    assert odmiana.enrich(site, "text").changed == 2
    assert sources(site).keys() == {"a", "c"}
    assert sources(site)["a"]["edited"]
    assert naming(site, "Anna Nowak") == ["a"]


def test_a_document_that_is_always_overtaken_is_reported(site, intercept):
    create(site, {"a": {"text": KOWALSKI}, "b": {"text": KOWALSKI}})
    intercept("_bulk", lambda send, body: write(site, {"a": {"text": NOWAK}}) or send())
    with pytest.raises(odmiana.InputError, match=r"/a: the application keeps writing it.*1 left out, 1 changed"):
        odmiana.enrich(site, "text")


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"mappings": {"_source": {"excludes": ["secret"]}}}, "would erase the rest"),
        ({"mappings": {"_source": {"includes": ["text"]}}}, "would erase the rest"),
        ({"mappings": {"_source": {"enabled": False}}}, "would erase the rest"),
        ({"mappings": {"properties": {"odmiana": TEXT}}}, "not ours"),
        ({"mappings": {"_meta": {"odmiana": {"format_version": 1}}}}, "Odmiana's own index"),
    ],
)
def test_one_unsafe_index_behind_an_alias_leaves_all_untouched(site, definition, message):
    create(f"{site}-1", {"a": {"text": KOWALSKI}}, aliases={name_of(site): {}})
    create(f"{site}-2", {"b": {"text": KOWALSKI}}, aliases={name_of(site): {}}, **definition)
    with pytest.raises(odmiana.EngineError, match=message):
        odmiana.enrich(site, "text")
    assert [hit["_seq_no"] for hit in hits(site)] == [0, 0]
    assert "_meta" not in mappings(f"{site}-1")


@pytest.mark.parametrize("version", [0, 2, 1_700_000_000])
def test_external_versions_are_refused(site, version):
    create(site, articles(5))
    write(site, {"versioned": {"text": KOWALSKI}}, version=version, version_type="external")
    with pytest.raises(odmiana.EngineError, match="external versions"):
        odmiana.enrich(site, "text")
    assert naming(site, "Jan Kowalski") == []
    write(site, {"versioned": {"text": NOWAK}}, version=version + 1, version_type="external")


@pytest.mark.parametrize("remove", [False, True])
def test_versions_that_the_application_counts_from_one_stay_its_own(site, remove):
    create(site)
    write(site, {"a": {"text": KOWALSKI}}, version=1, version_type="external")
    assert odmiana.enrich(site, "text").changed == 1
    odmiana.enrich(site, remove=remove)
    write(site, {"a": {"text": NOWAK}}, version=2, version_type="external")
    odmiana.enrich(site, "text")
    assert naming(site, "Anna Nowak") == ["a"]


def test_a_delete_that_the_server_has_forgotten_is_not_undone(site, intercept):
    create(site, {"a": {"text": KOWALSKI}})

    def delete_long_before(send, body):
        if b"external_gte" in body and b'"index"' in body:
            call_server("PUT", f"{site}/_settings", {"index.gc_deletes": "0s"})
            call_server("DELETE", f"{site}/_doc/a?refresh=true")
            time.sleep(0.5)  # the server's clock moves in steps of 0.2 seconds
        return send()

    bodies = intercept("/_bulk", delete_long_before)
    assert odmiana.enrich(site, "text").changed == 0
    assert (sources(site), b'"delete"' in bodies[-1]) == ({}, True)


def test_a_disabled_source_is_refused(site):
    try:
        create(site, articles(2), settings={"index.mapping.source.mode": "disabled"})
    except HTTPError:  # OpenSearch has only the mapping for it
        create(site, articles(2), mappings={"_source": {"enabled": False}})
    with pytest.raises(odmiana.EngineError, match="_source"):
        odmiana.enrich(site, "text")
    with pytest.raises(odmiana.EngineError, match="_source"):
        odmiana.reindex(f"{site}-copy", site)


def test_what_the_application_enriches_itself_needs_no_update(site):
    create(site, mappings={"dynamic": False, "properties": {"title": TEXT, "body": TEXT}})
    document = {"title": NOWAK, "body": f"<p>{KOWALSKI}</p>"}
    ready = odmiana.enrich_document(document, ["body", "title"], lang="pl")
    write(site, {"before the mapping": ready, "plain": document})
    assert odmiana.enrich(site, ["title", "body"], lang="pl").changed == 2
    write(site, {"ready": ready})
    assert odmiana.enrich(site).changed == 0
    assert naming(site, "Jan Kowalski") == ["before the mapping", "plain", "ready"]
    assert sources(site)["plain"] == ready
    assert "odmiana" not in document


def test_following_reads_only_what_was_written_and_joins_new_indexes(site):
    create(f"{site}-1", articles(20), shards=2, aliases={name_of(site): {}})
    steps = [
        lambda: None,
        lambda: None,
        lambda: write(f"{site}-1", {"new": {"text": "Wywiad z Piotrem Zielińskim."}}),
        lambda: create(f"{site}-2", {"newer": {"text": "List Piotra Zielińskiego."}}, aliases={name_of(site): {}}),
    ]
    passes = []

    def act(done):
        passes.append((done.read, done.changed))
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()

    with pytest.raises(KeyboardInterrupt):
        odmiana.enrich(site, "text", follow=0.01, on_pass=act)
    # Each pass also reads back the updates of the one before.
    assert passes == [(20, 20), (20, 0), (0, 0), (1, 1), (2, 1)]
    assert naming(site, "Piotr Zieliński") == ["new", "newer"]


def test_the_rate_limit_spreads_the_writes(site, intercept, monkeypatch):
    create(site, articles(10))
    pauses = []
    monkeypatch.setattr(job, "time", type("Clock", (), {"sleep": pauses.append, "monotonic": lambda: 0}))
    sent = intercept("_bulk", lambda send, body: send())
    odmiana.enrich(site, "text", rate=4)
    assert ([body.count(b"\n") // 2 for body in sent], pauses) == ([4, 4, 2], [1, 1, 0.5])


@pytest.mark.parametrize(("shards", "slices"), [(1, 2), (3, 2), (2, 5)])
def test_slices_cover_each_document_once(site, shards, slices):
    create(site, articles(60), shards=shards)
    done = [odmiana.enrich(site, "text", slice=f"{n}/{slices}") for n in range(1, slices + 1)]
    assert all(share.read for share in done)
    assert sum(share.read for share in done) == sum(share.changed for share in done) == 60


def test_each_items_result_counts(site, intercept):
    create(site, {key: {"text": KOWALSKI} for key in "abc"})

    def fault(send, body):
        if len(sent) > 1:
            return send()
        status, answer = send(b"".join(body.splitlines(keepends=True)[:2]))
        failures = [{"status": 429, "error": BUSY}, {"status": 400, "error": {"reason": "no good"}}]
        return status, {"items": answer["items"] + [{"update": failure} for failure in failures]}

    sent, rejections = intercept("_bulk", fault), []
    assert odmiana.enrich(site, "text", on_reject=rejections.append).changed == 2
    assert [str(rejection) for rejection in rejections] == [f"{name_of(site)}/c: no good"]
    assert naming(site, "Jan Kowalski") == ["a", "b"]


@pytest.mark.parametrize(
    ("endpoint", "fault", "message"),
    [
        ("_bulk", lambda send, body: (429, {"error": BUSY}), "queue is full"),
        ("_search", lambda send, body: (200, send()[1] | {"timed_out": True}), "only part"),
        ("_search", lambda send, body: (200, send()[1] | {"_shards": {"total": 1, "successful": 0}}), "shards failed"),
        ("_refresh", lambda send, body: (200, {"_shards": {"total": 2, "failed": 1}}), "shards failed"),
        ("_stats", lambda send, body: (200, {}), "no live primary"),
    ],
)
def test_a_partial_answer_or_endless_429_is_an_error(site, intercept, endpoint, fault, message):
    create(site, articles(3))
    intercept(endpoint, fault)
    with pytest.raises(odmiana.EngineError, match=message):
        odmiana.enrich(site, "text")


def test_the_command(site):
    def run(*arguments):
        return CliRunner().invoke(main, ["enrich", "--index", site, *arguments], catch_exceptions=False)

    assert "there is no index" in run("--field", "text").stderr
    with pytest.raises(HTTPError):
        call_server("GET", site)
    create(site, articles(3))
    for arguments, status, message in [
        ((), 1, "name the fields to read"),
        (("--field", "txet"), 1, "no text field 'txet'; it has text"),
        (("--field", "number"), 1, "no text field 'number'"),
        (("--field", "text", "--lang", "xx"), 1, "xx"),
        (("--slice", "0/2"), 2, "a slice is I/N"),
        (("--follow", "--remove"), 2, "neither"),
        (("--index", "news.db"), 1, "works on a server's index"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, message in result.stderr) == (status, True), result.stderr
    assert "_meta" not in mappings(site)
    assert json.loads(run("--field", "text", "--lang", "pl", "--json").stdout)["changed"] == 3
    assert run().stderr == f"Enriched 0 of 3 documents in {site}, reading text\n"
