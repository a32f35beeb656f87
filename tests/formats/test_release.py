"""What release 0.1 (commit d8fdfed) wrote opens whole. `release.py` had that release write these files."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import odmiana
from tests.formats.make import HERE
from tests.formats.test_samples import restored
from tests.maintenance.sites import sources

LATER = {"id": "later", "lang": "pl", "text": "Nagrodę wręczono Janowi Kowalskiemu i Janowi Sokołowi."}


@pytest.fixture
def answers(tmp_path, monkeypatch):
    """Unpacks the files into the current folder, and gives what the release answered from each index."""
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(HERE / "release-0.1.zip")
    return json.loads(Path("answers.json").read_text(encoding="utf-8"))


def documents(target):
    with odmiana.Index(target) as index:
        return json.loads(msgspec.json.encode({document.id: document for document in index.documents()}))


def hits(target, names):
    with odmiana.Index(target) as index:
        return {name: sorted(hit.id for hit in index.search(name, size=None, only="person").hits) for name in names}


def assert_whole(target, then):
    assert documents(target) == then["documents"]
    assert hits(target, then["hits"]) == then["hits"]


def assert_upgrades(target, then):
    """It takes a write under its labels, is rebuilt in today's format, and can be rolled back."""
    with odmiana.Index(target) as index:
        assert (index.info().format_version, index.info().labels) == (1, 4)
        index.add([LATER])
        assert index.people("sok") == []
    written = documents(target)
    assert set(written) == {*then["documents"], "later"}
    mayor = {"Jan Kowalski": sorted([*then["hits"]["Jan Kowalski"], "later"])}
    for rollback in (False, True):
        odmiana.reindex(target, rollback=rollback)
        assert (documents(target), hits(target, mayor)) == (written, mayor)
        with odmiana.Index(target) as index:
            assert (index.info().format_version == 1, index.info().labels) == (rollback, 4)


def test_a_file_index(answers):
    assert_whole("news.db", answers["news.db"])
    assert_upgrades("news.db", answers["news.db"])


def test_the_build_that_its_reindex_kept(answers):
    with odmiana.Index("news.db") as index:
        index.delete(["1"])
    odmiana.reindex("news.db", rollback=True)
    assert documents("news.db") == {key: row for key, row in answers["news.db"]["documents"].items() if key != "1"}


def test_an_index_of_taxa(answers):
    assert_whole("taxa.db", answers["taxa.db"])


def test_a_pack_and_an_index_that_holds_only_its_path(answers):
    assert odmiana.load("lt.pack").base("Rasai Butkutei") == "Rasa Butkutė"
    with closing(sqlite3.connect("own-pack.db", isolation_level=None)) as connection:  # the pack is now elsewhere
        connection.execute("UPDATE settings SET value = replace(value, ?, ?)", (answers["folder"], str(Path.cwd())))
    assert_whole("own-pack.db", answers["own-pack.db"])
    odmiana.reindex("own-pack.db")
    Path("lt.pack").unlink()
    assert_whole("own-pack.db", answers["own-pack.db"])


@pytest.mark.usefixtures("answers")
def test_labels():
    polish = odmiana.load("pl", labels="labels.jsonl")
    found = polish.extract("Akcje Kmity tanieją. Nagrodę wręczono Janowi Sokołowi w obecności Kim Dżong Una.")
    assert [(mention.base, mention.stage) for mention in found] == [("Kim Dżong Un", "label")]


def test_a_server_index(answers, server_url, request):
    url = restored(Path("server.ndjson").resolve(), server_url, request)
    assert_whole(url, answers["server.ndjson"])
    assert_upgrades(url, answers["server.ndjson"])


def test_an_index_that_was_enriched_with_labels_and_no_language(answers, server_url, request):
    url = restored(Path("enriched.ndjson").resolve(), server_url, request)
    expected = answers["server.ndjson"]["hits"]  # the two indexes have the same articles
    before = sources(url)
    assert hits(url, expected) == expected

    odmiana.enrich(url)
    after = sources(url)
    assert after["pełny/1"]["odmiana"]["people"] == ["Adam Nowak"]  # a label still hides Jan Sokół
    assert {key: row | {"odmiana": None} for key, row in after.items()} == {
        key: row | {"odmiana": None} for key, row in before.items()
    }
