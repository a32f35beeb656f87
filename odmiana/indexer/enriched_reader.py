"""Reads the hits of an enriched index as `enrich` read them, for passages and namesakes."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from odmiana import packs
from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.detection import language_code
from odmiana.analyzers.settings import IndexSettings
from odmiana.engines.protocol import Attachments
from odmiana.errors import InputError
from odmiana.indexer.kept_packs import pack_copies
from odmiana.indexer.records import records
from odmiana.model import Document, Mention

LEAST_SHARE = 0.05
"""A language with a smaller share of the sample is more likely a wrong guess."""


class EnrichedReader:
    """The engines' `SourceReader`. With `detects`, it guesses the languages of an index that records none."""

    def __init__(self, *, detects: bool = False) -> None:
        self._detects = detects
        self._detected: list[str] = []
        self._last: tuple[Mapping[str, str], Analysis] | None = None

    def document(self, document_id: str, source: Mapping[str, Any], paths: Sequence[str]) -> Document:
        from odmiana.indexer.jobs.enriching.fields import read_text  # a file index needs no server code

        try:
            return read_text(document_id, source, paths)
        except InputError:  # too long to read, but it is a hit all the same
            return Document(document_id)

    def completed(self, settings: Mapping[str, str], sample: Callable[[], Sequence[Document]]) -> dict[str, str]:
        saved = IndexSettings.from_stored(settings)
        if saved.packs or not self._detects:
            return dict(settings)
        if not self._detected:
            known = packs.languages()
            counts = Counter(language_code(document, known) for document in sample() if document.content)
            least = counts.total() * LEAST_SHARE
            self._detected = [code for code, count in counts.most_common() if code in known and count >= least]
        return {**settings, **replace(saved, packs={code: code for code in self._detected}).stored()}

    def mentions(
        self, documents: Sequence[Document], settings: Mapping[str, str], files: Attachments
    ) -> list[tuple[Mention, ...]]:
        last = self._last
        if last is None or last[0] != settings:
            pack, copies = IndexSettings.from_stored(settings).first_pack, pack_copies(files, settings)
            last = self._last = settings, Analysis(settings, lang=pack and copies.get(pack, pack), pack_copies=copies)
        return [record.mentions for record in records(documents, last[1])]
