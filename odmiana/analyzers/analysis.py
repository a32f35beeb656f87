"""What is found in documents and by which packs and labels, and how an index's settings record that."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TypeVar

from odmiana import packs
from odmiana.analyzers.cascade import Draft
from odmiana.analyzers.detection import language_code
from odmiana.analyzers.language import Language, load
from odmiana.analyzers.taxa.extraction import Taxa
from odmiana.batching import batches
from odmiana.errors import InputError
from odmiana.labels import LabelSource, dump_labels, parse_labels, read_labels, with_digest
from odmiana.model import KINDS, Document, Kind, Mention

Found = TypeVar("Found")
Finder = Language | Taxa

BATCH_CHARACTERS, SMALLEST = 1_000_000, 4_000
"""A short document counts as one of the smallest size, so a batch has 250 at most."""
WITHOUT_PACK = "without_pack"
"""A setting, made once the index has a document in a language that no pack reads."""


class Analysis:
    """With no `lang`, each document is read in its own language. What is not given is as the `saved` settings say."""

    def __init__(
        self,
        saved: Mapping[str, str] | None = None,
        *,
        lang: str | Path | None = None,
        kind: Kind | None = None,
        labels: LabelSource = None,
    ) -> None:
        self._saved, self._lang = dict(saved or {}), lang
        self.kind: Kind = kind or ("taxon" if self._saved.get("kind") == "taxon" else "person")
        if self.kind not in KINDS:
            raise InputError(f"the kind is 'person' or 'taxon', not {kind!r}")
        saved_labels = self._saved.get("labels", "")
        self.labels = parse_labels(saved_labels, "the index's labels") if labels is None else read_labels(labels)
        self.chosen: Finder | None = (
            Taxa(labels=self.labels) if self.kind == "taxon" else load(lang, labels=self.labels) if lang else None
        )
        self._references = _references(self._saved)
        self._custom = {code: pack for code, pack in self._references.items() if pack not in packs.languages()}
        self._known = [*packs.languages(), *self._custom]
        self.finder_of = cache(self._finder_of)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads the packs for itself."""
        return partial(Analysis, lang=self._lang, kind=self.kind, labels=self.labels), (self._saved,)

    def _finder_of(self, code: str) -> Finder | None:
        if self.chosen or code not in self._known:
            return self.chosen
        return load(self._custom.get(code, code), labels=self.labels)

    @cached_property
    def saved_languages(self) -> list[Language]:
        """In the order in which they came."""
        return [load(pack, labels=self.labels) for pack in self._references.values()]

    @cached_property
    def identity(self) -> str:
        """Equal on any two machines that give the same results."""
        if self.chosen:
            return self.chosen.fingerprint
        custom = (load(pack).fingerprint for pack in self._custom.values())
        return with_digest(" ".join(["any", *_bundled_fingerprints(), *custom]), self.labels)

    @property
    def is_current(self) -> bool:
        """Whether all the saved documents were analysed as they would be now."""
        finders = [self.chosen] if isinstance(self.chosen, Taxa) else self.saved_languages
        return set(self._saved.get("fingerprints", "").split()) <= {finder.fingerprint for finder in finders}

    def settings(self, codes: Iterable[str], before: Mapping[str, str]) -> dict[str, str]:
        """The settings once documents with these codes are added to an index that had those `before`."""
        found = [self.finder_of(code) for code in codes]
        finders = list(filter(None, found))
        known = _references(before)
        known |= {finder.code: finder.pack.reference for finder in finders if isinstance(finder, Language)}
        fingerprints = {*before.get("fingerprints", "").split(), *(finder.fingerprint for finder in finders)}
        return {
            "kind": self.kind,
            "lang": " ".join(known),
            "pack": "\n".join(known.values()),
            "fingerprints": " ".join(sorted(fingerprints)),
            "labels": dump_labels(self.labels),
            WITHOUT_PACK: "yes" if None in found else before.get(WITHOUT_PACK, ""),
        }

    def mentions(
        self, documents: Iterable[Document], *, whole: bool, code: str = ""
    ) -> Iterator[tuple[Document, str, list[Mention] | None]]:
        """Each document with its language's code and its mentions, eponyms included; None where no pack fits.

        `whole` reads the title and snippet too. `code` is the language of all, unless one was chosen.
        """
        return self._each(documents, lambda finder, texts: finder.analyse(texts), whole, code)

    def drafts(self, documents: Iterable[Document]) -> Iterator[tuple[Document, str, Draft | None]]:
        return self._each(documents, lambda finder, texts: finder.drafts(texts), whole=True, code="")

    def _each(
        self,
        documents: Iterable[Document],
        find: Callable[[Finder, list[str]], Iterable[Found]],
        whole: bool,
        code: str,
    ) -> Iterator[tuple[Document, str, Found | None]]:
        code = self.chosen.code if self.chosen else code
        for batch in document_batches(documents):
            codes = [code or language_code(document, self._known) for document in batch]
            places = defaultdict(list)
            for at, own in enumerate(codes):
                places[own].append(at)
            found: dict[int, Found] = {}
            for own, ats in places.items():
                if finder := self.finder_of(own):
                    texts = [batch[at].content if whole else batch[at].text for at in ats]
                    found.update(zip(ats, find(finder, texts), strict=True))
            yield from ((document, codes[at], found.get(at)) for at, document in enumerate(batch))


def _references(settings: Mapping[str, str]) -> dict[str, str]:
    """Each language's code, with what `load` takes to get its pack."""
    return dict(zip(settings.get("lang", "").split(), settings.get("pack", "").split("\n"), strict=False))


def document_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    return batches(documents, lambda document: max(len(document.text), SMALLEST), BATCH_CHARACTERS)


@cache
def _bundled_fingerprints() -> list[str]:
    return [packs.Pack(packs.find(code)).manifest.fingerprint for code in packs.languages()]
