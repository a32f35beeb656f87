"""Adding documents to our own index, beside other writers and rebuilds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from odmiana import packs
from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.settings import IndexSettings
from odmiana.engines.protocol import Engine, Record
from odmiana.errors import InputError, MissingIndexError
from odmiana.indexer.jobs.replacing import Replacing
from odmiana.indexer.kept_packs import keep_packs, pack_copies
from odmiana.indexer.readers.rows import to_document
from odmiana.indexer.reporting import Notice, OnReject, RejectionLog, log_warning
from odmiana.indexer.workers import Workers, lots, worker_count
from odmiana.labels import Labels
from odmiana.model import Document, Kind, Rejection

Rows = Iterable[Document | Mapping[str, Any]]
_TYPES = dict.fromkeys(("id", "text", "title", "snippet", "url"), str) | {"date": datetime, "fields": dict}


class Added(Struct, frozen=True):
    """How many documents a call to `Index.add` wrote, and how many it left out."""

    written: int
    rejected: int
    replaced: int = 0
    """Those of the written that took the place of a document with their id."""
    without_pack: dict[str, int] = {}
    """Those of the written whose language has no pack, by its code. Their names are found only as written."""

    @property
    def added(self) -> int:
        """Those of the written whose id was new."""
        return self.written - self.replaced


class Adding:
    """One call to `Index.add`. It creates the index if there is none."""

    def __init__(
        self,
        engine: Engine,
        lang: str | Path | None,
        kind: Kind | None,
        labels: Labels | None,
        on_reject: OnReject | None,
        replace: bool = False,
    ) -> None:
        saved: dict[str, str] = {}
        with suppress(MissingIndexError):
            saved = engine.settings()
        self._analysis = Analysis(saved, lang=lang, kind=kind, labels=labels, pack_copies=pack_copies(engine, saved))
        engine.create()  # only now, so that a mistyped language leaves no empty index behind
        keep_packs(engine, self._analysis)
        self._engine, self._brings_labels = engine, labels is not None
        self._rejections = RejectionLog(on_reject)
        self._failure: InputError | None = None
        self._codes: list[str] = []
        self._replacing = Replacing(engine, allows_unrelated=replace)
        self._without_pack: Counter[str] = Counter()
        self._written = self._replaced = 0

    def run(self, rows: Rows, workers: int | None) -> Added:
        self._engine.update_settings(self._settings)
        work = ((None, {"": lot}) for lot in lots(self._documents(rows), lambda document: document))
        with closing(Workers(self._analysis, worker_count(workers))) as analysts:
            for _, records in analysts.analyse(work):
                self._write(records)
        self._engine.refresh()
        if self._failure:
            raise self._failure
        self._rejections.raise_if_unreported(f"{self._written} indexed")
        return Added(self._written, self._rejections.count, self._replaced, dict(self._without_pack))

    def _documents(self, rows: Rows) -> Iterator[Document]:
        """A reader's error ends the stream, and is raised only after the earlier documents are written."""
        try:
            for number, row in enumerate(rows, start=1):
                notices: list[str] = []
                try:
                    yield _checked(row) if isinstance(row, Document) else to_document(row, on_notice=notices.append)
                except InputError as error:
                    self._rejections.add(Rejection(f"row {number}", str(error)))
                for notice in notices:
                    log_warning(Notice(f"row {number}", notice))
        except InputError as error:
            self._failure = error

    def _write(self, batch: list[Record]) -> None:
        replaced = self._replacing.check([record.document for record in batch], self._written)
        if new := [code for code in dict.fromkeys(record.lang for record in batch) if code not in self._codes]:
            self._codes += new
            self._engine.update_settings(self._settings)  # First, in case the process is killed while it writes.
        refused = self._engine.write(batch)
        self._engine.update_settings(self._settings)  # a reindex or another writer may have replaced them
        self._written += len(batch) - len(refused)
        refused_ids = {rejection.place for rejection in refused}
        self._replaced += sum(own not in refused_ids for own in replaced)
        codes = (record.lang for record in batch if record.document.id not in refused_ids)
        self._without_pack.update(code for code in codes if not self._analysis.analyzer_of(code))
        for rejection in refused:
            self._rejections.add(rejection)

    def _settings(self, saved: dict[str, str], held: Sequence[str]) -> dict[str, str]:
        before = IndexSettings.from_stored(saved) if IndexSettings.are_in(saved) else None
        if before and before.kind != self._analysis.kind:
            raise InputError(f"{self._engine.location} holds names of the kind {before.kind}: give another index")
        settings = self._analysis.settings(self._codes, saved)
        known = IndexSettings.from_stored(settings).packs
        if lost := [code for code in held if code not in known and code in packs.languages()]:
            settings = Analysis(settings).settings(lost, settings)
        if before and not self._brings_labels:  # another writer may have been given some since this one began
            settings = IndexSettings.with_labels(settings, before.labels)
        return settings


def _checked(document: Document) -> Document:
    """Nothing has checked the types in a Document that a program made. An id may be a number, as in a row."""
    given: object = document.id
    if isinstance(given, int):
        document = replace(document, id=str(given))
    for field, wanted in _TYPES.items():
        value = getattr(document, field)
        if not isinstance(value, wanted) and (field, value) != ("date", None):
            raise InputError(f"a Document's {field} must be a {wanted.__name__}, and this is a {type(value).__name__}")
    return document
