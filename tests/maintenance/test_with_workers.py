"""The jobs over a whole index, with so small a threshold that they start worker processes."""

import pytest

import odmiana
from odmiana.indexer import workers
from tests.maintenance.indexes import build, contents, edit
from tests.maintenance.sites import NOWAK, articles, create, naming, sources, write


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr("odmiana.analyzers.analysis.BATCH_CHARACTERS", 4000)
    monkeypatch.setattr("odmiana.engines.server.shards.PAGE", 4)
    monkeypatch.setattr(workers, "LOT_DOCUMENTS", 4)
    real, calls = workers.Workers._start, []
    monkeypatch.setattr(workers.Workers, "_start", lambda own: calls.append(real(own)))
    return calls


def test_a_rebuild_keeps_languages_and_follows_edits_to_what_the_workers_hold(home, request):
    build(home, 20)
    with odmiana.Index(home, lang="cs") as index:
        index.add([{"id": "cs", "text": NOWAK}])
    started, expected = request.getfixturevalue("started"), {}

    def meddle(done, total):
        if not expected:
            edit(home, {"6": "Odszedł Piotr Zieliński."}, ["7"])
            expected.update(contents(home))

    odmiana.reindex(home, workers=2, on_progress=meddle)
    assert (contents(home), len(started)) == (expected, 1)


def test_enriching_never_overwrites_a_write_to_what_the_workers_hold(site, started):
    create(site, articles(20))
    edits = [{"9": {"text": "Odszedł Piotr Zieliński."}}]
    done = odmiana.enrich(site, "text", lang="pl", workers=2, on_progress=lambda *_: edits and write(site, edits.pop()))
    assert (done.changed, len(started), naming(site, "Piotr Zieliński")) == (20, 1, ["9"])
    for source in sources(site).values():
        assert source == odmiana.enrich_document(source, "text", lang="pl")
