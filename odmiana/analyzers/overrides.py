"""How the user's labels overrule a finder, for persons and taxa alike."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from odmiana.analyzers import ngrams
from odmiana.analyzers.finder import SURE_ODDS, Proposal, classified
from odmiana.labels import Labels, key_of
from odmiana.text import HYPHENS, INVISIBLE

WORD = re.compile(rf"\w[\w{INVISIBLE}\u0300-\u036f]*(?:['’{re.escape(HYPHENS)}]\w[\w{INVISIBLE}\u0300-\u036f]*)*")
LABELLED_WORD = 1.0
"""The log odds that a word adds to a proposal when it is known to be part of a name."""


class Claim(NamedTuple):
    """A proposal, with what labels are matched by."""

    proposal: Proposal
    key: str
    """Equal to the key of a label about the same text."""
    words: tuple[str, ...]
    """The words that tell whether it is a name, in a form that the name's other cases share."""
    odds: float
    """The proposal's chance as log odds."""


class Overrides:
    """The labels about one kind of name. `words_of` and `key_of` turn a label's text into a claim's words and key."""

    def __init__(
        self, labels: Labels, words_of: Callable[[str], tuple[str, ...]], key_of: Callable[[str], str]
    ) -> None:
        self._by_key = {key_of(label.text): label.answer == "yes" for label in labels}
        self._by_words = {words_of(label.text): label.answer == "yes" for label in labels}
        refused = [words for words, is_name in self._by_words.items() if not is_name]
        self.names = ngrams.Sample(word for words, is_name in self._by_words.items() if is_name for word in words)
        """The words of the confirmed names."""
        self.others = ngrams.Sample({word for words in refused for word in words} - self.names.words)
        """The words that only refused texts have."""
        self.negatives = {words[0] for words in refused if len(words) == 1}
        """The words that were refused alone. A refusal of several words does not say which of them is at fault."""

    def ruling(self, claim: Claim) -> Proposal | None:
        """The last word on a claim: a label about its text, a sure finder, or a label about its words. None if open."""
        if claim.key in self._by_key:
            return replace(claim.proposal, chance=float(self._by_key[claim.key]), reason="label")
        if claim.proposal.is_sure:
            return claim.proposal
        answer = self._by_words.get(claim.words)
        # One answer about *Marcinie*, a street, does not outweigh all else that is known of a *Marcin*.
        if answer is None or (claim.odds < -SURE_ODDS if answer else claim.odds > SURE_ODDS):
            return None
        return replace(claim.proposal, chance=float(answer), reason="like a label")

    def swayed(self, claim: Claim) -> Proposal:
        """An open claim, moved by how much its words look like the labelled ones."""
        proposal, names = claim.proposal, self.names.words
        if names.issuperset(claim.words) and claim.odds >= -SURE_ODDS:
            return replace(proposal, chance=1.0, reason="lexicon")
        evidence = sum(
            LABELLED_WORD if word in names else ngrams.score(word, [self.names], [self.others]) for word in claim.words
        )
        if not evidence:
            return proposal
        moved = classified(proposal.start, proposal.end, claim.odds + evidence)
        # The finder's own reason stands unless the labels have changed the verdict.
        is_same = (moved.is_name, moved.is_uncertain) == (proposal.is_name, proposal.is_uncertain)
        return replace(proposal, chance=moved.chance, reason=proposal.reason if is_same else moved.reason)


@dataclass(eq=False)
class Draft:
    """A document's claims before any label is applied. A review decides it again after each answer."""

    claims: list[Claim]
    asides: frozenset[int] = frozenset()
    """The starts of the claims that are not worth a question."""

    def decide(self, overrides: Overrides) -> list[Proposal]:
        """One proposal for each claim."""
        return [overrides.ruling(claim) or overrides.swayed(claim) for claim in self.claims]


class ConfirmedTexts:
    """Finds the texts that were labelled as names, even where a finder proposes nothing."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = {key_of(text) for text in texts}
        self._firsts = {word[0] for key in self._keys if (word := WORD.search(key))}
        self._longest = max((len(WORD.findall(key)) for key in self._keys), default=0)

    def proposals(self, text: str) -> Iterator[Proposal]:
        words = list(WORD.finditer(text)) if self._keys else []
        for at, first in enumerate(words):
            if (first[0].casefold() if first[0].isalpha() else key_of(first[0])) in self._firsts:
                for last in words[at : at + self._longest]:
                    written = text[first.start() : last.end()]
                    if last[0].islower() or written.count("\n") > 1:
                        continue
                    if key_of(written) in self._keys:
                        yield Proposal(first.start(), last.end(), reason="label")
                    elif text.startswith(".", last.end()) and key_of(f"{written}.") in self._keys:  # Jan K.
                        yield Proposal(first.start(), last.end() + 1, reason="label")


def without_overlaps(spans: list[Proposal]) -> list[Proposal]:
    """Keep the longer of any two that overlap, or else the earlier in the list. Sort the rest by start."""
    kept, covered = [], set[int]()
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if covered.isdisjoint(inside := range(span.start, span.end)):
            covered.update(inside)
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)
