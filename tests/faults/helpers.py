import json
import os
import signal
import time
from contextlib import suppress
from threading import Thread

import odmiana
from tests.maintenance.sites import KOWALSKI

ABORTED = (1, "Aborted!")


def rows(count, text=KOWALSKI, prefix=""):
    return [{"id": f"{prefix}{number}", "text": text} for number in range(count)]


def lines(documents):
    return "".join(json.dumps(row) + "\n" for row in documents)


def indexing(start, target, documents, workers=2):
    """Its input stays open, so it cannot finish before the test has acted. Blank lines fill the reader's buffer."""
    process = start("index", "-", "--index", target, "--lang", "pl", "--workers", workers)

    def feed():
        with suppress(OSError, ValueError):
            process.stdin.write(lines(documents) + (" " * 999 + "\n") * 200)
            process.stdin.flush()

    Thread(target=feed, daemon=True).start()
    return process


def until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


def ending(process):
    """The status and the messages. Their pipe closes only when the workers have ended too."""
    process.wait(30)
    return process.returncode, process.stderr.read().strip()


def add(target, documents, **options):
    with odmiana.Index(target, **{"lang": "pl"} | options) as index:
        return index.add(documents, workers=1).written


def exists(target):
    try:
        return total(target) >= 0
    except odmiana.EngineError:  # a server's shards start a moment later
        return False


def count(target):
    with suppress(odmiana.MissingIndexError), odmiana.Index(target) as index:
        return index.info().documents
    return 0


def total(target, query="Jan Kowalski"):
    with odmiana.Index(target) as index:
        return index.search(query, size=0).total
