"""Choosing the pack and the labels for each document, and running them over many documents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TypeVar

from odmiana import packs
from odmiana.analyzers.detection import language_code
from odmiana.analyzers.language import RULES_VERSION, Language, load_language
from odmiana.analyzers.overrides import Draft
from odmiana.analyzers.settings import IndexSettings, pack_digest
from odmiana.analyzers.taxa.extraction import Taxa
from odmiana.batching import batches
from odmiana.errors import InputError, PackError
from odmiana.labels import LabelSource, dump_labels, parse_labels, read_labels, with_digest
from odmiana.model import KINDS, Document, Kind, Mention
from odmiana.names.morphology.readings import CACHED_NAMES

Result = TypeVar("Result")
Analyzer = Language | Taxa

BATCH_CHARACTERS, LEAST_DOCUMENT_CHARACTERS = 1_000_000, 4_000
"""A short document counts as one of the smallest size, so a batch has 250 at most."""


class Analysis:
    """Finds one kind of name in documents. With no `lang`, each document is read in its own language.

    `saved` is an index's stored settings, which supply whatever is not given.
    `pack_copies` are the packs that it keeps, by the paths that they came from.
    """

    def __init__(
        self,
        saved: Mapping[str, str] | None = None,
        *,
        lang: str | Path | None = None,
        kind: Kind | None = None,
        labels: LabelSource = None,
        cached_names: int = CACHED_NAMES,
        pack_copies: Mapping[str, Path] | None = None,
    ) -> None:
        self.pack_copies = dict(pack_copies or {})
        self._digest = cache(lambda path: pack_digest(Path(path).read_bytes()))
        self.saved = IndexSettings.from_stored(saved or {})
        self._lang, self._cached_names = lang, cached_names
        self.kind: Kind = kind or self.saved.kind
        if self.kind not in KINDS:
            raise InputError(f"the kind is 'person' or 'taxon', not {kind!r}")
        self.labels = parse_labels(self.saved.labels, "the index's labels") if labels is None else read_labels(labels)
        self.chosen: Analyzer | None = (
            Taxa(labels=self.labels) if self.kind == "taxon" else self._load(lang) if lang else None
        )
        self._custom = {code: pack for code, pack in self.saved.packs.items() if pack not in packs.languages()}
        self._known = [*packs.languages(), *self._custom]
        self.analyzer_of = cache(self._analyzer_of)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads the packs for itself."""
        return self._remake(self._cached_names), ()

    def with_cache(self, cached_names: int) -> "Analysis":
        """The same analysis, remembering so many names in each language."""
        return self._remake(cached_names)()

    def _remake(self, cached_names: int) -> Callable[[], "Analysis"]:
        return partial(
            Analysis,
            self.saved.stored(),
            lang=self._lang,
            kind=self.kind,
            labels=self.labels,
            cached_names=cached_names,
            pack_copies=self.pack_copies,
        )

    def _load(self, lang: str | Path) -> Language:
        return load_language(lang, self.labels, self._cached_names)

    def _load_saved(self, pack: str) -> Language:
        if pack in self.pack_copies:
            return self._load(self.pack_copies[pack])
        if pack in self.saved.digests and self._digest(packs.find(pack)) != self.saved.digests[pack]:
            raise PackError(f"{pack} is not the pack that read this index: put that one back, or give --lang")
        return self._load(pack)

    def users_packs(self) -> list[Path]:
        """The files of the packs that this may read with, other than the bundled ones."""
        analyzers = [self.chosen]
        for code in () if self.chosen else self._custom:
            with suppress(PackError):  # a lost pack stops only the documents in its language
                analyzers.append(self.analyzer_of(code))
        return [own.pack.path for own in analyzers if isinstance(own, Language) and _is_users(own.pack)]

    def _reference(self, pack: packs.Pack) -> str:
        """A copy goes by its original's path."""
        return next((path for path, copy in self.pack_copies.items() if copy.resolve() == pack.path), pack.reference)

    def _analyzer_of(self, code: str) -> Analyzer | None:
        if self.chosen or code not in self._known:
            return self.chosen
        return self._load_saved(self._custom.get(code, code))

    @cached_property
    def saved_languages(self) -> list[Language]:
        """The index's languages, in the order in which it met them."""
        return [self._load_saved(pack) for pack in self.saved.packs.values()]

    @cached_property
    def identity(self) -> str:
        """A fingerprint that is equal on any two machines that give the same results."""
        if self.chosen:
            return self.chosen.fingerprint
        custom = (self._load_saved(pack).pack.manifest.fingerprint for pack in self._custom.values())
        return with_digest(" ".join(["any", str(RULES_VERSION), *_bundled_fingerprints(), *custom]), self.labels)

    @property
    def is_current(self) -> bool:
        """Whether all the saved documents were analysed as they would be now."""
        analyzers = [self.chosen] if isinstance(self.chosen, Taxa) else self.saved_languages
        return self.saved.fingerprints <= {analyzer.fingerprint for analyzer in analyzers}

    def settings(self, codes: Iterable[str], before: Mapping[str, str]) -> dict[str, str]:
        """The settings once documents with these codes are added to an index that had those `before`."""
        found = [self.analyzer_of(code) for code in codes]
        analyzers = list(filter(None, found))
        old = IndexSettings.from_stored(before)
        used = {own.code: own.pack for own in analyzers if isinstance(own, Language)}
        references = old.packs | {code: self._reference(pack) for code, pack in used.items()}
        digests = old.digests | {
            references[code]: self._digest(own.path) for code, own in used.items() if _is_users(own)
        }
        return IndexSettings(
            self.kind,
            references,
            old.fingerprints | {own.fingerprint for own in analyzers},
            dump_labels(self.labels),
            old.has_unread or None in found,
            {path: digest for path, digest in digests.items() if path in references.values()},
        ).stored()

    def mentions(
        self, documents: Iterable[Document], *, whole: bool, code: str = ""
    ) -> Iterator[tuple[Document, str, list[Mention] | None]]:
        """Each document with its language's code and its mentions, eponyms included; None where no pack fits.

        `whole` reads the title and snippet too. `code` is the language of all, unless one was chosen.
        """
        return self._each(documents, lambda analyzer, texts: analyzer.analyse(texts), whole, code)

    def drafts(self, documents: Iterable[Document]) -> Iterator[tuple[Document, str, Draft | None]]:
        """Each document with its language's code and its claims, for a review; None where no pack fits."""
        return self._each(documents, lambda analyzer, texts: analyzer.drafts(texts), whole=True, code="")

    def _each(
        self,
        documents: Iterable[Document],
        find: Callable[[Analyzer, list[str]], Iterable[Result]],
        whole: bool,
        code: str,
    ) -> Iterator[tuple[Document, str, Result | None]]:
        code = self.chosen.code if self.chosen else code
        for batch in document_batches(documents):
            codes = [code or language_code(document, self._known) for document in batch]
            places = defaultdict(list)
            for at, own in enumerate(codes):
                places[own].append(at)
            found: dict[int, Result] = {}
            for own, ats in places.items():
                if analyzer := self.analyzer_of(own):
                    texts = [batch[at].content if whole else batch[at].text for at in ats]
                    found.update(zip(ats, find(analyzer, texts), strict=True))
            yield from ((document, codes[at], found.get(at)) for at, document in enumerate(batch))


def _is_users(pack: packs.Pack) -> bool:
    return pack.path.parent != packs.BUNDLED


def document_batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Cut documents into batches of about equal work."""
    return batches(documents, _work, BATCH_CHARACTERS)


def work_in_batches(documents: Iterable[Document]) -> float:
    """How many batches the documents would fill."""
    return sum(map(_work, documents)) / BATCH_CHARACTERS


def _work(document: Document) -> int:
    return max(len(document.text), LEAST_DOCUMENT_CHARACTERS)


@cache
def _bundled_fingerprints() -> list[str]:
    return [packs.Pack(packs.find(code)).manifest.fingerprint for code in packs.languages()]
