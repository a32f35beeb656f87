"""Finding mentions on several cores. Only the command uses this, since it takes charge of the garbage collector."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import closing

from odmiana.analyzers.analysis import Analysis, document_batches
from odmiana.engines.protocol import Record
from odmiana.errors import InputError
from odmiana.indexer.workers import Workers, worker_count
from odmiana.model import Document


def extracted(documents: Iterable[Document], analysis: Analysis, workers: int | None) -> Iterator[Record]:
    """Each document in order, with the mentions in its text. A reader's error comes after the documents before it."""
    failures: list[InputError] = []

    def readable() -> Iterator[Document]:
        try:
            yield from documents
        except InputError as error:
            failures.append(error)

    with closing(Workers(analysis, worker_count(workers), _with_mentions)) as analysts:
        for _, records in analysts.analyse((None, {"": batch}) for batch in document_batches(readable())):
            yield from records
    if failures:
        raise failures[0]


def _with_mentions(documents: Iterable[Document], analysis: Analysis, code: str) -> list[Record]:
    """The garbage collector is kept from ever walking the analysis's caches, which hold no cycles."""
    gc.collect()  # the readers of files do make cycles
    gc.disable()
    try:
        found = analysis.mentions(documents, whole=False, code=code)
        return [Record(document, lang, "", mentions=tuple(mentions or ())) for document, lang, mentions in found]
    finally:
        gc.freeze()
        gc.enable()
