"""The analysis that a long job runs, and what tells it from another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from odmiana import packs
from odmiana.analyzers.language import Language, load
from odmiana.engines.protocol import Record
from odmiana.engines.rebuilding import Stored
from odmiana.indexer.languages import custom_languages
from odmiana.indexer.records import records
from odmiana.model import Document


class Analysis:
    """In `lang` if that is given. Otherwise each document in its own language, by the packs that `saved` names."""

    def __init__(self, lang: str | Path | None, saved: Mapping[str, str]) -> None:
        self.language = load(lang) if lang else None
        self._custom = {self.language.code: self.language} if self.language else custom_languages(saved)
        fingerprints = [language.pack.manifest.fingerprint for language in self._custom.values()]
        self.identity = " ".join(fingerprints if self.language else ["any", *_bundled_fingerprints(), *fingerprints])
        """Equal on any two machines that give the same records."""

    def records(self, documents: Iterable[Document]) -> Iterator[Record]:
        return records(documents, self.language, self._custom)

    def records_again(self, documents: Iterable[Stored]) -> Iterator[Record]:
        """A document keeps its language, which its owner may have chosen. The order is not kept."""
        by_code = defaultdict(list)
        for document, code in documents:
            by_code[code].append(document)
        for code, own in by_code.items():
            yield from records(own, self.language or self.language_of(code), self._custom)

    def language_of(self, code: str) -> Language | None:
        return self._custom.get(code) or (load(code) if code in packs.languages() else None)


@cache
def _bundled_fingerprints() -> list[str]:
    return [packs.Pack(packs.find(code)).manifest.fingerprint for code in packs.languages()]
