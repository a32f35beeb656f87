"""The analysis that a job runs, and the settings that record it with the index."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from odmiana.analyzers.language import load
from odmiana.engines.protocol import Record
from odmiana.indexer.records import records
from odmiana.model import Document


class Analysis:
    """In `lang` if that is given, and otherwise as the saved settings say."""

    def __init__(self, lang: str | Path | None, saved: Mapping[str, str]) -> None:
        self._language = load(lang or saved.get("pack") or "pl")
        pack = self._language.pack
        self.settings = {"lang": pack.manifest.lang, "pack": pack.reference, "fingerprints": pack.manifest.fingerprint}
        self.identity = pack.manifest.fingerprint
        """Equal on any two machines that give the same records."""

    def records(self, documents: Iterable[Document]) -> Iterator[Record]:
        return records(documents, self._language)
