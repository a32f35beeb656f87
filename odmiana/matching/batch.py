"""Any metric on many strings at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Jaro, Levenshtein

from odmiana.matching import metrics
from odmiana.matching.metrics import Metric, PermutedTokens, SmithWaterman, SortedTokens

Scores = NDArray[np.float64]


def score_all(metric: Metric, name: str, candidates: Sequence[str]) -> Scores:
    """`metric(name, candidate)` for each candidate, in compiled code where the metric has such a form."""
    if metric is metrics.levenshtein or metric is metrics.jaro:
        scorer = Jaro.similarity if metric is metrics.jaro else Levenshtein.normalized_similarity
        return np.asarray(process.cdist([name], candidates, scorer=scorer, dtype=np.float64)[0], dtype=np.float64)
    if isinstance(metric, SmithWaterman):
        return Alignments([name] * len(candidates), candidates).scores(metric)
    if isinstance(metric, SortedTokens):
        return score_all(metric.inner, metrics.sorted_words(name), list(map(metrics.sorted_words, candidates)))
    if isinstance(metric, PermutedTokens):
        by_order = [score_all(metric.inner, order, candidates) for order in metrics.word_orders(name)]
        return np.asarray(np.max(by_order, axis=0), dtype=np.float64)
    return np.array([metric(name, candidate) for candidate in candidates], dtype=np.float64)


class Alignments:
    """Pairs of strings, encoded once for Smith–Waterman under any costs."""

    def __init__(self, firsts: Sequence[str], seconds: Sequence[str]) -> None:
        # The code 0 pads the shorter strings.
        self._codes = {letter: code for code, letter in enumerate(set("".join([*firsts, *seconds])), start=1)}
        self._firsts, self._seconds = self._encoded(firsts), self._encoded(seconds)

    def _encoded(self, texts: Sequence[str]) -> NDArray[np.intp]:
        """A column for each text."""
        width = max(map(len, texts), default=0)
        rows = [[*map(self._codes.__getitem__, text), *[0] * (width - len(text))] for text in texts]
        return np.array(rows, dtype=np.intp).reshape(len(texts), width).T.copy()

    def _table(self, metric: SmithWaterman) -> Scores:
        table = np.full((len(self._codes) + 1,) * 2, metric.mismatch, dtype=np.float64)
        for (a, b), score in metric.substitutions.items():
            if a in self._codes and b in self._codes:
                table[self._codes[a], self._codes[b]] = score
        np.fill_diagonal(table, metric.match)
        table[0, :] = table[:, 0] = -np.inf
        return table

    def scores(self, metric: SmithWaterman) -> Scores:
        table, (width, count) = self._table(metric), self._seconds.shape
        best, row = np.zeros(count), np.zeros((width + 1, count))
        # With the gaps' cost added back, the dependence of each cell on its left neighbour is a running maximum.
        ramp = metric.gap * np.arange(width + 1)[:, None]
        for letters in self._firsts:
            row[1:] = np.maximum(row[:-1] + table[letters, self._seconds], row[1:] - metric.gap).clip(min=0)
            row = np.maximum.accumulate(row + ramp) - ramp
            best = np.maximum(best, row.max(axis=0))
        ours, theirs = np.count_nonzero(self._firsts, axis=0), np.count_nonzero(self._seconds, axis=0)
        lengths = (ours + theirs) / 2 if metric.dice else np.minimum(ours, theirs)
        return np.where(ours + theirs == 0, 1.0, np.minimum(1.0, best / (metric.match * np.maximum(lengths, 0.5))))
