"""Making records on several cores. The caller's process reads and writes, and the others analyse."""

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager
from itertools import chain, islice
from threading import Thread
from typing import Any

import msgspec
from msgspec.structs import replace

from odmiana.analyzers.analysis import Analysis, document_batches
from odmiana.engines.common import well_formed
from odmiana.engines.protocol import Record
from odmiana.errors import InputError, OdmianaError
from odmiana.indexer.records import records
from odmiana.model import Document, field_tags
from odmiana.names.caches import keep_fewer_names

MOST_BY_DEFAULT = 4
"""One writer cannot keep up with more, and each takes memory."""
WORTH_STARTING = 8
"""Batches. Fewer are done before workers would have loaded a pack."""
AHEAD = 4
"""Batches for each worker, which last it through a write."""

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
# Or loky would take the filling caches for a leak, and start the worker afresh.
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
_NOTHING = Document("")
_decode = msgspec.msgpack.Decoder(list[Record]).decode
_analysis: Analysis


def parallel_records(
    documents: Iterable[Document], analysis: Analysis, workers: int | None, *, beside_server: bool = False
) -> Generator[Record, None, None]:
    """The same records in the same order, whatever the number of workers. A server on this machine keeps a core."""
    if workers is not None and workers < 1:
        raise InputError(f"the number of workers must be 1 or more; got {workers}")
    batches = document_batches(documents)
    first = list(islice(batches, WORTH_STARTING))
    if len(first) == WORTH_STARTING and not multiprocessing.current_process().daemon:  # which may have no children
        import loky

        if (workers or loky.cpu_count()) > 1:
            workers = workers or min(loky.cpu_count() - beside_server, MOST_BY_DEFAULT)
            yield from _from_workers(chain(first, batches), analysis, workers)
            return
    yield from records(chain.from_iterable(chain(first, batches)), analysis)


def _from_workers(batches: Iterator[list[Document]], analysis: Analysis, workers: int) -> Iterator[Record]:
    import loky  # unlike the standard library's pools, it neither forks nor runs the caller's script again

    _start_trackers()
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_start, initargs=(analysis, os.getpid(), workers), env=_ONE_THREAD | _NO_RESTARTS
    )
    pending: deque[tuple[list[Document], Future[bytes]]] = deque()
    try:
        while True:
            for batch in islice(batches, AHEAD * workers - len(pending)):
                with _ctrl_c_held():
                    pending.append((batch, pool.submit(_analysed, list(map(_essentials, batch)))))
            if not pending:
                return
            batch, done = pending.popleft()
            for document, record in zip(batch, _decode(_result(pool, done)), strict=True):
                yield replace(record, document=document, tags=field_tags(document.fields))
    except BrokenExecutor as error:
        raise OdmianaError("a worker was killed, perhaps for lack of memory: run again with fewer workers") from error
    finally:
        pool.shutdown(kill_workers=True)


def _start_trackers() -> None:
    """These processes free a killed run's semaphores. They take our warning options, and need not say that they did."""
    from multiprocessing import resource_tracker

    from loky.backend import resource_tracker as loky_tracker

    if os.name == "posix":
        sys.warnoptions.append(quiet := "ignore:resource_tracker")
        try:
            loky_tracker.ensure_running()
            resource_tracker.ensure_running()  # now, since starting one lets Ctrl-C through again
        finally:
            sys.warnoptions.remove(quiet)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker inherits this, and so prints no traceback if Ctrl-C comes before it can ignore that."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _result(pool: Any, done: Future[bytes]) -> bytes:
    """If a worker dies halfway through its answer, loky waits for the rest until the pipe has no writer left."""
    processes, answers = pool._processes, pool._result_queue
    while wait([done], timeout=0.5).not_done:
        if any(process.exitcode for process in list(processes.values())):
            for process in list(processes.values()):
                process.terminate()
            # Taken from the queue first, or loky would wake up and close it at the same moment.
            writer, answers._writer = answers._writer, answers._reader
            writer.close()
            break
    return done.result()


def _essentials(document: Document) -> Document:
    declared = {"lang": str(document.fields.get("lang") or "")}
    return Document("", document.text, document.title, document.snippet, fields=declared)


def _start(analysis: Analysis, parent: int, workers: int) -> None:
    global _analysis
    _analysis = analysis
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    if workers > 1:
        keep_fewer_names()
    gc.disable()  # analysis makes no cycles

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()


def _analysed(batch: list[Document]) -> bytes:
    """Without the documents, which the parent still has."""
    found = [replace(record, document=_NOTHING) for record in records(batch, _analysis)]
    gc.freeze()  # loky collects every second all the same, which must not walk the caches
    return msgspec.msgpack.encode(well_formed(found))
