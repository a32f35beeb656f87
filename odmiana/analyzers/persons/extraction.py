"""From texts to the people in them: a finder proposes, labels overrule, and readings mend and link the names."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from math import log

from msgspec.structs import replace

from odmiana.analyzers.finder import Finder, Proposal
from odmiana.analyzers.overrides import WORD, Claim, ConfirmedTexts, Draft, Overrides, without_overlaps
from odmiana.analyzers.persons.boundaries import BoundaryMender
from odmiana.analyzers.persons.linking import Linker
from odmiana.analyzers.tagger.extraction import Tagger
from odmiana.batching import batches
from odmiana.labels import Labels, key_of
from odmiana.model import Mention
from odmiana.names.lexicon import declension_of
from odmiana.names.morphology.readings import MOST_PIECES, Reader
from odmiana.packs import Pack
from odmiana.packs.conventions import USUAL_VOWELS

FINDER_CHARACTERS, TEXT_OVERHEAD = 400_000, 100
"""A finder is given this many characters at once, and each text counts as so many more."""
LEAST_CHANCE = 1e-4
"""Chances are kept this far from 0 and 1, so that their log odds are finite."""


class Persons:
    """Extracts the people of one language. The `finder` is the pack's own tagger, unless another is given."""

    def __init__(self, pack: Pack, reader: Reader, labels: Labels = (), finder: Finder | None = None) -> None:
        self._pack, self._reader, self._tagger = pack, reader, _tagger(pack)
        self._finder = finder or self._tagger
        self._mender, self._linker = BoundaryMender(pack, reader), Linker(pack, declension_of(pack), reader)
        self.words_of = lru_cache(maxsize=1 << 13)(self._stems)
        self._overrides = Overrides(labels, self.words_of, key_of) if labels else None
        self._confirmed = ConfirmedTexts(label.text for label in labels if label.answer == "yes")

    def analyse(self, texts: Iterable[str]) -> Iterator[list[Mention]]:
        """Each text's mentions, including its eponyms."""
        for text, spans, eponyms in self._proposed(texts, doubted=self._overrides is not None):
            if self._overrides:
                decided = self._draft(text, spans).decide(self._overrides)
                spans = without_overlaps([own for own in decided if own.is_name] + self._labelled(text, eponyms))
            yield self._linker.link(text, spans, eponyms)

    def drafts(self, texts: Iterable[str]) -> Iterator[Draft]:
        """Each text's claims, for a review."""
        return (self._draft(text, spans) for text, spans, _ in self._proposed(texts, doubted=True))

    def _proposed(self, texts: Iterable[str], doubted: bool) -> Iterator[tuple[str, list[Proposal], list[Mention]]]:
        """Each text with its mended proposals and its eponyms."""
        for batch in batches(texts, lambda text: len(text) + TEXT_OVERHEAD, FINDER_CHARACTERS):
            for text, spans in zip(batch, self._finder.propose(batch, doubted=doubted), strict=True):
                if not all(span.context for span in spans):
                    spans = self._tagger.with_contexts(text, spans)
                people, eponyms = self._mender.mend(text, [span for span in spans if span.is_name])
                if not all(span.context for span in people):
                    people = self._tagger.with_contexts(text, people)
                if doubted:
                    in_eponyms = _places(eponyms)
                    people += [span for span in spans if not span.is_name and span.start not in in_eponyms]
                yield text, people, eponyms

    def _labelled(self, text: str, eponyms: list[Mention]) -> list[Proposal]:
        shares, in_eponyms = self._pack.grammar.slot_shares, _places(eponyms)
        return [replace(own, context=shares) for own in self._confirmed.proposals(text) if own.start not in in_eponyms]

    def _draft(self, text: str, spans: list[Proposal]) -> Draft:
        claims = []
        for span in spans:
            written, chance = text[span.start : span.end], min(max(span.chance, LEAST_CHANCE), 1 - LEAST_CHANCE)
            claims.append(Claim(span, key_of(written), self.words_of(written), log(chance / (1 - chance))))
        return Draft(claims)

    def _stems(self, name: str) -> tuple[str, ...]:
        """The stems of a name's words, which all its cases share."""
        parses = self._reader.parse(name) if len(WORD.findall(name)) <= MOST_PIECES else ()
        vowels = self._pack.manifest.conventions.vowels or USUAL_VOWELS
        return tuple(base.rstrip(vowels) or base for base in parses[0].bases) if parses else (key_of(name),)


def _places(mentions: list[Mention]) -> set[int]:
    return {at for mention in mentions for at in range(mention.start, mention.end)}


@cache
def _tagger(pack: Pack) -> Tagger:
    return Tagger(pack, declension_of(pack))
