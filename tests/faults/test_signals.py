"""Ctrl-C and kill -9 leave no process and no noise behind, and running the command again completes the work."""

import os
import signal
from subprocess import Popen

import psutil
import pytest

import odmiana
from tests.faults.helpers import ABORTED, add, count, ctrl_c, ending, exists, indexing, lines, rows, total, until
from tests.maintenance.indexes import build, contents, edit
from tests.maintenance.sites import KOWALSKI, NOWAK, articles, create, sources

STOPS = pytest.mark.parametrize(
    ("stop", "end"), [(ctrl_c, ABORTED), (Popen.kill, (-signal.SIGKILL, ""))], ids=["ctrl-c", "kill"]
)
WORKER_KILLED = (1, "Error: a worker was killed, perhaps for lack of memory: run again with fewer workers")


def workers_of(process):
    found = psutil.Process(process.pid).children()
    return found if len(found) == 2 else []


def have_ended(workers):
    return all(worker.status() == psutil.STATUS_ZOMBIE for worker in psutil.wait_procs(workers, timeout=0.1)[1])


@STOPS
@pytest.mark.parametrize("workers", [1, 2])
def test_index_after_its_first_write(start, home, stop, end, workers):
    add(home, rows(3, NOWAK, "earlier"))
    documents = rows(4500 if workers > 1 else 2500)
    process = indexing(start, home, documents, workers)
    until(lambda: count(home) > 3)
    children = psutil.Process(process.pid).children()
    assert bool(children) == (workers > 1)
    stop(process)
    assert ending(process) == end
    assert until(lambda: have_ended(children))
    assert total(home, "Anna Nowak") == 3
    assert add(home, documents) == total(home) == count(home) - 3


@STOPS
def test_a_small_index_run_before_it_writes(start, home, stop, end):
    process = indexing(start, home, rows(20))
    until(lambda: exists(home))
    stop(process)
    assert ending(process) == end
    assert add(home, rows(20)) == total(home)


def test_ctrl_c_while_the_workers_start(start, tmp_path):
    process = indexing(start, tmp_path / "news.db", rows(2500))
    workers = until(lambda: workers_of(process))
    until(lambda: workers[0].cpu_times().user > 0.02)  # Python is up, and still importing
    ctrl_c(process)
    assert ending(process) == ABORTED
    assert until(lambda: have_ended(workers))


def test_workers_killed_halfway_through_an_answer(start, tmp_path):
    source = tmp_path / "rows.jsonl"
    source.write_text(lines(rows(6000, f"{KOWALSKI} " * 10)))
    process = start("index", source, "--index", tmp_path / "news.db", "--lang", "pl", "--workers", 2)
    workers = until(lambda: workers_of(process))
    until(lambda: count(tmp_path / "news.db"))
    # With nobody reading, an answer fills the pipe and its worker waits.
    os.kill(process.pid, signal.SIGSTOP)
    until(lambda: not any([worker.cpu_percent(0.1) for worker in workers]))  # noqa: C419
    for worker in workers:
        worker.kill()
    os.kill(process.pid, signal.SIGCONT)
    assert ending(process) == WORKER_KILLED


def test_one_worker_killed(start, tmp_path):
    source = tmp_path / "rows.jsonl"
    source.write_text(lines(rows(20_000)))
    process = start("index", source, "--index", tmp_path / "news.db", "--lang", "pl", "--workers", 2)
    workers = until(lambda: workers_of(process))
    workers[0].kill()
    assert ending(process) == WORKER_KILLED
    assert until(lambda: have_ended(workers))


def test_ctrl_c_in_the_reindex_of_a_file(start, tmp_path):
    target = tmp_path / "news.db"
    add(target, rows(4000))
    process = start("reindex", "--index", target)
    until(lambda: count(tmp_path / "news.db.odmiana-next"))
    ctrl_c(process)
    assert ending(process) == ABORTED
    assert total(target) == 4000
    assert odmiana.reindex(target).written < 4000 == total(target)


@pytest.mark.parametrize("step", ["/_bulk", "/_block/write", "/_clone"])
def test_ctrl_c_in_the_reindex_on_a_server(start, site, relay, step):
    expected = build(site)
    relay.faults[step] = [relay.stall]
    process = start("reindex", "--index", relay.before(site))
    assert relay.stalled.wait(60)
    ctrl_c(process)
    assert ending(process) == ABORTED
    edit(site, delete=["0"])  # no write block is left
    odmiana.reindex(site)
    assert contents(site) == {key: hit for key, hit in expected.items() if key != "0"}


def test_ctrl_c_in_enrich(start, site, relay):
    create(site, articles(300))
    relay.faults["/_bulk"] = [relay.stall]
    process = start("enrich", "--index", relay.before(site), "--field", "text", "--lang", "pl")
    assert relay.stalled.wait(60)
    ctrl_c(process)
    assert ending(process) == ABORTED
    assert 0 < odmiana.enrich(site).changed < 300
    assert sources(site) == {key: odmiana.enrich_document(row, "text", lang="pl") for key, row in articles(300).items()}
