"""Enriching an index in place. The documents themselves say what is done, so there is no state to lose."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.settings import IndexSettings
from odmiana.engines import is_server
from odmiana.engines.changes import Checkpoint, Slice, chunks, parse_slice
from odmiana.engines.server import enriched, foreign, shards, updating
from odmiana.engines.server.attachments import ServerAttachments
from odmiana.engines.server.connection import Connection, Json, PartialError, RefusedError, connect
from odmiana.engines.server.enriched import Enrichment
from odmiana.engines.server.shards import ConcreteIndex
from odmiana.engines.server.updating import HAS_OUR_FIELDS, Change
from odmiana.errors import EngineError, InputError, MissingIndexError
from odmiana.indexer.jobs.enriching.fields import LANG, digest, read_text
from odmiana.indexer.kept_packs import keep_packs, pack_copies
from odmiana.indexer.reporting import OnProgress, OnReject, RejectionLog
from odmiana.indexer.workers import Workers, worker_count
from odmiana.labels import LabelSource
from odmiana.model import Document, Rejection

log = logging.getLogger("odmiana.enrich")

_Changes = Iterator[tuple[int, list[Change]]]
"""For each page of hits, how many they are and what is to be written."""


class Enriched(Struct, frozen=True):
    """What one pass of `enrich` read, changed and left out."""

    location: str
    fields: tuple[str, ...]
    """The `_source` paths that are read."""
    read: int
    changed: int
    """The documents that were changed, or in a dry run those that would be."""
    rejected: int


def enrich(
    target: str,
    fields: str | Sequence[str] = (),
    *,
    lang: str | Path | None = None,
    labels: LabelSource = None,
    client: object | None = None,
    remove: bool = False,
    dry_run: bool = False,
    raise_versions: bool = False,
    rate: float | None = None,
    follow: float | None = None,
    slice: str | None = None,
    workers: int | None = None,
    on_reject: OnReject | None = None,
    on_progress: OnProgress | None = None,
    on_pass: Callable[[Enriched], None] | None = None,
) -> Enriched:
    """Add our name fields to the new and changed documents of an application's index, or `remove` them.

    `fields`, `lang` and `labels` default to those of the last run; with no language, each document's own is detected.
    `rate` is the most documents to write a second.
    `follow` never returns: it looks for changes at this interval in seconds, and reports to `on_pass`.
    It waits while the application rebuilds its index, and then enriches the new one in the same way.
    `raise_versions` allows an index whose documents cannot be written without raising their versions.
    `workers` is the number of processes that analyse, as in `Index.add`.
    `slice` is `I/N`: one of N shares of the documents. A document that cannot be changed goes to `on_reject`.
    Without that, the others are changed all the same, and then InputError names the first.
    """
    if client is None and not is_server(target):
        raise InputError("enrich works on a server's index, such as http://localhost:9200/news")
    if not all(number is None or 0 < number < 1e9 for number in (rate, follow)):
        raise InputError("the rate and the interval must be positive numbers")
    if follow and (remove or dry_run):
        raise InputError("following goes with neither removing nor a dry run")
    part, names = parse_slice(slice), [fields] if isinstance(fields, str) else list(fields)
    labels = labels if labels is None or isinstance(labels, str | Path) else tuple(labels)
    connection = connect(target, client)
    with closing(connection.sender):
        job = _Enriching(connection, part, dry_run, raise_versions, rate, workers, on_reject, on_progress)
        if follow and not job.has_statistics:
            raise EngineError(
                f"{connection.location} has no statistics API (is it serverless?), which following needs to find "
                "new writes; nothing was changed: run `enrich` on a schedule instead"
            )
        while True:
            try:
                result = job.remove() if remove else job.add(names, lang, labels)
            except (MissingIndexError, PartialError, RefusedError) as error:
                if not (follow and job.is_being_rebuilt(error)):
                    raise
                time.sleep(follow)
                continue
            if on_pass:
                on_pass(result)
            job.rejections.raise_if_unreported(f"{result.changed} changed")
            if follow is None:
                return result
            time.sleep(follow)


class _Stale(NamedTuple):
    """A hit whose name fields are missing or out of date, with its text and the digest that they should have."""

    hit: Json
    document: Document
    digest: str


class _Enriching:
    """One call to `enrich`, which makes a pass over the index for each `add` or `remove`."""

    def __init__(
        self,
        connection: Connection,
        part: Slice,
        dry_run: bool,
        raise_versions: bool,
        rate: float | None,
        workers: int | None,
        on_reject: OnReject | None,
        on_progress: OnProgress | None,
    ) -> None:
        self._connection, self._part, self._dry_run, self._rate = connection, part, dry_run, rate
        self._on_reject, self._on_progress = on_reject, on_progress
        self._raise_versions, self._worker_count = raise_versions, worker_count(workers)
        self.has_statistics = shards.has_statistics(connection)
        self._identities: set[str] = set()
        self._is_waiting = False
        self.rejections = RejectionLog(on_reject)
        # Under a rate limit, a page holds one second's documents. That evens the load and keeps the scroll alive.
        self._page = max(1, int(min(rate or shards.PAGE, shards.PAGE)))
        self._enrichment: Enrichment | None = None
        self._since = Checkpoint()
        self._read = self._changed = 0
        self._total: int | None = None

    def add(self, names: Sequence[str], lang: str | Path | None, labels: LabelSource) -> Enriched:
        indexes, location = self._begin(), self._connection.location
        saved = [enriched.enrichment_of(index.mappings, location) for index in indexes]
        known = [enrichment for enrichment in saved if enrichment]
        for index, enrichment in zip(indexes, saved, strict=True):
            if index.key(0) in self._since.stored and enrichment != self._enrichment:
                raise EngineError(f"{location} no longer has the fields that this run was keeping up: run it again")
        # A rebuilt index has no record of its own, so this run's stands in for it.
        known = [self._enrichment] if self._enrichment else known
        paths = self._paths(indexes, names, known)
        stored, files = known[0].settings if known else {}, ServerAttachments(self._connection)
        before, copies = IndexSettings.from_stored(stored), pack_copies(files, stored)
        pack = lang or (before.first_pack and copies.get(before.first_pack, before.first_pack))
        analysis = Analysis(IndexSettings(labels=before.labels).stored(), lang=pack, labels=labels, pack_copies=copies)
        settings = analysis.settings([analysis.chosen.code] if analysis.chosen else [], {})
        if self._enrichment and self._enrichment != Enrichment(paths, settings):  # as when a review has added labels
            self._since = Checkpoint()
        self._enrichment = Enrichment(paths, settings)

        now = self._mark(indexes)
        for index, enrichment in zip(indexes, saved, strict=True):
            if enrichment is None:
                foreign.check_all_versions(index, has_statistics=self.has_statistics)
        if self._on_progress and not self._since.stored:
            self._total = sum(index.count() for index in indexes) // self._part.of
        if not (self._dry_run or self._since.stored):
            keep_packs(files, analysis)
        body = updating.digest_request([*paths, LANG])
        with closing(Workers(analysis, self._worker_count)) as workers:
            for index in indexes:
                if not self._dry_run:
                    updating.announce(index, self._enrichment)
                pages = chunks(shards.changed(index, body, self._since, now, self._part, self._page), self._page)
                additions = partial(self._additions, index, paths, analysis)
                # A retry is analysed in this process, or it would wait behind the workers' queue and go stale again.
                self._work(index, additions(workers, pages), partial(additions, Workers(analysis, 0)))
        self._since, self._is_waiting = now, False
        return Enriched(location, paths, self._read, self._changed, self.rejections.count)

    def remove(self) -> Enriched:
        indexes = self._begin()
        self._mark(indexes)
        if self._on_progress:
            self._total = sum(index.count(HAS_OUR_FIELDS) for index in indexes) // self._part.of
        for index in indexes:
            if not self._dry_run:
                updating.announce(index, None)  # first, so that queries stop relying on the fields
            for shard in index.shards:
                hits = shards.scan_shard(
                    index, shard, updating.digest_request([]), HAS_OUR_FIELDS, part=self._part, page=self._page
                )
                self._work(index, _removals(chunks(hits, self._page)), _removals)
        return Enriched(self._connection.location, (), self._read, self._changed, self.rejections.count)

    def is_being_rebuilt(self, error: EngineError) -> bool:
        """Whether a pass failed because the application deleted or replaced an index that this run had found."""
        if self._enrichment is None:
            return False
        if not isinstance(error, MissingIndexError):
            with suppress(MissingIndexError):
                if self._identities <= {index.identity for index in shards.indexes_behind(self._connection)}:
                    return False
        if not self._is_waiting:
            log.warning("%s was deleted or replaced: waiting for the new index", self._connection.location)
        self._is_waiting = True
        return True

    def _paths(self, indexes: list[ConcreteIndex], names: Sequence[str], known: list[Enrichment]) -> tuple[str, ...]:
        location = self._connection.location
        if names:
            try:
                return foreign.source_paths(indexes, names, location)
            except InputError:
                if self._enrichment is None:  # later, a rebuilt index may not have mapped its fields yet
                    raise
        if len({frozenset(enrichment.fields) for enrichment in known}) != 1:
            raise InputError(f"name the fields to read; {location} has {', '.join(foreign.text_fields(indexes)[:20])}")
        return known[0].fields

    def _mark(self, indexes: list[ConcreteIndex]) -> Checkpoint:
        """Make every write so far readable. Without statistics the mark is empty, and all documents are read."""
        if self.has_statistics:
            return shards.mark(indexes, self._since)
        for index in indexes:
            index.request("POST", "/_refresh")
        return Checkpoint()

    def _begin(self) -> list[ConcreteIndex]:
        """The indexes are looked up for each pass, since an alias moves. None is touched unless all can be."""
        self._read = self._changed = 0
        self.rejections = RejectionLog(self._on_reject)
        self._total = None
        indexes = shards.indexes_behind(self._connection)
        self._identities = {index.identity for index in indexes}
        for index in indexes:
            enriched.enrichment_of(index.mappings, self._connection.location)  # refuses a newer format
            foreign.check_updatable(index)
            if not self._raise_versions:
                foreign.check_keeps_versions(index)
            if not self._dry_run and index.key(0) not in self._since.stored:
                updating.check_sees_all_fields(index)
        return indexes

    def _work(self, index: ConcreteIndex, changes: _Changes, redo: Callable[[list[Sequence[Json]]], _Changes]) -> None:
        before, started = self._changed, time.monotonic()
        for read, page in changes:
            if self._dry_run:
                self._changed += len(page)
            else:
                written = updating.apply(index, page, lambda hits: next(redo([hits]))[1], self.rejections.add)
                self._changed += written
                if self._rate:
                    time.sleep(max(0, written / self._rate - (time.monotonic() - started)))
                    started = time.monotonic()
            self._read += read
            if self._on_progress:
                self._on_progress(self._read, self._total)
        if self._changed > before and not self._dry_run:
            index.request("POST", "/_refresh")

    def _additions(
        self,
        index: ConcreteIndex,
        paths: Sequence[str],
        analysis: Analysis,
        workers: Workers,
        pages: Iterable[Sequence[Json]],
    ) -> _Changes:
        found = ((len(hits), list(self._stale(index, paths, analysis, hits))) for hits in pages)
        if self._dry_run:  # only their number is wanted
            yield from ((read, [Change(own.hit, {}) for own in stale]) for read, stale in found)
            return
        work = (((read, stale), {"": [own.document for own in stale]}) for read, stale in found)
        for (read, stale), records in workers.analyse(work):
            pairs = zip(stale, records, strict=True)
            yield read, [Change(own.hit, enriched.to_fields(record, paths, own.digest)) for own, record in pairs]

    def _stale(
        self, index: ConcreteIndex, paths: Sequence[str], analysis: Analysis, hits: Sequence[Json]
    ) -> Iterator[_Stale]:
        for hit in hits:
            source = hit.get("_source", {})
            if (current := digest(source, paths, analysis)) != updating.saved_digest(hit):
                try:
                    yield _Stale(hit, read_text(hit["_id"], source, paths), current)
                except InputError as error:
                    self.rejections.add(Rejection(f"{index.name}/{hit['_id']}", str(error)))


def _removals(pages: Iterable[Sequence[Json]]) -> _Changes:
    for hits in pages:
        yield len(hits), [Change(hit, None) for hit in hits if hit["_source"].get(enriched.FIELD)]
