"""Random search over Smith–Waterman's costs and substitution matrix (6.2)."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, permutations

import numpy as np

from odmiana.lab.matching.accuracy import NameQuestion, mark
from odmiana.matching.algorithms import TIE_DIGITS
from odmiana.matching.batch import Alignments
from odmiana.matching.contexts import plain
from odmiana.matching.metrics import SmithWaterman

ALPHABET = 32
"""The commonest letters, whose pairs make the paper's space of about 1,000 dimensions."""
CHANGED_SUBSTITUTIONS = 30


class RandomSearch:
    """Maximises AA on the given questions, each with its own list of candidates, which may not be empty."""

    def __init__(self, asked: Sequence[NameQuestion], candidates: Sequence[Sequence[str]], seed: int = 0) -> None:
        pairs = [(question, other) for question, own in zip(asked, candidates, strict=True) for other in own]
        self._alignments = Alignments([plain(question.name) for question, _ in pairs], [other for _, other in pairs])
        self._is_base = np.array([mark(question, [other]).is_base for question, other in pairs])
        self._sizes = list(map(len, candidates))
        self._starts = [0, *accumulate(self._sizes[:-1])]
        letters = Counter("".join(plain(question.name) for question in asked))
        self._letter_pairs = list(permutations([letter for letter, _ in letters.most_common(ALPHABET)], 2))
        self._chance = random.Random(seed)

    def accuracy(self, metric: SmithWaterman) -> float:
        scores = self._alignments.scores(metric).round(TIE_DIGITS)
        is_top = scores == np.repeat(np.maximum.reduceat(scores, self._starts), self._sizes)
        return 100 * float(np.logical_and.reduceat(self._is_base | ~is_top, self._starts).mean())

    def costs(self, start: SmithWaterman, trials: int) -> SmithWaterman:
        draw = self._chance.uniform
        return self._best(
            start, trials, lambda best: replace(best, match=draw(0.05, 1), mismatch=draw(-2, 0), gap=draw(0, 1))
        )

    def substitutions(self, start: SmithWaterman, trials: int) -> SmithWaterman:
        """Each trial draws a few entries of the best matrix anew."""

        def varied(best: SmithWaterman) -> SmithWaterman:
            pairs = self._chance.sample(self._letter_pairs, min(CHANGED_SUBSTITUTIONS, len(self._letter_pairs)))
            drawn = {pair: self._chance.uniform(-best.match, best.match) for pair in pairs}
            return replace(best, substitutions={**best.substitutions, **drawn})

        return self._best(start, trials, varied)

    def _best(self, best: SmithWaterman, trials: int, vary: Callable[[SmithWaterman], SmithWaterman]) -> SmithWaterman:
        highest = self.accuracy(best)
        for _ in range(trials):
            if (reached := self.accuracy(trial := vary(best))) > highest:
                best, highest = trial, reached
        return best
