"""An edit distance whose costs are learned: how spellings of one name correspond from language to language."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from math import inf, log

from rapidfuzz.distance import Levenshtein

LONGEST = 3
UNSEEN = 6.0
"""Nats for an edit that training never met."""
LEAST_COUNT = 2
END = "$"

Costs = Mapping[str, Mapping[str, float]]


def learn(pairs: Iterable[tuple[str, str]]) -> dict[str, dict[str, float]]:
    """The cost of writing each piece as each other one, from pairs of spellings."""
    edits: Counter[tuple[str, str]] = Counter()
    pieces: Counter[str] = Counter()
    for one, other in sorted({(a + END, b + END) for pair in pairs for a, b in (pair, pair[::-1])}):
        pieces.update(one[at : at + size] for size in range(1, LONGEST + 1) for at in range(len(one) - size + 1))
        for is_equal, steps in groupby(Levenshtein.opcodes(one, other), lambda step: step.tag == "equal"):
            block = list(steps)
            if not is_equal:
                a, b, c, d = block[0].src_start, block[-1].src_end, block[0].dest_start, block[-1].dest_end
                # With a neighbouring letter too, since a letter is often silent only beside another.
                for left, right in ((0, 0), (1, 0), (0, 1)):
                    old, new = one[max(0, a - left) : b + right], other[max(0, c - left) : d + right]
                    if old and max(len(old), len(new)) <= LONGEST and min(a, c) >= left:
                        edits[old, new] += 1
    costs: dict[str, dict[str, float]] = {}
    for (old, new), count in sorted(edits.items()):
        cost = round(0.5 - log(count / (pieces[old] + 3)), 1)
        if count >= LEAST_COUNT and cost < UNSEEN:
            for source, target in ((old, new), (new, old)):
                costs.setdefault(source, {})[target] = min(cost, costs.get(source, {}).get(target, inf))
    return costs


class Correspondences:
    """Measures the `distance` between two spellings under the costs that `learn` found."""

    def __init__(self, costs: Costs) -> None:
        self._costs = costs
        self.distance = lru_cache(maxsize=1 << 14)(self._distance)

    def _distance(self, one: str, other: str, most: float = inf) -> float:
        """The cheapest way to write one word as the other, in nats for each letter; infinite if above `most`."""
        one, other = one + END, other + END
        letters = (len(one) + len(other)) / 2
        limit = most * letters + 1e-9
        best = [[inf] * (len(other) + 2) for _ in range(len(one) + 2)]
        best[0][0] = 0.0
        pieces = [
            [other[j : j + size] for size in range(min(LONGEST, len(other) - j) + 1)] for j in range(len(other) + 1)
        ]
        for i in range(len(one) + 1):
            sizes = range(min(LONGEST, len(one) - i) + 1)
            known = [(best[i + size], targets) for size in sizes if (targets := self._costs.get(one[i : i + size]))]
            row, below = best[i], best[i + 1]
            for j in range(len(other) + 1):
                if (cost := row[j]) > limit:
                    continue
                below[j], row[j + 1] = min(below[j], cost + UNSEEN), min(row[j + 1], cost + UNSEEN)
                below[j + 1] = min(below[j + 1], cost + UNSEEN * (one[i : i + 1] != other[j : j + 1]))
                for reached, targets in known:
                    for at, piece in enumerate(pieces[j], j):
                        if piece in targets and cost + targets[piece] < reached[at]:
                            reached[at] = cost + targets[piece]
        total = best[len(one)][len(other)]
        return total / letters if total <= limit else inf
