"""Tells apart the bearers of one full name in an archive. They are one person until the articles show otherwise.

Articles that give the same occupation are about one person. Groups then join while they have words in common, so
what stays apart has neither an occupation nor a subject in common.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import hypot, log10

import numpy as np
from msgspec import Struct

from odmiana.names.lexicon import Lexicon
from odmiana.namesakes.tokens import Array

DECIDING_ARTICLES = 120
"""So many articles decide who the bearers are. The others are filed under them."""
TEXT_READ, CHARACTERS_AROUND, MENTIONS_READ = 5000, 50, 4
"""The characters read from the start of an article, those read on each side of a mention, and how many mentions."""
STEM_LETTERS = 5
BAR_WITH_OCCUPATIONS, BAR_WITHOUT = 0.07, 0.05
"""The likeness from which two groups join: if each has an occupation of its own, and if one of them has none."""
USUAL_SHARE, RAREST_SHARE, SHARE_POWER = 3e-4, 1e-6, 0.2
"""A rarer surname has fewer bearers, so those bars are scaled by a power of its share against a usual share."""
FEW_ARTICLES = 25
LEAST_DESCRIBED_SHARE = 0.04
"""Among more than `FEW_ARTICLES`, some always stray, so a group needs an occupation and this share of them."""
EMPTY_WORD, RAREST_WORD = 1e-3, 1e-6
"""A word weighs nothing at the first frequency, and most from the second down."""

_WORD = re.compile(r"[^\W\d_]{3,}")

Weights = dict[str, float]


class Article(Struct, frozen=True):
    """A text that mentions the name, with the places where it does and the nouns that describe the person."""

    text: str
    spans: tuple[tuple[int, int], ...]
    occupations: frozenset[str]
    has_full_name: bool
    """An article with less of the name was matched by a guess, so it cannot show that there is another bearer."""


def part(name: str, articles: Sequence[Article], lexicon: Lexicon) -> list[list[int]]:
    """The places in `articles` of each bearer's articles. Those that come first should be a fair sample."""
    sample = articles[:DECIDING_ARTICLES]
    wording = _Wording(name, lexicon)
    likeness = wording.likeness(sample, sample)
    groups = _joined(sample, likeness, _bar_scale(name, lexicon))
    groups.sort(key=len, reverse=True)
    groups = [groups[0], *(group for group in groups[1:] if _is_another_bearer(group, sample, len(articles)))]
    if len(groups) == 1:
        return [list(range(len(articles)))]
    owners = {at: number for number, group in enumerate(groups) for at in group}
    by_occupation = {noun: number for at, number in owners.items() for noun in sample[at].occupations}
    anchors, left = list(owners), [at for at in range(len(articles)) if at not in owners]
    for start in range(0, len(left), DECIDING_ARTICLES):
        batch = left[start : start + DECIDING_ARTICLES]
        rows = wording.likeness([articles[at] for at in batch], [sample[at] for at in anchors])
        for at, row in zip(batch, rows, strict=True):
            named = [by_occupation[noun] for noun in articles[at].occupations if noun in by_occupation]
            nearest = owners[anchors[int(row.argmax())]] if row.max() >= BAR_WITHOUT else 0
            groups[min(named, default=nearest)].append(at)
    return groups


def _is_another_bearer(group: Sequence[int], sample: Sequence[Article], total: int) -> bool:
    if total <= FEW_ARTICLES:
        return any(sample[at].has_full_name for at in group)
    return sum(bool(sample[at].occupations) for at in group) >= LEAST_DESCRIBED_SHARE * len(sample)


def _bar_scale(name: str, lexicon: Lexicon) -> float:
    analyses = lexicon.declension.analyses(name.split()[-1].lower())
    share = max([RAREST_SHARE, *(analysis.native for analysis in analyses)])
    return float((share / USUAL_SHARE) ** SHARE_POWER)


def _joined(articles: Sequence[Article], likeness: Array, bar_scale: float) -> list[list[int]]:
    """Join the two likest groups while any reach their bar.

    Two groups are as alike as the smaller one's articles are, on average, to their nearest in the larger one.
    """
    groups = _by_occupation(articles)
    nearest = np.column_stack([likeness[:, group].max(1) for group in groups])
    is_described = np.array([any(articles[at].occupations for at in group) for group in groups])
    while len(groups) > 1:
        sizes = np.array(list(map(len, groups)))
        members = np.zeros((len(groups), len(articles)), likeness.dtype)
        for number, group in enumerate(groups):
            members[number, group] = 1 / len(group)
        bars = np.where(np.outer(is_described, is_described), BAR_WITH_OCCUPATIONS, BAR_WITHOUT) * bar_scale
        scores = members @ nearest / bars * (sizes[:, None] <= sizes)
        np.fill_diagonal(scores, 0)
        smaller, larger = divmod(int(scores.argmax()), len(groups))
        if scores[smaller, larger] < 1:
            break
        groups[larger] += groups[smaller]
        nearest[:, larger] = nearest[:, [smaller, larger]].max(1)
        is_described[larger] |= is_described[smaller]
        del groups[smaller]
        nearest, is_described = np.delete(nearest, smaller, axis=1), np.delete(is_described, smaller)
    return groups


def _by_occupation(articles: Sequence[Article]) -> list[list[int]]:
    groups: dict[frozenset[str], list[int]] = {}
    for at, article in enumerate(articles):
        if article.occupations:
            linked = [nouns for nouns in groups if nouns & article.occupations]
            members = [member for nouns in linked for member in groups.pop(nouns)]
            groups[article.occupations.union(*linked)] = [*members, at]
    return [*groups.values(), *([at] for at, article in enumerate(articles) if not article.occupations)]


class _Wording:
    """Compares articles by all their words and by those near the name. A word weighs more the rarer it is."""

    def __init__(self, name: str, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # The name is in every article, and its endings change, so its words are known by a shorter stem.
        self._own = {word[: STEM_LETTERS - 1] for word in _WORD.findall(name.lower())}
        self._read: dict[str, Weights] = {}

    def likeness(self, rows: Sequence[Article], columns: Sequence[Article]) -> Array:
        whole = _cosines(*([self._weights(own.text[:TEXT_READ]) for own in side] for side in (rows, columns)))
        near = _cosines(*([self._weights(_around(own)) for own in side] for side in (rows, columns)))
        likeness: Array = whole + near
        return likeness

    def _weights(self, text: str) -> Weights:
        if (known := self._read.get(text)) is not None:
            return known
        weights: Weights = {}
        for word in dict.fromkeys(_WORD.findall(text.lower())):
            if word[: STEM_LETTERS - 1] not in self._own and (rarity := _rarity(word, self._lexicon)):
                weights[word[:STEM_LETTERS]] = max(rarity, weights.get(word[:STEM_LETTERS], 0))
        length = hypot(*weights.values())
        weights = {stem: weight / length for stem, weight in weights.items()}
        if len(self._read) < 2 * DECIDING_ARTICLES:  # only the sample's texts are compared more than once
            self._read[text] = weights
        return weights


def _around(article: Article) -> str:
    spans = article.spans[:MENTIONS_READ]
    return " ".join(article.text[max(0, start - CHARACTERS_AROUND) : end + CHARACTERS_AROUND] for start, end in spans)


@lru_cache(maxsize=1 << 15)
def _rarity(word: str, lexicon: Lexicon) -> float:
    return max(0, log10(EMPTY_WORD / max(lexicon.facts(word).frequency, RAREST_WORD)))


def _cosines(rows: Sequence[Weights], columns: Sequence[Weights]) -> Array:
    """An article's cosine with itself is not exact, since words that only one article has are left out."""
    holders = Counter(stem for weights in (rows if rows == columns else [*rows, *columns]) for stem in weights)
    places = {stem: at for at, stem in enumerate(stem for stem, count in holders.items() if count > 1)}

    def matrix(side: Sequence[Weights]) -> Array:
        filled = np.zeros((len(side), len(places)), np.float32)
        for row, weights in zip(filled, side, strict=True):
            shared = [stem for stem in weights if stem in places]
            row[[places[stem] for stem in shared]] = [weights[stem] for stem in shared]
        return filled

    cosines: Array = matrix(rows) @ matrix(columns).T
    return cosines
