"""No room to write, and no right to."""

import os
import random
import resource
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

import odmiana
from odmiana.engines import open_engine
from odmiana.labels import append_labels, read_labels
from tests.faults.helpers import add, count, ending, indexing, lines, rows, total, until
from tests.maintenance.sites import KOWALSKI, NOWAK

NOBODY = 65534


@contextmanager
def files_up_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def bulky(number):
    chance = random.Random(0)
    return [row | {"noise": chance.randbytes(400).hex()} for row in rows(number)]


# The log cannot take the first batch; the log can, but the file cannot take what the log holds.
@pytest.mark.parametrize("size", [200_001, 1_300_001])
def test_index_on_a_full_disk(tmp_path, size):
    target = tmp_path / "news.db"
    add(target, rows(3, NOWAK, "earlier"))
    with files_up_to(size), pytest.raises(odmiana.EngineError, match=r"disk.* full"):
        add(target, bulky(3000))
    assert total(target, "Anna Nowak") == 3
    assert add(target, bulky(3000)) == total(target)


@pytest.mark.parametrize("deleted", [0, 990], ids=["in the draft", "in the kept build"])
def test_reindex_on_a_full_disk(tmp_path, deleted):
    target = tmp_path / "news.db"
    add(target, bulky(1000))
    with odmiana.Index(target) as index:  # the file stays large, and its rebuild is small
        index.delete(range(deleted))
    before = count(target)
    with files_up_to(target.stat().st_size // 2), pytest.raises(odmiana.EngineError, match=r"disk.* full"):
        odmiana.reindex(target)
    assert total(target) == before
    assert not list(tmp_path.glob("news.db.odmiana-" + "[0-9a-f]" * 8))
    assert odmiana.reindex(target).documents == total(target) == before


@pytest.mark.parametrize("room", [0, 10])
def test_labels_on_a_full_disk(tmp_path, room):
    path, first, second = tmp_path / "labels.jsonl", odmiana.Label("Kmity", "no"), odmiana.Label("Sokoła", "no")
    append_labels(path, (first,))
    before = path.read_bytes()
    with files_up_to(len(before) + room), pytest.raises(odmiana.InputError, match="cannot save answers"):
        append_labels(path, (second,))
    assert path.read_bytes() == before
    append_labels(path, (second,))
    assert read_labels(path) == (first, second)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
@pytest.mark.parametrize("command", ["--help", "lemmatize Janowi", "lemmatize Janowi --json"])
def test_output_to_a_full_disk(start, command):
    with Path("/dev/full").open("w") as full:
        process = start(*command.split(), stdout=full)
    assert ending(process) == (1, "Error: cannot write the output: No space left on device")


@pytest.mark.parametrize("documents", [1, 300])
def test_output_to_a_closed_pipe(start, tmp_path, documents):
    (tmp_path / "rows.jsonl").write_text(lines(rows(documents)))
    reading, writing = os.pipe()
    os.close(reading)
    process = start("extract", tmp_path / "rows.jsonl", "--lang", "pl", "--json", stdout=writing)
    os.close(writing)
    assert ending(process) == (1, "")


@pytest.fixture
def shared():
    """An index in a folder that every user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        add(Path(folder, "news.db"), rows(3))
        yield Path(folder, "news.db")


@contextmanager
def as_a_reader(target, folder_mode=0o555):
    is_root = os.geteuid() == 0
    target.chmod(0o444)
    target.parent.chmod(folder_mode)
    if is_root:  # whom no mode stops
        os.seteuid(NOBODY)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)
        target.parent.chmod(0o755)
        target.chmod(0o644)


@pytest.mark.parametrize("folder_mode", [0o555, 0o777], ids=oct)
def test_a_user_who_may_only_read(shared, folder_mode):
    with odmiana.Index(shared) as index:
        for expected in (3, 4):
            total(shared)  # the modules are imported while their folders can be read
            with as_a_reader(shared, folder_mode):
                assert index.search("Jan Kowalski").total == expected
                with pytest.raises(odmiana.EngineError, match="read-only"):
                    index.delete(["0"])
                assert list(shared.parent.iterdir()) == [shared]
            add(shared, [{"id": "new", "text": KOWALSKI}])


def test_such_a_user_sees_what_a_running_writer_has_in_its_log(shared, start):
    indexing(start, shared, rows(2500), workers=1)
    until(lambda: count(shared) == 2000)
    with as_a_reader(shared):
        assert count(shared) == 2000


def test_such_a_user_is_told_of_a_write_under_a_long_read(shared):
    with closing(open_engine(shared)) as engine, ExitStack() as reading:
        with as_a_reader(shared):
            reading.enter_context(engine.database.transaction())
        add(shared, rows(500))
        with pytest.raises(odmiana.EngineError, match="try again"):
            reading.close()
