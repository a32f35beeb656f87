"""Ways to choose a name's base form among candidates. Each returns all the candidates that tie for first place.

The paper's algorithms are these and their chains:

| CombinedMostSimilar           | Combined(MostSimilar(m1), MostSimilar(m2))           |
| CombinedMostSimilar-2         | Chain(MostSimilar(m1, k), MostSimilar(m2))           |
| PatternBased                  | Chain(MostSimilar(m), MostSimilar(patterns.rank))    |
| PatternBased-2                | the same, after either CombinedMostSimilar           |
| PatternBased-WithPreselection | Chain(preselect, MostSimilar(patterns.rank))         |
| ContextBased                  | Chain(PatternBased, MostSimilar(contexts.jaccard))   |
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from odmiana.matching.batch import Scores, score_all
from odmiana.matching.metrics import Metric

Algorithm = Callable[[str, Sequence[str]], list[str]]

TIE_DIGITS = 9
"""Scores that differ only by rounding error are a tie."""
SHORTLIST = 40


def shortlist(name: str, candidates: Sequence[str], size: int = SHORTLIST) -> list[str]:
    """The nearest candidates by insertions and deletions: `size` for the name, and as many for its words reversed."""
    orders = dict.fromkeys((name, " ".join(reversed(name.split()))))
    found = (process.extract(order, candidates, scorer=fuzz.ratio, limit=size) for order in orders)
    return list(dict.fromkeys(candidate for nearest in found for candidate, _, _ in nearest))


def best(candidates: Sequence[str], scores: Scores, k: int = 1) -> list[str]:
    """The candidates with any of the k highest distinct scores."""
    if not candidates:
        return []
    rounded = scores.round(TIE_DIGITS)
    return [candidates[at] for at in np.flatnonzero(rounded >= np.unique(rounded)[-k:][0]).tolist()]


@dataclass(frozen=True)
class MostSimilar:
    """Chooses the candidates that have the metric's `k` best scores."""

    metric: Metric
    """Any score will do: the rank of a pattern, or the likeness of contexts."""
    k: int = 1

    def __call__(self, name: str, candidates: Sequence[str]) -> list[str]:
        return best(candidates, score_all(self.metric, name, candidates), self.k)


@dataclass(frozen=True)
class Combined:
    """The first algorithm's answer if it is a single name, and otherwise the second's."""

    first: Algorithm
    second: Algorithm

    def __call__(self, name: str, candidates: Sequence[str]) -> list[str]:
        answer = self.first(name, candidates)
        return answer if len(answer) == 1 else self.second(name, candidates)


@dataclass(frozen=True)
class Chain:
    """The second algorithm chooses among the first one's answers."""

    first: Algorithm
    second: Algorithm

    def __call__(self, name: str, candidates: Sequence[str]) -> list[str]:
        answer = self.first(name, candidates)
        return self.second(name, answer) if len(answer) > 1 else answer


@dataclass(frozen=True)
class LinearCombination:
    """One global rank, from the weighted sum of several metrics (6.4)."""

    weights: Sequence[tuple[Metric, float]]

    def __call__(self, name: str, candidates: Sequence[str]) -> list[str]:
        scores = [weight * score_all(metric, name, candidates) for metric, weight in self.weights]
        return best(candidates, np.sum(scores, axis=0))


def prefix_baseline(name: str, candidates: Sequence[str], share: float = 0.65) -> list[str]:
    """The candidates whose words share enough of their beginnings with the name's (the paper's section 6.1)."""
    words = name.split()
    least = share * sum(map(len, words))
    return [other for other in candidates if sum(map(Prefix.similarity, words, other.split())) > least]


def preselect(name: str, candidates: Sequence[str]) -> list[str]:
    """The candidates whose sorted words each begin with at least half of the name's word (section 6.6)."""
    words = sorted(name.split())
    return [
        candidate
        for candidate in candidates
        if len(others := sorted(candidate.split())) == len(words)
        and all(2 * Prefix.similarity(word, other) >= len(word) for word, other in zip(words, others, strict=True))
    ]
