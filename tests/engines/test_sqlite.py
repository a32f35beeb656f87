"""What can go wrong with a file, and how its space is reused."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from odmiana.engines import open_engine
from odmiana.engines.protocol import FORMAT_VERSION
from odmiana.engines.query import AllOf, Filters, Query, SequenceClause
from odmiana.engines.sqlite import database, matching
from odmiana.errors import EngineError, MissingIndexError
from tests.engines.records import JAN, NOWAK, found, named, record, store, worded


@pytest.fixture
def path(tmp_path):
    return tmp_path / "wiadomości #1?.db"


@pytest.fixture
def target(path):
    return path


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def assert_refused_untouched(path, message):
    before = path.read_bytes()
    with closing(open_engine(path)) as engine:
        for call in (engine.create, engine.info, lambda: engine.write([record("a")])):
            with pytest.raises(EngineError, match=message):
                call()
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("content", [b"\n", b"notes", b'{"id": 1}\n' * 500], ids=len)
def test_another_file_is_refused(path, content):
    path.write_bytes(content)
    assert_refused_untouched(path, "is not an Odmiana index")


def test_another_database_is_refused(path):
    execute(path, "CREATE TABLE documents (id)")
    assert_refused_untouched(path, "is not an Odmiana index")


def test_a_newer_index_is_refused(engine, path):
    engine.close()
    execute(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    assert_refused_untouched(path, "upgrade Odmiana")


def test_a_truncated_index_is_reported(engine, path):
    store(engine, record("a"))
    engine.close()
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(EngineError, match="is damaged"):
        found(engine)


def test_an_empty_file_becomes_an_index_only_by_create(path):
    path.touch()
    with closing(open_engine(path)) as engine:
        with pytest.raises(MissingIndexError):
            engine.info()
        engine.create()
        assert engine.info().documents == 0


@pytest.mark.parametrize("name", [".", "absent/index.db"])
def test_a_place_that_cannot_hold_a_file_is_reported(tmp_path, name):
    with pytest.raises(EngineError, match="must be a file in an existing, writable folder"):
        open_engine(tmp_path / name).create()


def test_a_second_writer_is_told_of_the_lock_and_readers_go_on(engine, path, monkeypatch):
    store(engine, record("a"))
    engine.close()
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("DELETE FROM documents")
        with pytest.raises(EngineError, match="locked by another writer"):
            engine.write([record("b")])
        assert found(engine) == ["a"]


def test_a_full_disk_loses_only_the_failed_write(engine):
    store(engine, record("a", "stary"))
    with engine.database.transaction() as connection:
        connection.execute("PRAGMA max_page_count = 1")  # raised by SQLite to the present size
    with pytest.raises(EngineError, match="the disk is full"):
        engine.write([record("a", "nowy"), record("b", text=os.urandom(100_000).hex())])
    assert found(engine) == found(engine, worded("stary")) == ["a"]


def test_a_purge_leaves_what_a_fresh_index_would_hold(engine, path):
    kept = [record(str(n), "sejm " * n + "łódź " + "ż" * 200, {JAN: 1}) for n in range(1, 6)]
    store(engine, *kept, record("x", "tajne łódź tajne", {NOWAK: 1}), record("empty"))
    engine.delete(["x", "empty"])
    store(engine, *kept[:3])
    with closing(open_engine(path.with_name("fresh.db"))) as fresh:
        fresh.create()
        store(fresh, *kept)
        query = Query(AllOf((worded("sejm").clause, worded("łódź").clause)))
        assert engine.search(query, offset=0, limit=9, detail="id") == fresh.search(
            query, offset=0, limit=9, detail="id"
        )
    assert execute(path, "SELECT doc FROM word_instances WHERE term = 'tajne'") == []
    assert execute(path, "SELECT name FROM names") == [(JAN,)]
    execute(path, "INSERT INTO words (words) VALUES ('integrity-check')")
    store(engine, record("y", names={"Inny|Piotr": 1}))
    assert engine.names(["nowak"], Filters()) == {}


def test_a_file_needs_no_http_stack(path):
    script = f"""
import sys
from odmiana.engines import open_engine
open_engine({str(path)!r}).create()
print(sorted({{"elastic_transport", "elasticsearch", "urllib3"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_what_a_search_read_is_not_used_after_anyone_writes(engine, path):
    store(engine, record("a", "stary dom", {JAN: 1}))
    assert found(engine, worded("stary dom")) == found(engine, named(JAN)) == ["a"]
    store(engine, record("b", "stary dom", {JAN: 1}))
    assert found(engine, worded("stary dom")) == found(engine, named(JAN)) == ["a", "b"]
    with closing(open_engine(path)) as other:
        store(other, record("a", "nowy dom"), record("c", "stary dom", {JAN: 1}))
    assert found(engine, worded("stary dom")) == found(engine, named(JAN)) == ["b", "c"]


@pytest.mark.parametrize("most_pairs", [0, matching.MOST_PAIRS])
def test_neighbours_are_found_alike_as_phrases_and_by_their_places(engine, monkeypatch, most_pairs):
    monkeypatch.setattr(matching, "MOST_PAIRS", most_pairs)
    store(engine, record("a", "stary dom"), record("b", "starego domu"), record("c", "dom stary i domu"))
    assert found(engine, Query(SequenceClause((("stary", "starego"), ("dom", "domu"))))) == ["a", "b"]
