"""A rebuild and its rollback, written once for every engine."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec import Struct

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.settings import IndexSettings
from odmiana.engines import is_server
from odmiana.engines.changes import Checkpoint, Slice, parse_slice
from odmiana.engines.journal import open_journal
from odmiana.engines.protocol import FORMAT_VERSION
from odmiana.engines.rebuilding import DocumentSource, Generation, Generations
from odmiana.errors import EngineError, InputError, MissingIndexError
from odmiana.indexer.jobs.reindexing.copying import DraftCopier
from odmiana.indexer.jobs.reindexing.sources import open_generations, open_source
from odmiana.indexer.kept_packs import keep_packs, pack_copies
from odmiana.indexer.reporting import OnProgress, OnReject, RejectionLog
from odmiana.indexer.workers import Workers, worker_count
from odmiana.labels import LabelSource
from odmiana.text import plural

# The setting that says how a build came to be live: _IN_PLACE, or for another source's documents its `_state`.
# Empty where there is nothing to roll back.
_ORIGIN, _IN_PLACE = "rebuilt", "in place"
LEAST_SHARE = 0.5
"""A source with fewer documents than this share of the target's is more likely a mistake than meant."""


class Reindexed(Struct, frozen=True):
    """What `reindex` copied, and whether the new index took the target's place."""

    location: str
    documents: int
    """The documents in the source, or in one slice's share of it."""
    written: int
    """The documents that this run copied. An earlier run may have copied the others."""
    swapped: bool


def reindex(
    target: str | Path = "odmiana.db",
    source: str | Path | None = None,
    *,
    fields: str | Sequence[str] = (),
    lang: str | Path | None = None,
    labels: LabelSource = None,
    client: object | None = None,
    dry_run: bool = False,
    rollback: bool = False,
    discard_writes: bool = False,
    allow_fewer: bool = False,
    slice: str | None = None,
    workers: int | None = None,
    on_reject: OnReject | None = None,
    on_progress: OnProgress | None = None,
) -> Reindexed:
    """Analyse the documents of `source`, or the target's own, into a new index, and put that in the target's place.

    Without `lang`, our own documents keep their languages, and an application's are detected.
    `labels` replace those that the index has saved.
    `fields` are those to read in an application's index. With `client`, target and source are names on its server.
    An interrupted run is resumed by the next. `slice` is `I/N`: it copies one of N shares, and leaves the swap to a
    run without it. `rollback` undoes the last swap; `discard_writes` lets it drop writes that it cannot carry back.
    A source that is empty, or has under half as many documents as the target, is refused without `allow_fewer`.
    `workers` is the number of processes that analyse, as in `Index.add`.
    A document that cannot be copied goes to `on_reject`, and then nothing is swapped.
    """
    names = [fields] if isinstance(fields, str) else list(fields)
    if rollback and (source or names or lang or labels or slice):
        raise InputError("a rollback takes no source, fields, language, labels or slice")
    if (discard_writes and not rollback) or (names and not source):
        raise InputError("discarding writes goes with a rollback, and fields go with a source")
    if slice and client is None and not (is_server(target) and is_server(source or target)):
        raise InputError("slices need both the source and the target on a server")
    part = None if slice is None else parse_slice(slice)
    with ExitStack() as opened:
        generations = opened.enter_context(closing(open_generations(target, client)))
        job = opened.enter_context(closing(_Reindexing(generations, on_reject, on_progress, allow_fewer, workers)))
        if rollback:
            return job.roll_back(dry_run, discard_writes)
        if source is None or str(source) == str(target):
            return job.rebuild(job.live, job.live.engine.settings(), lang, labels, dry_run, part)
        documents, saved = open_source(source, client, names, job.rejections.add, opened)
        return job.rebuild(documents, saved, lang, labels, dry_run, part, lambda: _lacking(target, source, client))


class _Reindexing:
    """One call to `reindex`: a rebuild or a rollback."""

    def __init__(
        self,
        generations: Generations,
        on_reject: OnReject | None,
        on_progress: OnProgress | None,
        allow_fewer: bool,
        workers: int | None,
    ) -> None:
        self._allow_fewer = allow_fewer
        self._generations, self._on_progress = generations, on_progress
        self.live = generations.live
        self._location = self.live.engine.location
        self.rejections = RejectionLog(on_reject)
        self._worker_count, self._started = worker_count(workers), ExitStack()

    def close(self) -> None:
        self._started.close()

    def rebuild(
        self,
        source: DocumentSource,
        saved: dict[str, str],
        lang: str | Path | None,
        labels: LabelSource,
        dry_run: bool,
        part: Slice | None,
        new_corrections: Callable[[], Sequence[str]] = tuple,
    ) -> Reindexed:
        live_labels = self._live_labels()  # reading them also refuses an index that is not ours
        saved = IndexSettings.with_labels(saved, live_labels or IndexSettings.from_stored(saved).labels)
        copies = pack_copies(source.engine, saved) if isinstance(source, Generation) else {}
        analysis = Analysis(saved, lang=lang, labels=labels, pack_copies=copies)
        self._check_size(source)
        if dry_run:
            documents = sum(1 for _ in source.changed(Checkpoint(), source.mark(), part or Slice()))
            self._check_none_rejected()
            return Reindexed(self._location, documents, 0, False)

        plan = blake2b(f"{FORMAT_VERSION} {analysis.identity}".encode(), digest_size=6).hexdigest()
        draft = self._generations.draft(plan, shared=part is not None)
        keep_packs(draft.engine, analysis)
        copy = self._copier(source, draft, analysis)
        if part is not None:
            documents = copy.copy_changes(part)
            self._check_none_rejected()
            return Reindexed(self._location, documents, copy.written, False)

        before = self._live_state()
        copy.get_close()
        self._check_none_rejected()
        if source is not self.live:
            self._settle(copy)  # a source's writers are not ours to hold back
            self._check_size(source)

        def finish() -> None:
            if labels is None and self._live_labels() != live_labels:
                raise self._stopped("it was given other labels meanwhile; run this again")
            if source is self.live:
                self._settle(copy)
            elif self._live_state() != before:
                raise self._stopped("it was written meanwhile, and the source's documents would replace those writes")
            origin = _IN_PLACE if source is self.live else _state(draft) if before else ""
            draft.engine.save_settings(saved | analysis.settings(_codes(draft, saved), {}) | {_ORIGIN: origin})

        self._generations.swap(finish, new_corrections())
        return self._swapped(copy.written)

    def roll_back(self, dry_run: bool, discard_writes: bool) -> Reindexed:
        saved = self.live.engine.settings()
        origin = saved.get(_ORIGIN)

        def check_unwritten() -> None:
            if origin != _IN_PLACE and not discard_writes and _state(self.live) != origin:
                raise self._stopped("it was written since it replaced other documents (--discard-writes drops that)")

        if not (origin and self._generations.has_previous()):
            raise EngineError(f"{self._location} has no rebuild to roll back")
        check_unwritten()
        if dry_run:
            self.live.mark()
            return Reindexed(self._location, self.live.count(), 0, False)

        draft = self._generations.previous()
        restored = draft.engine.settings() | {_ORIGIN: ""}
        labelled = IndexSettings.with_labels(saved, IndexSettings.from_stored(restored).labels)
        analysis = Analysis(labelled, pack_copies=pack_copies(self.live.engine, saved))
        copy = self._copier(self.live, draft, analysis)
        if origin == _IN_PLACE:
            copy.get_close()

        def finish() -> None:
            check_unwritten()
            if origin == _IN_PLACE:
                self._settle(copy)
            if copy.written:
                keep_packs(draft.engine, analysis)
            added = analysis.settings(_codes(draft, restored), restored) if copy.written else {}
            draft.engine.save_settings(restored | added)

        self._generations.swap(finish)
        return self._swapped(copy.written)

    def _copier(self, source: DocumentSource, draft: Generation, analysis: Analysis) -> DraftCopier:
        workers = self._started.enter_context(closing(Workers(analysis, self._worker_count)))
        return DraftCopier(source, draft, workers, self.rejections.add, self._on_progress)

    def _settle(self, copy: DraftCopier) -> None:
        counts = copy.settle()
        self._check_none_rejected()
        if counts is None:
            raise self._stopped("the source is written without a break; pause its writers and run this again")
        if counts[0] != counts[1]:
            raise self._stopped(
                f"the source has {plural(counts[0], 'document')} and the copy {counts[1]:,}; do ids repeat?"
            )

    def _check_size(self, source: DocumentSource) -> None:
        if source is self.live or self._allow_fewer:
            return
        source.mark()
        offered, held = source.count(), 0 if self._live_state() is None else self.live.count()
        if not offered or offered < held * LEAST_SHARE:
            raise self._stopped(
                f"it has {plural(held, 'document')} and the source has {offered:,}; if that is meant, add --allow-fewer"
            )

    def _check_none_rejected(self) -> None:
        if self.rejections.first:
            raise self._stopped(f"a document cannot be copied ({self.rejections.first})")

    def _live_labels(self) -> str:
        with suppress(MissingIndexError):
            return IndexSettings.from_stored(self.live.engine.settings()).labels
        return ""

    def _live_state(self) -> str | None:
        with suppress(MissingIndexError):
            return _state(self.live)
        return None

    def _stopped(self, reason: str) -> EngineError:
        return EngineError(f"{self._location} stays as it was: {reason}")

    def _swapped(self, written: int) -> Reindexed:
        self.live.mark()
        return Reindexed(self._location, self.live.count(), written, True)


def _lacking(target: str | Path, source: str | Path, client: object | None) -> list[str]:
    """The entries in the source's log of corrections that the target's lacks."""
    with closing(open_journal(source, client=client)) as theirs, closing(open_journal(target, client=client)) as ours:
        known: set[str] = set()
        with suppress(MissingIndexError):
            known.update(ours.entries())
        return [entry for entry in theirs.entries() if entry not in known]


def _codes(draft: Generation, saved: dict[str, str]) -> list[str]:
    """Asked of the draft, since other processes may have filled it. Those that the source had keep their order."""
    held = draft.languages()
    return list(dict.fromkeys([*(code for code in IndexSettings.from_stored(saved).packs if code in held), *held]))


def _state(generation: Generation) -> str:
    """Return a digest that changes with every write and delete."""
    return blake2b(msgspec.json.encode(generation.mark().begun, order="sorted"), digest_size=12).hexdigest()
