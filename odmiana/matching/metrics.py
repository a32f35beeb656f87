"""Similarities of two strings, from 0 to 1. None changes letter case or spelling first."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, permutations

from rapidfuzz.distance import Jaro, Levenshtein, Prefix

Metric = Callable[[str, str], float]

WINKLER_WEIGHT, WINKLER_PREFIX = 0.1, 4
IGNORED_SUBSTRING = 2
"""The paper's φ: common substrings of this length or less count for nothing."""
DEEPEST_PENALTY = 4
"""The paper's p in WLCS."""
MOST_PERMUTATIONS = 24
"""Every order of four words."""


def levenshtein(s: str, t: str) -> float:
    """One less the edit distance, as a share of the longer string."""
    return Levenshtein.normalized_similarity(s, t)


def jaro(s: str, t: str) -> float:
    """Jaro's similarity: the share of letters that match nearby, less their transpositions."""
    return Jaro.similarity(s, t)


def jaro_winkler(s: str, t: str) -> float:
    """Jaro's similarity with a bonus for a common prefix. Unlike RapidFuzz, it gives the bonus at any similarity."""
    return _boosted(s, t, _boost(s, t))


def jaro_winkler_multi(s: str, t: str) -> float:
    """JWM: the prefix bonus is the mean of the words' own."""
    fewer, more = sorted((s.split(), t.split()), key=len)
    if not fewer:
        return jaro(s, t)
    last = len(fewer) - 1
    return _boosted(s, t, sum(map(_boost, fewer, [*more[:last], " ".join(more[last:])])) / len(fewer))


def _boost(s: str, t: str) -> int:
    return min(Prefix.similarity(s, t), WINKLER_PREFIX)


def _boosted(s: str, t: str, boost: float) -> float:
    plain = jaro(s, t)
    return plain + WINKLER_WEIGHT * boost * (1 - plain)


def skip_grams(s: str, t: str, classes: tuple[tuple[int, ...], ...] = ((0,), (1, 2))) -> float:
    """The mean Jaccard coefficient of letter pairs. A class lists how many letters its pairs may skip."""
    pairs = [(_grams(s, skips), _grams(t, skips)) for skips in classes]
    shares = [len(ours & theirs) / len(ours | theirs) for ours, theirs in pairs if ours or theirs]
    return sum(shares) / len(shares) if shares else float(s == t)


@lru_cache(maxsize=1 << 12)
def _grams(text: str, skips: tuple[int, ...]) -> frozenset[str]:
    padded = f" {text} "  # so that the first and last letters count as much as the rest
    return frozenset(a + b for skip in skips for a, b in zip(padded, padded[skip + 1 :], strict=False))


def common_prefix(s: str, t: str) -> float:
    """CPδ1: the squared length of the common prefix, over the product of the lengths."""
    return _prefix_share(s, t, 0)


def common_prefix_endings(s: str, t: str, form_endings: str = "oyąę", base_endings: str = "a") -> float:
    """CPδ2: a letter more if `s` ends like an inflected form and `t` like its base. The defaults are the paper's.

    It is asymmetric, and capped at 1, which the paper's formula can exceed.
    """
    return _prefix_share(s, t, int(bool(s and t) and s[-1] in form_endings and t[-1] in base_endings))


def _prefix_share(s: str, t: str, bonus: int) -> float:
    return min(1.0, (Prefix.similarity(s, t) + bonus) ** 2 / (len(s) * len(t))) if s and t else float(s == t)


def common_substrings(s: str, t: str) -> float:
    """LCS: the longest common substring is removed again and again. The result is the share of letters removed."""
    return _substring_share(s, t, weighted=False)


def weighted_common_substrings(s: str, t: str) -> float:
    """WLCS: the same, but a substring counts for less the deeper inside a word it starts.

    The paper prints the weight with `max`, which goes negative and favours matches in mid-word. This uses `min`.
    """
    return _substring_share(s, t, weighted=True)


def _substring_share(s: str, t: str, *, weighted: bool) -> float:
    if s == t:
        return 1.0
    mean_length, total = (len(s) + len(t)) / 2, 0.0
    while (size := len(common := _longest_common(s, t))) > IGNORED_SUBSTRING:
        (s_head, _, s_tail), (t_head, _, t_tail) = s.partition(common), t.partition(common)
        depth = max(_depth(s_head), _depth(t_head)) if weighted and common[0] != " " else 0
        total += size * (size + depth - min(depth, DEEPEST_PENALTY)) / (size + depth)
        s, t = s_head + s_tail, t_head + t_tail
    return total / mean_length


def _depth(head: str) -> int:
    return len(head) - head.rfind(" ") - 1


def _longest_common(s: str, t: str) -> str:
    """The first in `s`, of several."""
    best = ""
    for start in range(len(s)):
        while start + len(best) < len(s) and (longer := s[start : start + len(best) + 1]) in t:
            best = longer
    return best


@dataclass(frozen=True, eq=False)
class SmithWaterman:
    """The best local alignment, over the shorter string's length or, with `dice`, over the mean length."""

    match: float = 1.0
    mismatch: float = -2.0
    gap: float = 0.5
    dice: bool = False
    substitutions: Mapping[tuple[str, str], float] = field(default_factory=dict)
    """Scores in place of `mismatch`, by the letters of the first and second string. None may exceed `match`."""

    def __post_init__(self) -> None:
        if self.match <= 0 or self.gap < 0 or max([self.mismatch, *self.substitutions.values()]) > self.match:
            raise ValueError("a match must score above 0 and no less than any substitution, and a gap cannot pay")

    def __call__(self, s: str, t: str) -> float:
        if not (s and t):
            return float(s == t)
        best, above = 0.0, [0.0] * (len(t) + 1)
        for a in s:
            row = [0.0]
            for at, b in enumerate(t):
                score = self.match if a == b else self.substitutions.get((a, b), self.mismatch)
                row.append(max(0.0, above[at] + score, above[at + 1] - self.gap, row[at] - self.gap))
            best, above = max(best, *row), row
        length = (len(s) + len(t)) / 2 if self.dice else min(len(s), len(t))
        return min(1.0, best / (self.match * length))


smith_waterman = SmithWaterman()
smith_waterman_dice = SmithWaterman(dice=True)
# The costs that the paper's random search found.
smith_waterman_tuned = SmithWaterman(0.29161, -0.55391, 0.11144)
smith_waterman_dice_tuned = SmithWaterman(0.29161, -0.55391, 0.11144, dice=True)


@dataclass(frozen=True)
class MongeElkan:
    """The mean, over the first string's words, of each one's best score in the second. It is asymmetric."""

    inner: Metric

    def __call__(self, s: str, t: str) -> float:
        ours, theirs = s.split(), t.split()
        if not (ours and theirs):
            return float(ours == theirs)
        return sum([max([self.inner(word, other) for other in theirs]) for word in ours]) / len(ours)


@dataclass(frozen=True)
class SortedTokens:
    """The inner metric, on the words in alphabetical order."""

    inner: Metric

    def __call__(self, s: str, t: str) -> float:
        return self.inner(sorted_words(s), sorted_words(t))


@dataclass(frozen=True)
class PermutedTokens:
    """The inner metric's best over the orders of the first string's words, up to MOST_PERMUTATIONS of them."""

    inner: Metric

    def __call__(self, s: str, t: str) -> float:
        return max([self.inner(order, t) for order in word_orders(s)])


def sorted_words(text: str) -> str:
    """The text with its words in alphabetical order."""
    return " ".join(sorted(text.split()))


def word_orders(text: str) -> list[str]:
    """The text in each order of its words, up to MOST_PERMUTATIONS of them."""
    return list(map(" ".join, islice(permutations(text.split()), MOST_PERMUTATIONS)))
