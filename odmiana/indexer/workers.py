"""Making records on several cores. The caller's process reads and writes, and worker processes analyse."""

import gc
import multiprocessing
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, cycle, islice

import msgspec
from msgspec.structs import replace

from odmiana.analyzers.analysis import Analysis, document_batches
from odmiana.engines.common import well_formed
from odmiana.engines.protocol import Record
from odmiana.errors import InputError
from odmiana.indexer.processes import WorkerProcess, usable_cores
from odmiana.indexer.records import records
from odmiana.model import Document, field_tags
from odmiana.names.morphology.readings import CACHED_NAMES_IN_WORKER

MOST_BY_DEFAULT = 4
"""The most workers that start unasked. One writer cannot keep up with more, and each takes memory."""
WORTH_STARTING = 8
"""The fewest batches for which workers start. Fewer are analysed before a worker would have loaded its pack."""
AHEAD = 4
"""The batches queued for each worker, enough to keep it busy while the caller writes."""

_NOTHING = Document("")
_decode = msgspec.msgpack.Decoder(list[Record]).decode


def parallel_records(
    documents: Iterable[Document], analysis: Analysis, workers: int | None, *, beside_server: bool = False
) -> Generator[Record, None, None]:
    """Analyse documents into records, which come in the documents' order whatever the number of workers.

    `beside_server` leaves one core free for a search server that runs on this machine.
    """
    if workers is not None and workers < 1:
        raise InputError(f"the number of workers must be 1 or more; got {workers}")
    batches = document_batches(documents)
    first = list(islice(batches, WORTH_STARTING))
    # A daemon process is already one of a pool's workers.
    is_worth_it = len(first) == WORTH_STARTING and not multiprocessing.current_process().daemon
    if is_worth_it and (workers or usable_cores()) > 1:
        workers = workers or min(usable_cores() - beside_server, MOST_BY_DEFAULT)
        yield from _from_workers(chain(first, batches), analysis, workers)
    else:
        yield from records(chain.from_iterable(chain(first, batches)), analysis)


def _from_workers(batches: Iterator[list[Document]], analysis: Analysis, workers: int) -> Iterator[Record]:
    with ExitStack() as started:
        prepare = partial(_prepare, analysis, workers)
        in_turn = cycle([started.enter_context(closing(WorkerProcess(prepare))) for _ in range(workers)])
        pending: deque[tuple[list[Document], Future[bytes]]] = deque()
        while True:
            for batch in islice(batches, AHEAD * workers - len(pending)):
                pending.append((batch, next(in_turn).submit(list(map(_essentials, batch)))))
            if not pending:
                return
            batch, done = pending.popleft()
            for document, record in zip(batch, _decode(done.result()), strict=True):
                yield replace(record, document=document, tags=field_tags(document.fields))


def _essentials(document: Document) -> Document:
    """Keep only what the analysis reads, so that less goes through the pipe."""
    declared = {"lang": str(document.fields.get("lang") or "")}
    return Document("", document.text, document.title, document.snippet, fields=declared)


def _prepare(analysis: Analysis, workers: int) -> Callable[[list[Document]], bytes]:
    """Set up a worker's own process."""
    if workers > 1:
        analysis = analysis.with_cache(CACHED_NAMES_IN_WORKER)
    gc.disable()  # Analysis makes no cycles, and each collection would walk the caches.
    return partial(_analysed, analysis)


def _analysed(analysis: Analysis, batch: list[Document]) -> bytes:
    """Encode a batch's records without their documents, which the parent still has."""
    found = [replace(record, document=_NOTHING) for record in records(batch, analysis)]
    return msgspec.msgpack.encode(well_formed(found))
