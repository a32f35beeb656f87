"""From texts to the people in them: the learned rules, the cascade over what they leave open, and linking."""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from math import log
from threading import Lock

from odmiana.analyzers.bounds import Bounds
from odmiana.analyzers.cascade import Cascade, Draft, Sequence
from odmiana.analyzers.declension import Declension
from odmiana.analyzers.extraction import Extractor, Span
from odmiana.analyzers.linking import Linker
from odmiana.analyzers.readings import CACHED_NAMES, MOST_PIECES, Reader
from odmiana.batching import batches
from odmiana.labels import Labels, key_of
from odmiana.model import Mention
from odmiana.packs import Pack
from odmiana.text import INVISIBLE

BATCH_CHARACTERS = 400_000
_WORD = re.compile(rf"\w[\w{INVISIBLE}\u0300-\u036f]*(?:['’]\w+)*")
_VOWELS = "aeiouyąęóáéíýěаеёиіїйоуыьюя"


class Persons:
    def __init__(self, pack: Pack, declension: Declension, reader: Reader, labels: Labels) -> None:
        self._pack, self._reader = pack, reader
        self._extractor, self._lock = _extractor(pack, declension)
        self._bounds, self._linker = Bounds(pack, reader), Linker(pack, declension, reader)
        self.words_of = lru_cache(maxsize=CACHED_NAMES)(self._stems)
        self._cascade = Cascade(labels, self.words_of) if labels else None
        self._confirmed = _Confirmed(label.text for label in labels if label.answer == "yes")

    def analyse(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        """With the eponyms."""
        for batch in _batches(texts):
            with self._lock, _collector_paused():
                found = self._extractor.spans(batch, doubted=self._cascade is not None)
                mentions = list(map(self._mentions, batch, found))
            yield from mentions

    def drafts(self, texts: Iterable[str]) -> Iterator[Draft]:
        for batch in _batches(texts):
            with self._lock, _collector_paused():
                found = self._extractor.spans(batch, doubted=True)
                drafts = [self._draft(text, self._mended(text, own)[0]) for text, own in zip(batch, found, strict=True)]
            yield from drafts

    def _mentions(self, text: str, spans: list[Span]) -> list[Mention]:
        # The networks have learned from the document already, so with no labels the cascade has nothing to add.
        if self._cascade is None:
            return self._linker.link(text, *self._bounds.mend(text, spans)) if spans else []
        spans, eponyms = self._mended(text, spans)
        decisions = self._cascade.decide(self._draft(text, spans))
        accepted = [
            span._replace(stage=decision.rule)
            for span, decision in zip(spans, decisions, strict=True)
            if decision.is_name
        ]
        shares = list(self._pack.grammar.slot_shares)
        taken = [(own.start, own.end) for own in eponyms]
        accepted += [Span(start, end, "label", shares) for start, end in self._confirmed.places(text)]
        return self._linker.link(text, _longest(accepted, taken), eponyms)

    def _mended(self, text: str, spans: list[Span]) -> tuple[list[Span], list[Mention]]:
        people, eponyms = self._bounds.mend(text, [span for span in spans if span.chance > 0.5])
        in_eponyms = {at for eponym in eponyms for at in range(eponym.start, eponym.end)}
        return people + [span for span in spans if span.chance < 0.5 and span.start not in in_eponyms], eponyms

    def _draft(self, text: str, spans: list[Span]) -> Draft:
        sequences = []
        for span in spans:
            written, chance = text[span.start : span.end], min(span.chance, 0.9999)
            odds, rule = log(max(chance, 1e-4) / (1 - chance)), "sure" * (span.stage == "sure" and chance > 0.5)
            sequences.append(Sequence(span.start, span.end, self.words_of(written), key_of(written), odds, rule))
        return Draft(sequences, weighed=True)

    def _stems(self, name: str) -> tuple[str, ...]:
        """The same for all the cases of a name, or of a word that is taken for one."""
        parses = self._reader.parse(name) if len(_WORD.findall(name)) <= MOST_PIECES else ()
        return tuple(base.rstrip(_VOWELS) or base for base in parses[0].bases) if parses else (key_of(name),)


class _Confirmed:
    """Finds the texts that were labelled as names, even where the networks see none."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = {key_of(text) for text in texts}
        self._firsts = {word[0] for key in self._keys if (word := _WORD.search(key))}
        self._longest = max((len(_WORD.findall(key)) for key in self._keys), default=0)

    def places(self, text: str) -> Iterator[tuple[int, int]]:
        words = list(_WORD.finditer(text)) if self._keys else []
        for at, first in enumerate(words):
            if (first[0].lower() if first[0].isalpha() else key_of(first[0])) in self._firsts:
                for last in words[at : at + self._longest]:
                    for end in last.end(), last.end() + text.startswith(".", last.end()):
                        if not last[0].islower() and key_of(text[first.start() : end]) in self._keys:
                            yield first.start(), end


def _longest(spans: list[Span], taken: list[tuple[int, int]]) -> list[Span]:
    """In order, with no overlaps. A labelled name gives way only to a longer one, or to an eponym."""
    used = {at for start, end in taken for at in range(start, end)}
    kept, covered = [], set[int]()
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.chance == 1)):
        inside = range(span.start, span.end)
        if covered.isdisjoint(inside) and (span.stage != "label" or used.isdisjoint(inside)):
            covered.update(inside)
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    return batches(texts, lambda text: len(text) + 100, BATCH_CHARACTERS)


@cache
def _extractor(pack: Pack, declension: Declension) -> tuple[Extractor, Lock]:
    """With its lock, because its vocabulary grows as it reads."""
    return Extractor(pack, declension), Lock()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Analysis makes no cycles, and the collector's walks through its caches would take a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
