"""What is not ours, or is newer than we are, is refused in one line and left as it was."""

import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

import odmiana
from odmiana import labels, packs
from odmiana.cli import main
from odmiana.engines import protocol
from odmiana.engines.server.documents import INDEX_DEFINITION
from odmiana.packs import schema
from tests.conftest import call_server
from tests.formats.make import HERE
from tests.maintenance.sites import articles, create, hits

WRITERS = ["index rows.jsonl", "delete 1", "reindex", "reindex --from good.db", "reindex --rollback"]
NEWER = protocol.FORMAT_VERSION + 1


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.jsonl").write_text('{"id": "9", "text": "Jan Kowalski"}\n')
    shutil.copy(HERE / "index-1.sqlite", "good.db")


def files():
    """A log's index is shared memory, which any reader rebuilds."""
    return {path.name: path.read_bytes() for path in Path().iterdir() if not path.name.endswith("-shm")}


def assert_refused(commands, message):
    before = files()
    for command in commands:
        result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1), (command, result.stderr)
        assert message in result.stderr, command
        assert files() == before, command


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def with_a_log(path):
    """As another program leaves its database when it is killed."""
    with closing(sqlite3.connect("theirs.db", isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        for suffix in ("", "-wal"):
            shutil.copy(f"theirs.db{suffix}", f"{path}{suffix}")


def cut(path, size):
    os.truncate(shutil.copy("good.db", path), size(Path("good.db").stat().st_size))


FILES = {
    "text": (lambda path: path.write_text("notes\n" * 99), "not an Odmiana index"),
    "database": (lambda path: execute(path, "CREATE TABLE documents (id)"), "not an Odmiana index"),
    "database with a log": (with_a_log, "not an Odmiana index"),
    "half": (lambda path: cut(path, lambda size: size // 2), "is damaged"),
    "all but the end": (lambda path: cut(path, lambda size: size - 10), "is damaged"),
    "newer": (lambda path: execute(shutil.copy("good.db", path), f"PRAGMA user_version = {NEWER}"), "upgrade"),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_in_an_indexs_place(kind):
    make, message = FILES[kind]
    make(Path("bad.db"))
    commands = [f"{command} --index bad.db" for command in WRITERS]
    assert_refused([*commands, "reindex --index good.db --from bad.db"], message)


def test_an_index_that_becomes_newer_while_it_is_open():
    with odmiana.Index("good.db") as index:
        index.info()
        execute("good.db", f"PRAGMA user_version = {NEWER}")
        with pytest.raises(odmiana.EngineError, match="upgrade"):
            index.delete(["1"])


def test_a_newer_index_or_enrichment_on_a_server(server_target):
    ours = INDEX_DEFINITION["mappings"] | {"_meta": {"odmiana": {"format_version": NEWER}}}
    theirs = {"_meta": {"odmiana_enriched": {"fields": ["text"], "format_version": NEWER}}}
    for mappings, commands in ((ours, WRITERS), (theirs, ["enrich", "enrich --field text", "enrich --remove"])):
        create(server_target, articles(2), mappings=mappings)
        before = hits(server_target), call_server("GET", f"{server_target}*")
        assert_refused([f"{command} --index {server_target}" for command in commands], "upgrade")
        assert (hits(server_target), call_server("GET", f"{server_target}*")) == before
        call_server("DELETE", server_target)


@pytest.mark.parametrize(
    ("content", "message"),
    [(json.dumps({"word": "Jan", "format": labels.FORMAT_VERSION + 1}), "upgrade"), ("notes", "not a label")],
)
def test_a_file_in_the_labels_place(content, message):
    Path("bad.jsonl").write_text(content)
    commands = ["index rows.jsonl --index new.db", "reindex --index good.db", "review rows.jsonl"]
    assert_refused([f"{command} --labels bad.jsonl" for command in commands], message)


def test_a_newer_pack():
    with zipfile.ZipFile("new.pack", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format_version": schema.FORMAT_VERSION + 1}))
    commands = ["index rows.jsonl --index new.db", "reindex --index good.db"]
    assert_refused([f"{command} --lang new.pack" for command in commands], "upgrade")
    with pytest.raises(odmiana.PackError, match="so it stays"):
        packs.check_replaceable(Path("new.pack"))


def test_training_replaces_only_a_pack():
    Path("pairs.tsv").write_text("".join(f"{a}{b}nui\t{a}{b}nas\n" for a in "BDJKLMPRST" for b in "aeiouy"))
    before = files()
    with pytest.raises(odmiana.PackError, match="so it stays"):
        odmiana.train("pairs.tsv", "good.db", lang="lt")
    assert files() == before
    assert odmiana.train("pairs.tsv", shutil.copy(HERE / "pack-1.pack", "."), lang="lv").code == "lv"
