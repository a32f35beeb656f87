"""Making a draft equal to a source that others may be writing. The draft itself says what is done."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from odmiana.engines.changes import Checkpoint, Slice, chunks
from odmiana.engines.protocol import Record
from odmiana.engines.rebuilding import DocumentSource, Generation, StoredDocument
from odmiana.indexer.reporting import OnProgress, OnReject
from odmiana.indexer.workers import Workers, lots
from odmiana.model import Document

FEW_CHANGES = 250
"""So few can be copied while writers are held back."""
ROUNDS = 12
# A server that syncs its log in the background takes five seconds to vouch for a write.
SETTLING_SECONDS = 0.6


class DraftCopier:
    """Analyses a source's documents into a draft, in rounds, until the two hold the same."""

    def __init__(
        self,
        source: DocumentSource,
        draft: Generation,
        workers: Workers,
        reject: OnReject,
        on_progress: OnProgress | None,
    ) -> None:
        self._source, self._draft, self._workers = source, draft, workers
        self._reject, self._on_progress = reject, on_progress
        self._since = Checkpoint()
        self.written = 0

    def copy_changes(self, part: Slice) -> int:
        """Write what the draft lacks of all that was written since the last call. Returns how many were read."""
        now = self._source.mark()
        self._draft.mark()
        total, read = (self._source.count() // part.of if not self._since.stored else None), 0
        for count, analysed in self._workers.analyse(self._stale(self._source.changed(self._since, now, part))):
            if analysed:
                self._write(analysed)
            read += count
            if self._on_progress and total:
                self._on_progress(min(read, total), total)
        self._since = now
        return read

    def _stale(self, changed: Iterable[StoredDocument]) -> Iterator[tuple[int, dict[str, list[Document]]]]:
        """For each lot, how many documents it has, and those of them that the draft does not hold as they are."""
        is_new = not self._draft.count()
        for lot in lots(changed, lambda stored: stored.document):
            held = set() if is_new else set(map(_content, self._draft.fetch([document.id for document, _ in lot])))
            by_code = defaultdict(list)
            for document, code in lot:
                if not held or _content(document) not in held:
                    by_code[code].append(document)  # It keeps its language, which its owner may have chosen.
            yield len(lot), by_code

    def _write(self, analysed: list[Record]) -> None:
        """A document that was deleted since we read it must not reach the draft, which its delete has passed."""
        present = self._source.present([record.document.id for record in analysed])
        refused = self._draft.engine.write([record for record in analysed if record.document.id in present])
        self.written += len(present) - len(refused)
        for rejection in refused:
            self._reject(rejection)
        if present and (gone := present - self._source.present(sorted(present))):
            self._draft.engine.delete(sorted(gone))

    def catch_up(self) -> int:
        """Copy the changes and repeat the deletes, which show only as a draft with more documents than its source."""
        read = self.copy_changes(Slice())
        self._draft.mark()
        if self._draft.count() != self._source.count():
            # They are deleted together, since each delete rewrites a file.
            gone = [own for ids in chunks(self._draft.ids(), 1000) for own in set(ids) - self._source.present(ids)]
            if gone:
                self._draft.engine.delete(gone)
            self._draft.mark()
        return read

    def get_close(self) -> None:
        """Catch up until little is left to copy, so that writers need be held back only briefly."""
        for _ in range(ROUNDS):
            if self.catch_up() < FEW_CHANGES:
                return

    def settle(self) -> tuple[int, int] | None:
        """Catch up until the source stands still for a round. Its count and the draft's, or None if it never does."""
        for _ in range(ROUNDS):
            self.catch_up()
            counts = self._source.count(), self._draft.count()
            if not self._since.settled:
                time.sleep(SETTLING_SECONDS)
            elif self._source.mark().begun == self._since.begun:
                return counts
        return None


def _content(document: Document) -> bytes:
    """Plain equality would take 1 for true, and one moment in two time zones for one date."""
    return msgspec.json.encode(document, order="sorted")
