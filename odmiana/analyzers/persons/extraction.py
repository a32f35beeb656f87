"""From texts to the people in them: the learned rules, the cascade over what they leave open, and linking."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from math import log
from threading import Lock

from odmiana.analyzers.cascade import Cascade, Draft, Sequence
from odmiana.analyzers.persons.boundaries import Bounds
from odmiana.analyzers.persons.confirmed import WORD, Confirmed, without_overlaps
from odmiana.analyzers.persons.linking import Linker
from odmiana.analyzers.tagger.extraction import Extractor, Span
from odmiana.batching import batches
from odmiana.labels import Labels, key_of
from odmiana.model import Mention
from odmiana.names.morphology.declension import Declension
from odmiana.names.morphology.readings import MOST_PIECES, Reader
from odmiana.packs import Pack

BATCH_CHARACTERS = 400_000
_VOWELS = "aeiouyąęóáéíýěаеёиіїйоуыьюя"


class Persons:
    def __init__(self, pack: Pack, declension: Declension, reader: Reader, labels: Labels) -> None:
        self._pack, self._reader = pack, reader
        self._extractor, self._lock = _extractor(pack, declension)
        self._bounds, self._linker = Bounds(pack, reader), Linker(pack, declension, reader)
        self.words_of = lru_cache(maxsize=1 << 13)(self._stems)
        self._cascade = Cascade(labels, self.words_of, key_of) if labels else None
        self._confirmed = Confirmed(label.text for label in labels if label.answer == "yes")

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
        shares, in_eponyms = list(self._pack.grammar.slot_shares), _places(eponyms)
        confirmed = [
            Span(start, end, "label", shares) for start, end in self._confirmed.places(text) if start not in in_eponyms
        ]
        return self._linker.link(text, without_overlaps(accepted + confirmed), eponyms)

    def _mended(self, text: str, spans: list[Span]) -> tuple[list[Span], list[Mention]]:
        people, eponyms = self._bounds.mend(text, [span for span in spans if span.chance > 0.5])
        in_eponyms = _places(eponyms)
        return people + [span for span in spans if span.chance < 0.5 and span.start not in in_eponyms], eponyms

    def _draft(self, text: str, spans: list[Span]) -> Draft:
        sequences = []
        for span in spans:
            written, chance = text[span.start : span.end], min(span.chance, 0.9999)
            odds = log(max(chance, 1e-4) / (1 - chance))
            rule = "sure" if span.stage == "sure" and odds > 0 else ""
            sequences.append(Sequence(span.start, span.end, self.words_of(written), key_of(written), odds, rule))
        return Draft(sequences, weighed=True)

    def _stems(self, name: str) -> tuple[str, ...]:
        """The same for all the cases of a name, or of a word that is taken for one."""
        parses = self._reader.parse(name) if len(WORD.findall(name)) <= MOST_PIECES else ()
        return tuple(base.rstrip(_VOWELS) or base for base in parses[0].bases) if parses else (key_of(name),)


def _places(mentions: list[Mention]) -> set[int]:
    return {at for mention in mentions for at in range(mention.start, mention.end)}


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
