"""Deciding which of a document's claims are taxa, after Sautter and Böhm. Each step sees what the others left open.

0. The user's labels.
1. Precision rules: what can only be a name.
2. Recall rules: what could be one. All other words are sure negatives.
3. Known negative words.
4. Data rules: the sure words of the document, and the labelled ones, decide their other occurrences.
5. A classifier that learns the letters of those words. It may answer "uncertain".

`rules.py` holds steps 1 to 3. This file holds the steps that learn, from the document and from the labels together.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from odmiana.analyzers import ngrams
from odmiana.analyzers.finder import Proposal, classified
from odmiana.analyzers.overrides import LABELLED_WORD, Claim, Draft, Overrides

WORD_WEIGHT = 3.0
"""How much more the letters of words count for taxa than for persons, whose finder knows far more besides."""


@dataclass(eq=False)
class TaxonDraft(Draft):
    """A draft in which each decided name teaches about the document's open claims."""

    negatives: frozenset[str] = frozenset()
    """The words that the document shows to be no names."""

    def decide(self, overrides: Overrides) -> list[Proposal]:
        rulings = list(map(overrides.ruling, self.claims))
        lexicon = self._words_of_names(rulings)
        first = self._by_data(rulings, lexicon, overrides)
        # What the classifier is sure of teaches it in turn, which matters where few names have a sure form.
        widened = self._words_of_names(first)
        if widened == lexicon:
            return first
        settled = [own if _is_settled_name(own) else ruling for own, ruling in zip(first, rulings, strict=True)]
        return self._by_data(settled, widened, overrides)

    @cached_property
    def _negative_sample(self) -> ngrams.Sample:
        return ngrams.Sample(self.negatives)

    def _words_of_names(self, decided: Iterable[Proposal | None]) -> frozenset[str]:
        pairs = zip(self.claims, decided, strict=True)
        return frozenset(word for claim, own in pairs if _is_settled_name(own) for word in claim.words)

    def _by_data(self, decided: list[Proposal | None], lexicon: frozenset[str], overrides: Overrides) -> list[Proposal]:
        own_names = cache(lambda: ngrams.Sample(lexicon))

        def is_known(word: str) -> bool:
            return word in lexicon or word in overrides.names.words

        @cache
        def evidence(word: str) -> float:
            if is_known(word):
                return LABELLED_WORD
            return ngrams.score(word, (own_names(), overrides.names), (self._negative_sample, overrides.others))

        def decide(claim: Claim) -> Proposal:
            start, end = claim.proposal.start, claim.proposal.end
            unknown = [word for word in claim.words if not is_known(word)]
            if not unknown:
                return Proposal(start, end, 1.0, "lexicon")
            if any(word in self.negatives or word in overrides.negatives for word in unknown):
                return Proposal(start, end, 0.0, "sure negative")
            return classified(start, end, claim.odds + WORD_WEIGHT * sum(map(evidence, claim.words)))

        return [own or decide(claim) for claim, own in zip(self.claims, decided, strict=True)]


def _is_settled_name(proposal: Proposal | None) -> bool:
    return proposal is not None and proposal.is_name and not proposal.is_uncertain
