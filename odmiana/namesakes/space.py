"""Measures how alike documents are to those of a sample, in each kind of bag."""

from typing import NamedTuple

import numpy as np

from odmiana.namesakes.bags import Bags, TermOccurrences
from odmiana.namesakes.sparse import SparseRows
from odmiana.namesakes.tokens import Array
from odmiana.text import fold

BLEND = {"words": 1, "near": 1, "close": 2, "phrases": 3, "occupations": 0.3, "people": 0.3}
"""The bags that tell well-attested people apart. Sparse ones weigh more, since their cosines are small."""
NEIGHBOURS = 5
LEAST_WEIGHT = 0.1
"""Added to each term's inverse document frequency, so that a term which all documents have still counts."""
OCCUPATION_PRIOR, UNSEEN_OCCUPATION = 2, 0.2
"""The uses elsewhere that each occupation is assumed to have, and the weight of one that the sample lacks."""
PMI_SCALE = 5
"""Brings the logarithm of summed PMI into the range of the cosines."""
_OWNER_BITS = np.uint64(20)
"""A document's number and a term's hash are packed into 64 bits, of which the number takes this many."""


class Vectors(NamedTuple):
    """Some documents as vectors over the terms that the sample has."""

    bags: dict[str, SparseRows]
    """Sparse matrices with a unit tf-idf row for each document."""
    sizes: dict[str, Array]
    """The numbers of distinct terms, those that the sample lacks included."""
    traits: Array
    givens: Array
    """A number for each given name, and 0 for none."""

    def only(self, rows: Array) -> "Vectors":
        """The vectors of the chosen documents."""
        bags = {kind: own.only(rows) for kind, own in self.bags.items()}
        sizes = {kind: own[rows] for kind, own in self.sizes.items()}
        return Vectors(bags, sizes, self.traits[:, rows], self.givens[rows])


class Similarities(NamedTuple):
    """How alike some documents (the rows) are to each document of the sample (the columns)."""

    cosines: Array
    """A matrix for each bag."""
    overlaps: Array
    """Matrices of Jaccard's coefficient, of PMI, of clashes between middle initials, and of nearest neighbours."""
    blend: Array
    """The weighted sum of the cosines of the bags in `BLEND`."""
    traits: Array
    givens: Array


class _Counts(NamedTuple):
    """How often each document has each term, sorted by the terms' keys."""

    owners: Array
    keys: Array
    counts: Array


class _Weighted(NamedTuple):
    """Each document's unit tf-idf vector in one bag, and its number of distinct terms."""

    rows: SparseRows
    sizes: Array


def _counted(terms: TermOccurrences) -> _Counts:
    hashes = terms.keys >> _OWNER_BITS << _OWNER_BITS
    packed, counts = np.unique(hashes | terms.owners.astype(np.uint64), return_counts=True)
    keys = packed >> _OWNER_BITS
    return _Counts((packed ^ (keys << _OWNER_BITS)).astype(np.int64), keys, counts)


class _Bag:
    """The sample's terms of one type, with their weights."""

    def __init__(self, terms: TermOccurrences, size: int, everywhere: "_Bag | None") -> None:
        counted = _counted(terms)
        self._keys, self._holders = np.unique(counted.keys, return_counts=True)
        self._surprise = np.log((size + 1) / self._holders)
        self._weights, self._unseen = self._surprise + LEAST_WEIGHT, np.log(size + 1) + LEAST_WEIGHT
        if everywhere is not None:
            # A word weighs as an occupation if it is seldom used away from the name, however common it is.
            overall = everywhere._holders[np.searchsorted(everywhere._keys, self._keys)]
            self._weights, self._unseen = self._holders / (overall + OCCUPATION_PRIOR), UNSEEN_OCCUPATION
        self.rows, self.sizes = self.weighted(counted, size)

    def weighted(self, counted: _Counts, size: int) -> _Weighted:
        """Weigh the counts of `size` documents by the sample's inverse document frequencies."""
        places = np.searchsorted(self._keys, counted.keys)
        is_known = np.append(self._keys, np.uint64(1 << 63))[places] == counted.keys
        weights = np.where(is_known, np.append(self._weights, 0)[places], self._unseen) * (1 + np.log(counted.counts))
        weights /= np.sqrt(np.bincount(counted.owners, weights**2, size))[counted.owners]
        known = np.flatnonzero(is_known)
        rows = SparseRows(
            counted.owners[known], places[known], weights[known].astype(np.float32), size, len(self._keys)
        )
        return _Weighted(rows, np.bincount(counted.owners, minlength=size).astype(np.float32))

    def shared(self, rows: SparseRows, *, by_surprise: bool = False) -> Array:
        """How many terms each row shares with each document of the sample, or the sum of those terms' PMI."""
        worth = self._surprise[self.rows.terms] if by_surprise else np.ones(len(self.rows.terms))
        present = rows._replace(values=np.ones_like(rows.values))
        return present.dot(self.rows._replace(values=worth.astype(np.float32)))


class Space:
    """The terms of a sample and their weights, by which any document can be compared with the sample."""

    def __init__(self, sample: Bags) -> None:
        self._bags: dict[str, _Bag] = {}
        for kind, terms in sample.terms.items():
            everywhere = self._bags["words"] if kind == "occupations" else None
            self._bags[kind] = _Bag(terms, len(sample.documents), everywhere)
        self._givens = {"": 0}
        self._sample = self._vectors(sample, {kind: _Weighted(bag.rows, bag.sizes) for kind, bag in self._bags.items()})

    def vectors(self, others: Bags) -> Vectors:
        """Express documents from outside the sample in its terms."""
        size = len(others.documents)
        found = {kind: bag.weighted(_counted(others.terms[kind]), size) for kind, bag in self._bags.items()}
        return self._vectors(others, found)

    def _vectors(self, bags: Bags, found: dict[str, _Weighted]) -> Vectors:
        givens = [self._givens.setdefault(fold(document.given), len(self._givens)) for document in bags.documents]
        rows = {kind: own.rows for kind, own in found.items()}
        return Vectors(rows, {kind: own.sizes for kind, own in found.items()}, bags.traits, np.array(givens))

    def likeness(self, others: Vectors | None = None) -> Similarities:
        """Compare `others` with the sample, or by default the sample with itself."""
        bags, rows = self._bags, others or self._sample
        cosines = {kind: rows.bags[kind].dot(bag.rows) for kind, bag in bags.items()}
        shared = bags["close"].shared(rows.bags["close"])
        jaccard = shared / np.maximum(rows.sizes["close"][:, None] + bags["close"].sizes - shared, 1)
        pmi = [np.log1p(bags[k].shared(rows.bags[k], by_surprise=True)) / PMI_SCALE for k in ("proper_near", "phrases")]
        clashes = np.outer(rows.sizes["middle"] > 0, bags["middle"].sizes > 0) & (cosines["middle"] == 0)
        blend = np.sum([cosines[kind] * weight for kind, weight in BLEND.items()], axis=0)
        if others is None:
            np.fill_diagonal(blend, 0)
        nearest = _neighbours(blend)
        overlaps = np.array([jaccard, *pmi, clashes, nearest if others else (nearest + nearest.T) / 2], np.float32)
        return Similarities(np.array(list(cosines.values()), np.float32), overlaps, blend, rows.traits, rows.givens)

    def blend_by_group(self, rows: Vectors, labels: Array) -> Array:
        """Each document's blend, summed over each group of the sample, without comparing every pair."""
        parts = [rows.bags[kind].dot(self._bags[kind].rows.summed(labels)) * weight for kind, weight in BLEND.items()]
        sums: Array = np.sum(parts, axis=0)
        return sums


def _neighbours(blend: Array) -> Array:
    """Mark each document's nearest neighbours. These often bridge one person's topics, and seldom two people's."""
    rank = min(NEIGHBOURS, blend.shape[1])
    shares: Array = ((blend >= np.partition(blend, -rank, axis=1)[:, -rank, None]) & (blend > 0)) / NEIGHBOURS
    return shares
