"""Files of every format version still open and answer. `make.py` wrote all but the enriched index."""

import json
import shutil
from datetime import date
from urllib.request import ProxyHandler, Request, build_opener

import pytest

import odmiana
from odmiana import labels
from odmiana.engines import protocol
from odmiana.packs import schema
from tests.conftest import call_server
from tests.formats.make import HERE
from tests.maintenance.sites import fresh_names
from tests.proxy.conftest import running
from tests.rewriting.site import ids, ranked, search


def samples(pattern, current):
    """One for each version, so a new version fails here until it has its sample."""
    return pytest.mark.parametrize("name", [pattern.format(version) for version in range(1, current + 1)])


def check_answers(target):
    with odmiana.Index(target) as index:

        def found(query, **filters):
            return sorted(hit.id for hit in index.search(query, **filters).hits)

        assert (index.info().documents, index.info().lang, index.info().labels) == (3, "pl cs", 3)
        assert found("Jan Kowalski") == found("Jan Kowalski", until=date(2020, 1, 2)) == ["1"]
        assert found("budżet") == found("Kowalska", fields={"dział": "gospodarka"}) == ["2"]
        assert found("Petr Novák") == ["3"]
        assert "Jan Kowalski" in [entry.name for entry in index.people("kow")]
        index.add([{"id": "4", "lang": "pl", "text": "Nagrodę wręczono Janowi Kowalskiemu i Janowi Sokołowi."}])
        assert (found("Jan Kowalski"), index.people("sok")) == (["1", "4"], [])
    assert odmiana.reindex(target).documents == 4


@samples("index-{}.sqlite", protocol.FORMAT_VERSION)
def test_a_file_index(name, tmp_path):
    check_answers(shutil.copy(HERE / name, tmp_path))


def restored(name, server_url, request):
    """The URL of a new index that holds a sample's mapping and documents. `name` may be an absolute path."""
    definition, lines = (HERE / name).read_bytes().split(b"\n", 1)
    names = fresh_names(server_url)
    url = next(names)
    request.addfinalizer(lambda: next(names, None))
    call_server("PUT", url, json.loads(definition))
    bulk = Request(f"{url}/_bulk?refresh=true", lines, {"Content-Type": "application/x-ndjson"})
    build_opener(ProxyHandler({})).open(bulk, timeout=60).close()
    return url


@samples("index-{}.ndjson", protocol.FORMAT_VERSION)
def test_a_server_index(name, server_url, request):
    check_answers(restored(name, server_url, request))


def test_an_index_that_release_0_1_enriched_needs_no_new_run(server_url, request):
    """The sample is nine demo articles after that release's `enrich --field title --field text --lang pl`."""
    url = restored("enriched-1.ndjson", server_url, request)
    mayor = {"budzet-projekt", "budzet-spor", "most-przetarg", "absolutorium"}
    body = {"query": {"multi_match": {"query": "Jan Kowalski", "fields": ["title", "text"], "operator": "and"}}}
    plain = ids(search(url, body))
    rewritten = odmiana.Rewriter("pl", index=url).rewrite(body)
    with running(server_url, odmiana.Rewriter("pl")) as proxy:
        proxied = ranked(search(url.replace(server_url, proxy), body))
    assert proxied == ranked(search(url, rewritten))
    assert (set(proxied[: len(mayor)]), set(proxied)) == (mayor, mayor | plain)
    assert not mayor <= plain
    assert "odmiana.ranked_names" in json.dumps(rewritten)
    # Only the stored names can tell that the other documents are about other people.
    assert ids(search(url, odmiana.Rewriter("pl", index=url, drop_namesakes=True).rewrite(body))) == mayor
    with odmiana.Index(url) as index:
        assert {hit.id for hit in index.search("Jan Kowalski", only="person").hits} == mayor
        assert [(entry.name, entry.documents) for entry in index.people("jan kow")] == [("Jan Kowalski", len(mayor))]


@samples("labels-{}.jsonl", labels.FORMAT_VERSION)
def test_labels(name):
    polish = odmiana.load("pl", labels=HERE / name)
    found = polish.extract("Nagrodę wręczono Janowi Sokołowi w obecności Kim Dżong Una.")
    assert [mention.base for mention in found] == ["Kim Dżong Un"]


@samples("pack-{}.pack", schema.FORMAT_VERSION)
def test_a_users_pack(name):
    lithuanian = odmiana.load(HERE / name)
    (mention,) = lithuanian.extract("Premija įteikta Tomui Kazlauskui už naują knygą.")
    assert mention.base == "Tomas Kazlauskas"
