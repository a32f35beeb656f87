"""Making records on several cores. The caller's process reads and writes, and worker processes analyse."""

import gc
import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from odmiana.analyzers.analysis import Analysis, document_batches, work_in_batches
from odmiana.batching import batches
from odmiana.engines.common import well_formed
from odmiana.engines.protocol import Record
from odmiana.errors import InputError
from odmiana.indexer.processes import WorkerProcess, usable_cores
from odmiana.indexer.records import records
from odmiana.model import Document, field_tags
from odmiana.names.morphology.readings import CACHED_NAMES_IN_WORKER

Item = TypeVar("Item")
Note = TypeVar("Note")

LOT_DOCUMENTS, LOT_CHARACTERS = 1000, 4_000_000
"""A lot is what a job writes at once. It is analysed in several smaller batches."""
MOST_BY_DEFAULT = 4
"""The most workers that start unasked. One writer cannot keep up with more, and each takes memory."""
WORTH_STARTING = 8
"""The fewest full batches for which workers start. Fewer are analysed before a worker would have loaded its pack."""
AHEAD = 6
"""The batches queued for each worker, enough to keep it busy while the caller writes a lot and reads the next."""

_Task = tuple[str, list[Document]]
"""A language's code, which is empty if it is not known, and a batch of documents in it."""
Recording = Callable[[Iterable[Document], Analysis, str], Iterable[Record]]
"""Makes the records of a batch, given its language's code."""
_NOTHING = Document("")
_decode = msgspec.msgpack.Decoder(list[Record]).decode


def lots(items: Iterable[Item], document_of: Callable[[Item], Document]) -> Iterator[list[Item]]:
    """Cut a stream into lots of a size that is good to write at once."""
    least = LOT_CHARACTERS // LOT_DOCUMENTS
    return batches(items, lambda item: max(len(document_of(item).content), least), LOT_CHARACTERS)


def worker_count(asked: int | None) -> int:
    """How many processes to start for a job. With 0, the caller's own process analyses."""
    if asked is not None and asked < 1:
        raise InputError(f"the number of workers must be 1 or more; got {asked}")
    count = asked or min(usable_cores(), MOST_BY_DEFAULT)
    # A daemon process is already one of a pool's workers.
    return 0 if count == 1 or multiprocessing.current_process().daemon else count


class _Batch:
    """Documents that wait for their records."""

    def __init__(self, code: str, documents: list[Document]) -> None:
        self._code, self._documents = code, documents
        self._answer: Future[bytes] | None = None

    def send_to(self, worker: WorkerProcess[_Task]) -> None:
        self._answer = worker.submit((self._code, list(map(_essentials, self._documents))))

    def records(self, analysis: Analysis, recording: Recording) -> Iterable[Record]:
        """The worker's answer. A batch that was sent to none is analysed here."""
        if self._answer is None:
            return recording(self._documents, analysis, self._code)
        return (
            replace(record, document=document, tags=field_tags(document.fields))
            for document, record in zip(self._documents, _decode(self._answer.result()), strict=True)
        )


class _Lot(NamedTuple, Generic[Note]):
    note: Note
    batches: list[_Batch]
    work: float
    """In full batches."""


class Workers:
    """Analyses documents for one job. The processes start once there is enough work, and last until `close`."""

    def __init__(self, analysis: Analysis, count: int, recording: Recording = records) -> None:
        self._analysis, self._count, self._recording = analysis, count, recording
        self._processes: list[WorkerProcess[_Task]] = []

    def analyse(
        self, work: Iterable[tuple[Note, Mapping[str, Sequence[Document]]]]
    ) -> Iterator[tuple[Note, list[Record]]]:
        """Turn each lot of documents into records, in the same order whatever the number of workers.

        A lot has its documents under their language's code, or under "" if that is not known.
        The caller's note on a lot comes back with its records. `work` is read a few lots ahead.
        """
        waiting: deque[_Lot[Note]] = deque()
        for note, by_code in work:
            new = [_Batch(code, batch) for code, own in by_code.items() for batch in document_batches(own)]
            waiting.append(_Lot(note, new, sum(map(work_in_batches, by_code.values()))))
            if self._count and not self._processes and sum(lot.work for lot in waiting) >= WORTH_STARTING:
                self._start()
                new = [batch for lot in waiting for batch in lot.batches]
            for batch in new if self._processes else ():
                batch.send_to(min(self._processes, key=WorkerProcess.backlog))
            while waiting and self._is_far_enough_ahead(waiting):
                yield self._finish(waiting.popleft())
        while waiting:
            yield self._finish(waiting.popleft())

    def close(self) -> None:
        while self._processes:
            self._processes.pop().close()

    def _start(self) -> None:
        for _ in range(self._count):
            self._processes.append(WorkerProcess(partial(_prepare, self._analysis, self._count, self._recording)))

    def _is_far_enough_ahead(self, waiting: Iterable[_Lot[Note]]) -> bool:
        """Whether to stop reading and finish the oldest lot. A lot with little to analyse still takes a place."""
        oldest, *later = waiting
        if not (self._count and oldest.batches):
            return True
        wanted = AHEAD * self._count if self._processes else WORTH_STARTING
        return sum(max(lot.work, 1) for lot in later) >= wanted

    def _finish(self, lot: _Lot[Note]) -> tuple[Note, list[Record]]:
        return lot.note, [record for batch in lot.batches for record in batch.records(self._analysis, self._recording)]


def _essentials(document: Document) -> Document:
    """Keep only what the analysis reads, so that less goes through the pipe."""
    declared = {"lang": str(document.fields.get("lang") or "")}
    return Document("", document.text, document.title, document.snippet, fields=declared)


def _prepare(analysis: Analysis, workers: int, recording: Recording) -> Callable[[_Task], bytes]:
    """Set up a worker's own process."""
    if workers > 1:
        analysis = analysis.with_cache(CACHED_NAMES_IN_WORKER)
    gc.disable()  # Analysis makes no cycles, and each collection would walk the caches.
    return partial(_analysed, analysis, recording)


def _analysed(analysis: Analysis, recording: Recording, task: _Task) -> bytes:
    """Encode a batch's records without their documents, which the parent still has."""
    code, batch = task
    found = [replace(record, document=_NOTHING) for record in recording(batch, analysis, code)]
    try:
        return msgspec.msgpack.encode(found)
    except UnicodeEncodeError:
        return msgspec.msgpack.encode(well_formed(found))
