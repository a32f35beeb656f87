import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from threading import Event

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from odmiana.engines import open_engine
from odmiana.indexer.jobs.reindexing import copying
from tests.maintenance.indexes import build, contents, edit, finding

LETTER = "List od Piotra Zielińskiego."


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_an_index_from_an_older_pack_answers_and_is_brought_up_to_date(home):
    before = build(home)
    with closing(open_engine(home)) as engine:
        engine.save_settings({"fingerprints": "older", "theirs": "kept"})
    assert finding(home, "Jan Kowalski")
    assert "odmiana reindex" in run("info", "--index", home).stderr
    assert run("reindex", "--index", home, "--dry-run").stderr == f"Would rebuild {home} from 12 documents\n"
    assert "no rebuild to roll back" in run("reindex", "--index", home, "--rollback").stderr

    done = json.loads(run("reindex", "--index", home, "--json").stdout)
    assert done == {"location": home, "documents": 12, "written": 12, "swapped": True}
    assert contents(home) == before
    assert run("info", "--index", home).stderr == ""
    with closing(open_engine(home)) as engine:
        assert engine.settings()["theirs"] == "kept"


def test_documents_keep_their_languages_unless_one_is_given(home):
    czech = "Prezident se včera na Pražském hradě setkal s Andrejem Babišem a mluvili spolu o vládě."
    build(home, 2)
    edit(home, {"detected": czech})
    with odmiana.Index(home, lang="pl") as index:
        index.add([{"id": "chosen", "text": czech}])
    before = contents(home)
    for options, languages in [({}, "pl cs"), ({"lang": "cs"}, "cs"), ({"rollback": True}, "pl cs")]:
        odmiana.reindex(home, **options)
        with odmiana.Index(home) as index:
            assert index.info().lang == languages
        assert (contents(home) == before) == ("lang" not in options)


def test_a_rollback_keeps_the_writes_made_since_and_happens_once(home):
    build(home)
    with closing(open_engine(home)) as engine:
        engine.save_settings({"fingerprints": "older"})
    odmiana.reindex(home)
    edit(home, {"new": LETTER, "1": LETTER}, ["2"])
    expected = contents(home)
    assert not odmiana.reindex(home, rollback=True, dry_run=True).swapped
    assert odmiana.reindex(home, rollback=True).written == 2
    assert contents(home) == expected
    assert "odmiana reindex" in run("info", "--index", home).stderr
    with pytest.raises(odmiana.EngineError, match="no rebuild to roll back"):
        odmiana.reindex(home, rollback=True)
    edit(home, {"later": LETTER})
    assert odmiana.reindex(home).documents == 13


def test_writes_and_deletes_between_the_rounds_arrive(home, monkeypatch):
    build(home)
    real = copying.DraftCopier.catch_up
    # The last document is deleted and purged first, so that a file could give its number to the next.
    edits = [lambda: (edit(home, delete=["11", "10", "9", "0"]), edit(home, {"new": LETTER, "1": LETTER, "0": LETTER}))]

    def catch_up_and_write(copy):
        read = real(copy)
        if edits:
            edits.pop()()
        return read

    monkeypatch.setattr(copying.DraftCopier, "catch_up", catch_up_and_write)
    odmiana.reindex(home)
    assert contents(home).keys() == {"new", *"012345678"}
    assert finding(home, "Piotr Zieliński") == ["0", "1", "new"]


def test_searches_and_writes_go_on_through_rebuilds_and_a_rollback(home):
    expected = set(build(home, 40))
    kowalskis, stop = finding(home, "Jan Kowalski"), Event()

    def search():
        with odmiana.Index(home) as index:
            searches = 0
            while not stop.wait(0.002):
                assert sorted(hit.id for hit in index.search("Jan Kowalski", size=None).hits) == kowalskis
                searches += 1
        return searches

    def write():
        with odmiana.Index(home) as index:
            for n in count():
                index.add([{"id": f"new {n}", "text": LETTER}])
                expected.add(f"new {n}")
                if n % 2:
                    index.delete([f"new {n - 1}"])
                    expected.remove(f"new {n - 1}")
                if stop.wait(0.02):
                    break
        return n

    with ThreadPoolExecutor() as pool:
        searches, writes = pool.submit(search), pool.submit(write)
        try:
            for rollback in (False, False, True):
                odmiana.reindex(home, rollback=rollback)
        finally:
            stop.set()
    assert searches.result() > 0
    assert writes.result() > 0
    assert contents(home).keys() == expected


def test_an_interrupted_run_is_resumed_with_what_changed_since(home, monkeypatch):
    build(home)
    monkeypatch.setattr("odmiana.indexer.workers.LOT_DOCUMENTS", 4)

    def interrupt(done, total):
        if done == 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        odmiana.reindex(home, on_progress=interrupt)
    edit(home, {"0": LETTER}, ["1"])
    expected = contents(home)
    assert odmiana.reindex(home).written == 5
    assert contents(home) == expected


def test_from_a_file_and_back_to_a_file(home, tmp_path):
    expected = build(tmp_path / "first.db")
    odmiana.reindex(home, tmp_path / "first.db")
    odmiana.reindex(tmp_path / "last.db", home)
    assert contents(home) == contents(tmp_path / "last.db") == expected
    with pytest.raises(odmiana.EngineError, match="no rebuild to roll back"):
        odmiana.reindex(home, rollback=True)


def test_a_rollback_after_another_source_restores_the_documents_but_drops_no_write_unasked(home, tmp_path):
    original, other = build(home), tmp_path / "other.db"
    build(other, 3)
    odmiana.reindex(home, other, allow_fewer=True)
    assert odmiana.reindex(home, rollback=True).documents == 12
    odmiana.reindex(home, other, allow_fewer=True)
    edit(home, {"new": LETTER})
    with pytest.raises(odmiana.EngineError, match="--discard-writes"):
        odmiana.reindex(home, rollback=True)
    odmiana.reindex(home, rollback=True, discard_writes=True)
    assert contents(home) == original


def test_a_write_that_the_source_would_replace_stops_the_swap(home, tmp_path):
    build(home)
    build(tmp_path / "other.db", 3)
    with pytest.raises(odmiana.EngineError, match="stays as it was: it was written meanwhile"):
        odmiana.reindex(
            home, tmp_path / "other.db", allow_fewer=True, on_progress=lambda *_: edit(home, {"new": LETTER})
        )
    edit(home, {"later": LETTER})
    assert len(contents(home)) == 14


def test_a_source_that_never_stands_still_stops_the_swap(tmp_path, monkeypatch):
    source, target, real = tmp_path / "source.db", tmp_path / "news.db", copying.DraftCopier.catch_up
    build(source)
    monkeypatch.setattr(copying.DraftCopier, "catch_up", lambda copy: (real(copy), edit(source, {"new": LETTER}))[0])
    with pytest.raises(odmiana.EngineError, match="written without a break"):
        odmiana.reindex(target, source)
    assert not target.exists()


def test_a_file_keeps_one_earlier_build_and_takes_one_rebuild_at_a_time(tmp_path):
    target = tmp_path / "news[1].db"
    build(target)
    target.chmod(0o600)

    def start_another(done, total):
        with pytest.raises(odmiana.EngineError, match="another process is rebuilding"):
            odmiana.reindex(target)

    for _ in range(3):
        odmiana.reindex(target, on_progress=start_another)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir() if path.stat().st_size] == [0o600, 0o600]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--index absent.db", 1, "there is no index at absent.db"),
        ("--from absent.db", 1, "there is no index at absent.db"),
        ("--index notes.txt --from odmiana.db", 1, "not an Odmiana index"),
        ("--index absent/news.db --from odmiana.db", 1, "existing, writable folder"),
        ("--index new.db --from odmiana.db --field text", 1, "name no fields"),
        ("--lang xx", 1, "xx"),
        ("--slice 1/2", 1, "on a server"),
        ("--rollback --from odmiana.db", 2, "--rollback goes with none"),
        ("--field text", 2, "--field with --from"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(tmp_path, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ODMIANA_INDEX", raising=False)
    build("odmiana.db", 1)
    Path("notes.txt").write_text("These are my notes, and no index.")
    result = run("reindex", *arguments.split())
    assert (result.exit_code, message in result.stderr.splitlines()[-1]) == (status, True), result.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"odmiana.db", "notes.txt"}
