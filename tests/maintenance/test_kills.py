"""After kill -9 at any point, running the same job again gives what an undisturbed run does."""

import multiprocessing
import os
import random
import signal
import sqlite3
import sys

import pytest

import odmiana
from odmiana.engines.server import shards
from odmiana.engines.server.senders import DirectSender
from odmiana.indexer import workers
from tests.maintenance.indexes import build, contents, edit
from tests.maintenance.sites import NOWAK, articles, create, sources

KILLS = int(os.environ.get("ODMIANA_TEST_KILLS", "2"))
SQLITE = (sqlite3.Connection, sqlite3.Cursor)


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(shards, "PAGE", 4)
    monkeypatch.setattr(workers, "LOT_DOCUMENTS", 4)


def watched(job, on_step):
    """A step is the start or the end of a request to a server, or of a call into SQLite."""

    def profile(frame, event, function):
        if event in ("call", "return") and frame.f_code is DirectSender.send.__code__:
            on_step(f"{event} {frame.f_locals['path']} {frame.f_locals['body']}")
        elif event in ("c_call", "c_return") and isinstance(getattr(function, "__self__", None), SQLITE):
            on_step(f"{event} {function.__name__}")

    sys.setprofile(profile)
    try:
        job()
    finally:
        sys.setprofile(None)


def steps_of(job):
    steps = []
    watched(job, steps.append)
    return steps


def kill_at(step, job):
    """Whether the job got that far. Forked, so that the pack is loaded already."""
    numbers = iter(range(sys.maxsize))

    def on_step(_):
        if next(numbers) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    process = multiprocessing.get_context("fork").Process(target=watched, args=(job, on_step))
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def random_steps(steps):
    return random.Random(5).sample(range(len(steps)), min(KILLS, len(steps)))


def test_enrich(site):
    create(site, articles(12), shards=2)
    steps = steps_of(lambda: odmiana.enrich(site, "text"))
    expected, killed = sources(site), 0
    for step in random_steps(steps):
        url = f"{site}-{step}"
        create(url, articles(12), shards=2)
        killed += kill_at(step, lambda url=url: odmiana.enrich(url, "text"))
        odmiana.enrich(url, "text")
        assert sources(url) == expected, steps[step]
    assert killed


def test_reindex(home):
    expected = build(home)
    steps = steps_of(lambda: odmiana.reindex(home))
    # Chance would seldom hit the swap: writers held back, the clone made, the last step before and after the commit.
    signs = ("_block/write", "_clone", "remove_index", "backup")
    in_swap = [max(n for n, step in enumerate(steps) if sign in step) for sign in signs if sign in "".join(steps)]
    killed = 0
    for step in {*random_steps(steps), *in_swap, in_swap[-1] - 1}:
        target = f"{home}-{step}"
        build(target)
        killed += kill_at(step, lambda target=target: odmiana.reindex(target))
        assert contents(target) == expected, steps[step]
        odmiana.reindex(target)
        assert contents(target) == expected, steps[step]
        edit(target, {"new": NOWAK})
    assert killed


def test_a_rollback_cut_short_can_be_finished_or_given_up(home):
    expected = build(home)
    odmiana.reindex(home)
    steps = steps_of(lambda: odmiana.reindex(home, rollback=True))
    held_back = max(n for n, step in enumerate(steps) if "_block/write" in step or step == "c_call backup")
    for rollback in (False, True):
        odmiana.reindex(home)
        assert kill_at(held_back, lambda: odmiana.reindex(home, rollback=True))
        odmiana.reindex(home, rollback=rollback)
        assert contents(home) == expected
    edit(home, {"new": NOWAK})
