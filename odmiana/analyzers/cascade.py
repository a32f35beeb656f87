"""Deciding which sequences of words are names, after Sautter and Böhm. Each step sees what the ones before left open.

0. The user's labels.
1. Precision rules: what can only be a name.
2. Recall rules: what could be one. All other words are sure negatives.
3. Known negative words.
4. Data rules: the sure words of the document, and the labelled ones, decide their other occurrences.
5. A classifier that learns the letters of those words. It may answer "uncertain".

A kind of name brings the rules of steps 1 to 3, as a `Draft` of each document. The rest is the same for all kinds.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from math import exp, log
from typing import NamedTuple

from odmiana.analyzers import ngrams
from odmiana.labels import Labels

UNCERTAIN = "uncertain"
DOUBT = 0.08
"""A sequence is uncertain if the classifier may be wrong this often."""
_SURE_ODDS = log((1 - DOUBT) / DOUBT)
WEIGHT, WEIGHT_BESIDE_NETWORKS = 3.0, 1.0
"""In nats: the most that the classifier adds for one word of the lexicon, and the scale for the letters of others."""


class Sequence(NamedTuple):
    """What a recall rule has matched."""

    start: int
    end: int
    words: tuple[str, ...]
    """Those that tell whether it is a name, in a form that its like share."""
    key: str
    """What a label about it has."""
    odds: float
    """In nats, by its look alone."""
    rule: str = ""
    """The precision rule or the list that has decided it, by the sign of its odds."""


class Decision(NamedTuple):
    chance: float
    rule: str

    @property
    def is_name(self) -> bool:
        """An uncertain sequence goes the way it leans, so nothing waits for an answer."""
        return self.chance > 0.5


class Draft:
    """A document after the rules of its kind."""

    def __init__(
        self,
        sequences: list[Sequence],
        negatives: Iterable[str] = (),
        asides: Iterable[int] = (),
        *,
        weighed: bool = False,
    ) -> None:
        self.sequences = sequences
        self.negatives = frozenset(negatives)
        """The words that the document shows to be no names."""
        self.asides = frozenset(asides)
        """The starts of the sequences that are not worth a question."""
        self.weighed = weighed
        """Whether the odds already count the document's sure words. Then only labels teach, and more gently."""

    @cached_property
    def negative_sample(self) -> ngrams.Sample:
        return ngrams.Sample(self.negatives)


class Cascade:
    """`words_of` and `key_of` give a label's text what a sequence of that text has."""

    def __init__(
        self, labels: Labels, words_of: Callable[[str], tuple[str, ...]], key_of: Callable[[str], str]
    ) -> None:
        self._answers = {key_of(label.text): label.answer == "yes" for label in labels}
        self._likes = {words_of(label.text): label.answer == "yes" for label in labels}
        self._names = ngrams.Sample(word for words, is_name in self._likes.items() if is_name for word in words)
        refused = {word for words, is_name in self._likes.items() if not is_name for word in words}
        self._others = ngrams.Sample(refused - self._names.words)
        # A refusal of several words does not say which of them is at fault.
        self._negatives = {words[0] for words, is_name in self._likes.items() if not is_name and len(words) == 1}

    def decide(self, draft: Draft) -> list[Decision]:
        """One for each sequence."""
        decisions = list(map(self._by_rules, draft.sequences))
        lexicon = _words_of_names(draft, decisions)
        first = self._by_data(draft, decisions, lexicon)
        # What the classifier is sure of teaches it in turn, which matters where few names have a sure form.
        widened = _words_of_names(draft, first)
        if widened == lexicon:
            return first
        settled = [
            own if own.rule != UNCERTAIN and own.is_name else earlier
            for own, earlier in zip(first, decisions, strict=True)
        ]
        return self._by_data(draft, settled, widened)

    def _by_rules(self, sequence: Sequence) -> Decision | None:
        if sequence.key in self._answers:
            return Decision(float(self._answers[sequence.key]), "label")
        if sequence.rule:
            return Decision(float(sequence.odds > 0), sequence.rule)
        like = self._likes.get(sequence.words)
        # One answer about *Marcinie*, a street, does not outweigh all else that is known of a *Marcin*.
        if like is None or (sequence.odds < -_SURE_ODDS if like else sequence.odds > _SURE_ODDS):
            return None
        return Decision(float(like), "like a label")

    def _by_data(self, draft: Draft, decisions: list[Decision | None], lexicon: frozenset[str]) -> list[Decision]:
        weight = WEIGHT_BESIDE_NETWORKS if draft.weighed else WEIGHT
        own_names = cache(lambda: ngrams.Sample(lexicon))

        def is_known(word: str) -> bool:
            return word in lexicon or word in self._names.words

        @cache
        def evidence(word: str) -> float:
            if is_known(word):
                return 1.0
            return ngrams.score(word, (own_names(), self._names), (draft.negative_sample, self._others))

        def decide(sequence: Sequence) -> Decision:
            unknown = [word for word in sequence.words if not is_known(word)]
            if not unknown and not (draft.weighed and sequence.odds < -_SURE_ODDS):
                return Decision(1.0, "lexicon")
            if not draft.weighed and any(word in draft.negatives or word in self._negatives for word in unknown):
                return Decision(0.0, "sure negative")
            odds = sequence.odds + weight * sum(map(evidence, sequence.words))
            return Decision(1 / (1 + exp(-max(odds, -30))), "classifier" if abs(odds) >= _SURE_ODDS else UNCERTAIN)

        return [decision or decide(sequence) for sequence, decision in zip(draft.sequences, decisions, strict=True)]


def _words_of_names(draft: Draft, decisions: Iterable[Decision | None]) -> frozenset[str]:
    if draft.weighed:
        return frozenset()
    return frozenset(
        word
        for sequence, decision in zip(draft.sequences, decisions, strict=True)
        if decision and decision.is_name and decision.rule != UNCERTAIN
        for word in sequence.words
    )
