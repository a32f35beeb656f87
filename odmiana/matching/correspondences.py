"""An edit distance whose costs are learned: how spellings of one name correspond from language to language."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from math import inf, log

from rapidfuzz.distance import Levenshtein

LONGEST_PIECE = 4
"""The most letters in a piece."""
UNSEEN_EDIT_COST = 7.5
"""Nats for an edit that training never met."""
LEAST_COUNT = 5
LEAST_SAVING = 0.7
"""An edit with a neighbouring letter is kept only if it is this many nats cheaper than the edit alone."""
START, END = "^", "$"

Costs = Mapping[str, Mapping[str, float]]


def learn(pairs: Iterable[tuple[str, str]]) -> dict[str, dict[str, float]]:
    """The cost of writing each piece as each other one, from pairs of spellings."""
    edits: Counter[tuple[str, str]] = Counter()
    pieces: Counter[str] = Counter()
    for one, other in {(_marked(a), _marked(b)) for pair in pairs for a, b in (pair, pair[::-1])}:
        pieces.update(one[at : at + size] for size in range(1, LONGEST_PIECE + 1) for at in range(len(one) - size + 1))
        for is_equal, steps in groupby(Levenshtein.opcodes(one, other), lambda step: step.tag == "equal"):
            block = list(steps)
            if not is_equal:
                a, b, c, d = block[0].src_start, block[-1].src_end, block[0].dest_start, block[-1].dest_end
                # With a neighbouring letter too, since a letter is often silent only beside another.
                for left, right in ((0, 0), (1, 0), (0, 1), (1, 1)):
                    old, new = one[max(0, a - left) : b + right], other[max(0, c - left) : d + right]
                    if old and max(len(old), len(new)) <= LONGEST_PIECE and min(a, c) >= left:
                        edits[old, new] += 1
    costs: dict[str, dict[str, float]] = {}
    for (old, new), count in sorted(edits.items()):
        cost = round(0.5 - log(count / (pieces[old] + 3)), 1)
        if count >= LEAST_COUNT and cost < UNSEEN_EDIT_COST:
            for source, target in ((old, new), (new, old)):
                costs.setdefault(source, {})[target] = min(cost, costs.get(source, {}).get(target, inf))
    return {
        old: kept
        for old, targets in costs.items()
        if (kept := {new: cost for new, cost in targets.items() if _needs_context(old, new, costs)})
    }


def _marked(word: str) -> str:
    return START + word + END


def _needs_context(old: str, new: str, costs: Costs) -> bool:
    narrower = [(old[1:], new[1:])] * (old[:1] == new[:1]) + [(old[:-1], new[:-1])] * (old[-1:] == new[-1:])
    return all(costs[old][new] + LEAST_SAVING <= costs.get(one, {}).get(other, inf) for one, other in narrower)


class Correspondences:
    """Measures the `distance` between two spellings under the costs that `learn` found."""

    def __init__(self, costs: Costs) -> None:
        self._costs = costs
        self.distance = lru_cache(maxsize=1 << 14)(self._distance)

    def _distance(self, one: str, other: str, most: float = inf) -> float:
        """The cheapest way to write one word as the other, in nats for each letter; infinite if above `most`."""
        letters = (len(one) + len(other)) / 2 + 1  # The end of a word counts as a letter.
        one, other = _marked(one), _marked(other)
        limit = most * letters + 1e-9
        # For each number of letters read from `one`: the cheapest way to each position in `other`, if within the limit.
        best: list[dict[int, float]] = [{} for _ in range(len(one) + 2)]
        best[0][0] = 0.0
        starts = _starts_of_pieces(other)
        insertions: dict[int, list[tuple[int, float]]] = {}
        for piece in (inserted := self._costs.get("", {})).keys() & starts.keys():
            for j in starts[piece]:
                insertions.setdefault(j, []).append((j + len(piece), inserted[piece]))
        for i, row in enumerate(best[:-1]):
            if not row:
                continue
            below, letter = best[i + 1], one[i : i + 1]
            for j in range(min(row), len(other) + 1):
                if (cost := row.get(j)) is None:
                    continue
                if letter == other[j : j + 1] and cost < below.get(j + 1, inf):
                    below[j + 1] = cost
                if (guessed := cost + UNSEEN_EDIT_COST) <= limit:
                    for reached, at in ((below, j), (row, j + 1), (below, j + 1)):
                        if guessed < reached.get(at, inf):
                            reached[at] = guessed
                for at, added in insertions.get(j, ()):
                    if limit >= cost + added < row.get(at, inf):
                        row[at] = cost + added
            for end in range(i + 1, min(i + LONGEST_PIECE, len(one)) + 1):
                if targets := self._costs.get(one[i:end]):
                    reached = best[end]
                    for piece in targets.keys() & starts.keys():
                        for j in starts[piece]:
                            at = j + len(piece)
                            if j in row and limit >= row[j] + targets[piece] < reached.get(at, inf):
                                reached[at] = row[j] + targets[piece]
        return best[len(one)].get(len(other), inf) / letters


@lru_cache(maxsize=1 << 8)
def _starts_of_pieces(word: str) -> dict[str, tuple[int, ...]]:
    """The word's pieces, the empty one among them, each with the positions at which it begins."""
    starts: dict[str, tuple[int, ...]] = {}
    for start in range(len(word) + 1):
        for end in range(start, min(start + LONGEST_PIECE, len(word)) + 1):
            piece = word[start:end]
            starts[piece] = (*starts.get(piece, ()), start)
    return starts
