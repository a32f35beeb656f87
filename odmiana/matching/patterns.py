"""Suffix patterns, learned from pairs of an inflected form and its base form (sections 6.5 and 6.6)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from rapidfuzz.distance import Prefix

from odmiana.matching.metrics import word_orders

LONGEST_SUFFIX = 5


class SuffixPatterns:
    """Patterns of single words. A pattern's rank is its frequency to the power of its inflected suffix's length."""

    def __init__(self, word_pairs: Iterable[tuple[str, str]]) -> None:
        self._counts = Counter(pattern for form, base in word_pairs for pattern in _suffix_pairs(form, base))

    def word_rank(self, form: str, base: str) -> int:
        """That of the best pattern which turns the form into the base, or 0."""
        counts = self._counts
        return max((counts[pair] ** len(pair[0]) for pair in _suffix_pairs(form, base) if pair in counts), default=0)

    def rank(self, name: str, candidate: str) -> float:
        """The mean rank of the name's words, each taken with the candidate's word that suits it best."""
        words, others = name.split(), candidate.split()
        ranks = [max((self.word_rank(word, other) for other in others), default=0) for word in words]
        return sum(ranks) / max(1, len(ranks))


class ParallelPatterns:
    """Patterns of whole names: the words' changes of ending that were seen together."""

    def __init__(self, name_pairs: Iterable[tuple[str, str]]) -> None:
        self._bases: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for form, base in name_pairs:
            forms, bases = form.split(), base.split()
            if len(forms) == len(bases):
                shortest = [next(_suffix_pairs(*words), words) for words in zip(forms, bases, strict=True)]
                self._bases[tuple(pair[0] for pair in shortest)].add(tuple(pair[1] for pair in shortest))

    def __call__(self, name: str, candidates: Sequence[str]) -> list[str]:
        """The candidates into which some pattern turns the name."""
        made = {base for order in word_orders(name) for base in self._apply(order.split())}
        return [candidate for candidate in candidates if candidate in made]

    def _apply(self, words: list[str]) -> Iterator[str]:
        suffixes = [[word[-size:] for size in range(1, min(len(word), LONGEST_SUFFIX) + 1)] for word in words]
        for cuts in product(*suffixes):
            for endings in self._bases.get(cuts, ()):
                yield " ".join(w.removesuffix(cut) + end for w, cut, end in zip(words, cuts, endings, strict=True))


def _suffix_pairs(form: str, base: str) -> Iterator[tuple[str, str]]:
    """What follows each stem that the two words share, shortest first."""
    longest_stem = min(Prefix.similarity(form, base), len(form) - 1)
    shortest_stem = max(1, len(form) - LONGEST_SUFFIX, len(base) - LONGEST_SUFFIX)
    return ((form[stem:], base[stem:]) for stem in range(longest_stem, shortest_stem - 1, -1))
