"""Telling the words of names from other words by their letters alone."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import log

LENGTHS = (2, 3, 4)
SMOOTHING = 0.002
"""The share of words that any group of letters is taken to have before it is seen."""
ENOUGH_WORDS = 20
"""When the smaller sample has this many words, a score counts half."""


@lru_cache(maxsize=1 << 16)
def _grams(word: str) -> frozenset[str]:
    padded = f"^{word}$"
    return frozenset(padded[at : at + length] for length in LENGTHS for at in range(len(padded) - length + 1))


class Sample:
    """How many of some distinct words have each group of letters."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = frozenset(words)
        self.counts = Counter(gram for word in self.words for gram in _grams(word))


def score(word: str, names: Iterable[Sample], others: Iterable[Sample]) -> float:
    """The mean log odds of a word's groups of letters. It is above 0 if the word looks like the names."""
    grams = sorted(_grams(word))  # a sum of floats depends on its order
    sizes, likelihoods = [], []
    for samples in (list(names), list(others)):
        sizes.append(size := sum(len(sample.words) for sample in samples))
        counts = (sum(sample.counts[gram] for sample in samples) for gram in grams)
        likelihoods.append(sum(log(count / max(1, size) + SMOOTHING) for count in counts))
    trust = min(sizes) / (min(sizes) + ENOUGH_WORDS)
    return trust * (likelihoods[0] - likelihoods[1]) / len(grams)
