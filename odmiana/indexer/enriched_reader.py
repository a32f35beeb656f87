"""Reads the hits of an enriched index as `enrich` read them, for passages and namesakes."""

from collections.abc import Mapping, Sequence
from typing import Any

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.settings import IndexSettings
from odmiana.errors import InputError
from odmiana.indexer.records import records
from odmiana.model import Document, Mention


class EnrichedReader:
    """The engines' `SourceReader`."""

    def __init__(self) -> None:
        self._last: tuple[Mapping[str, str], Analysis] | None = None

    def document(self, document_id: str, source: Mapping[str, Any], paths: Sequence[str]) -> Document:
        from odmiana.indexer.jobs.enriching.fields import read_text  # a file index needs no server code

        try:
            return read_text(document_id, source, paths)
        except InputError:  # too long to read, but it is a hit all the same
            return Document(document_id)

    def mentions(self, documents: Sequence[Document], settings: Mapping[str, str]) -> list[tuple[Mention, ...]]:
        last = self._last
        if last is None or last[0] != settings:
            last = self._last = settings, Analysis(settings, lang=IndexSettings.from_stored(settings).first_pack)
        return [record.mentions for record in records(documents, last[1])]
