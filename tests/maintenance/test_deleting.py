"""When `delete` returns, no file holds the document, no build serves it, and no rollback brings it back."""

import random
import re
import shutil
import sqlite3
import zlib
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import pytest

import odmiana
from odmiana.engines import open_engine
from odmiana.engines.protocol import Record
from odmiana.engines.sqlite import database
from odmiana.indexer import workers
from tests.conftest import call_server
from tests.formats.make import HERE
from tests.maintenance.indexes import build, contents, edit, finding
from tests.maintenance.sites import hits

SECRET = {"xq-secret": "Oskarżono Zenobiusza Wyrwidębskiego o xylofonizm."}
# The word index stores only what a word does not share with the one before it, so these are the words' ends.
TRACES = ["q-secret", "nobiusz", "rwidębski", "rwidebski", "lofonizm"]


def traces(target, wanted=TRACES):
    """What any file in the index's folder holds, in the open or compressed."""
    found = set()
    for path in Path(target).parent.iterdir():
        if not path.name.endswith(("-shm", "-lock")):
            raw = path.read_bytes()
            plain = [raw]
            for piece in raw.split(b"\x78\x01")[1:]:
                with suppress(zlib.error):
                    plain.append(zlib.decompressobj().decompress(b"\x78\x01" + piece))
            whole = b"".join(plain)
            found |= {(path.name, trace) for trace in wanted if trace.encode() in whole}
    return found


def holders(target):
    if not target.startswith("http"):
        return {name for name, _ in traces(target)}
    server = target.rpartition("/")[0]
    names = call_server("GET", f"{target}*/_alias?expand_wildcards=all")
    return {name for name in names if hits(f"{server}/{name}", {"ids": {"values": list(SECRET)}})}


def delete(target):
    with odmiana.Index(target) as index:
        return index.delete(SECRET)


def interrupt(done, total):
    raise KeyboardInterrupt


def test_the_kept_build_and_an_abandoned_draft_lose_it(home):
    before = build(home)
    edit(home, SECRET)
    odmiana.reindex(home)
    with pytest.raises(KeyboardInterrupt):
        odmiana.reindex(home, on_progress=interrupt)
    with odmiana.Index(home) as reader:  # keeps a file's log in place
        reader.info()
        assert len(holders(home)) == 3
        assert (delete(home), holders(home)) == (list(SECRET), set())
    odmiana.reindex(home, rollback=True)
    assert contents(home) == before


def test_a_document_that_only_the_kept_build_has(home, tmp_path_factory):
    other = tmp_path_factory.mktemp("source") / "other.db"
    before = build(home)
    build(other)
    edit(home, SECRET)
    odmiana.reindex(home, other)
    assert (delete(home), holders(home)) == (list(SECRET), set())
    odmiana.reindex(home, rollback=True, discard_writes=True)
    assert contents(home) == before


@pytest.mark.parametrize("is_copied", [False, True])
def test_a_running_rebuild_does_not_keep_or_copy_it(home, monkeypatch, is_copied):
    edit_later = [lambda: delete(home)]
    before = build(home)
    edit(home, SECRET)
    real, seen = workers.records, []

    def analyse(*arguments):
        if edit_later and not is_copied:
            edit_later.pop()()
        return real(*arguments)

    def after_a_batch(done, total):
        if edit_later:
            edit_later.pop()()
        seen.append(holders(home))

    monkeypatch.setattr(workers, "records", analyse)
    odmiana.reindex(home, on_progress=after_a_batch)
    assert (seen, holders(home), contents(home)) == ([set()], set(), before)


def test_its_earlier_versions_go_too(home):
    build(home)
    edit(home, SECRET)
    odmiana.reindex(home)
    edit(home, dict.fromkeys(SECRET, "Tekst usunięto."))
    assert finding(home, "xylofonizm") == finding(home, "Wyrwidębski") == []
    assert (delete(home), holders(home)) == (list(SECRET), set())


def test_a_pattern_reaches_only_the_live_build(site):
    build(site)
    for step in ({}, {}, {"rollback": True}):
        odmiana.reindex(site, **step)
        assert len(hits(f"{site}*")) == 12
    with pytest.raises(KeyboardInterrupt):
        odmiana.reindex(site, on_progress=interrupt)
    assert len(hits(f"{site}*")) == 12


def test_the_kept_build_is_closed_to_writes_again(site):
    build(site)
    edit(site, SECRET)
    odmiana.reindex(site)
    delete(site)
    (kept,) = call_server("GET", f"{site}.odmiana-previous/_settings?flat_settings=true").values()
    assert kept["settings"]["index.blocks.write"] == "true"


def test_rows_that_moved_between_pages_leave_no_copy(tmp_path):
    chance, path = random.Random(1), tmp_path / "news.db"
    with closing(open_engine(path)) as engine:
        engine.create()
        engine.write([Record(odmiana.Document(f"id-{chance.getrandbits(64):016x}"), "pl", "") for _ in range(20_000)])
    # An id belongs in its table and in that table's index. A third copy is one that `secure_delete` would miss.
    copies = Counter(re.findall(rb"id-[0-9a-f]{16}", path.read_bytes()))
    moved = [own.decode() for own, count in copies.items() if count > 2]
    with odmiana.Index(path) as index:
        assert index.delete(moved) == moved != []
    assert not traces(path, moved)


def test_a_file_of_release_0_1(tmp_path):
    target, wanted = shutil.copy(HERE / "index-1.sqlite", tmp_path), ["Janina", "janina", "udzecie", "budżecie"]
    assert len(traces(target, wanted)) == len(wanted)
    edit(target, delete=["2"])
    assert (traces(target, wanted), finding(target, "Jan Kowalski")) == (set(), ["1"])


def test_a_delete_that_a_reader_holds_up_fails_and_the_next_one_finishes(tmp_path, monkeypatch):
    target = str(tmp_path / "news.db")
    build(target)
    edit(target, SECRET)
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(target, isolation_level=None)) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM documents").fetchall()
        with pytest.raises(odmiana.EngineError, match="not yet erased"):
            delete(target)
        reader.execute("COMMIT")
        assert (delete(target), holders(target)) == ([], set())


def test_deleting_while_listing_the_documents(tmp_path, monkeypatch):
    monkeypatch.setattr("odmiana.engines.sqlite.engine._SCAN_PAGE", 5)
    before = build(tmp_path / "news.db")
    with odmiana.Index(tmp_path / "news.db") as index:
        assert [own for document in index.documents() for own in index.delete(document.id)] == sorted(before)


def test_a_swap_just_before_the_delete_arrives(site, intercept):
    build(site)
    edit(site, SECRET)
    odmiana.reindex(site)
    swaps = [lambda: odmiana.reindex(site)]

    def swap_first(send, body):
        if swaps:
            swaps.pop()()
        return send()

    intercept("/_bulk", swap_first)
    assert (delete(site), holders(site)) == (list(SECRET), set())
