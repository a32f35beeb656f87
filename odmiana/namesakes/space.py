"""How alike documents are to those of a sample, bag by bag."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from odmiana.namesakes.bags import Bags, Terms
from odmiana.namesakes.words import Array

BLEND = {"words": 1, "near": 1, "close": 2, "phrases": 3, "occupations": 0.3, "people": 0.3}
_KEY_BITS = np.uint64(44)
"""The rest of 64 bits numbers the document."""


class Likeness(NamedTuple):
    """Of some documents (rows) to the sample's (columns)."""

    cosines: Array
    """A matrix for each bag."""
    overlaps: Array
    """Matrices of Jaccard's coefficient, of PMI, and of clashes between middle initials."""
    blend: Array
    """One matrix, of the bags that tell well-attested people apart."""
    traits: Array
    """Of the rows."""
    givens: Array
    """Of the rows: a number for each given name, and 0 for none."""


class _Counts(NamedTuple):
    owners: Array
    keys: Array
    counts: Array


def _counted(terms: Terms) -> _Counts:
    spare = np.uint64(64) - _KEY_BITS
    packed, counts = np.unique(terms.keys >> spare << spare | terms.owners.astype(np.uint64), return_counts=True)
    return _Counts((packed & np.uint64((1 << int(spare)) - 1)).astype(np.int32), packed >> spare, counts)


class _Bag:
    """The sample's terms of one type, with their weights."""

    def __init__(self, terms: Terms, size: int, everywhere: Terms | None) -> None:
        counted = _counted(terms)
        self._keys, holders = np.unique(counted.keys, return_counts=True)
        self._surprise = np.log((size + 1) / holders)
        self._weights, self._unseen = self._surprise + 0.1, np.log(size + 1) + 0.1
        if everywhere is not None:
            # A title is a word that keeps to the name's side, however many documents have it.
            keys, overall = np.unique(_counted(everywhere).keys, return_counts=True)
            self._weights = holders / (overall[np.searchsorted(keys, self._keys)] + 2)
            self._unseen = 0.2
        self.vectors = self._vectors(counted, size)

    def vectors_of(self, terms: Terms, size: int) -> tuple[Any, Array]:
        return self._vectors(_counted(terms), size)

    def _vectors(self, counted: _Counts, size: int) -> tuple[Any, Array]:
        """Unit tf-idf vectors as columns, and each one's number of terms."""
        places = np.searchsorted(self._keys, counted.keys)
        is_known = np.r_[self._keys, np.uint64(1 << 63)][places] == counted.keys
        weights = np.where(is_known, np.r_[self._weights, 0][places], self._unseen) * (1 + np.log(counted.counts))
        weights /= np.sqrt(np.bincount(counted.owners, weights**2, size))[counted.owners]
        bounds = np.searchsorted(places[is_known], np.arange(len(self._keys) + 1))
        matrix = csr_array(
            (weights[is_known].astype(np.float32), counted.owners[is_known], bounds), (len(self._keys), size)
        )
        return matrix, np.bincount(counted.owners, minlength=size).astype(np.float32)

    def cosines(self, vectors: Any) -> Array:
        return _product(vectors, self.vectors[0])

    def shared(self, vectors: Any, *, by_surprise: bool = False) -> Array:
        """The number of shared terms, or the sum of their PMI with a document that has them."""
        ours = self.vectors[0].sign()
        if by_surprise:
            ours.data *= np.repeat(self._surprise, np.diff(ours.indptr))
        return _product(vectors.sign(), ours)


def _product(left: Any, right: Any) -> Array:
    dense: Array = (left.T.tocsr() @ right).toarray()
    return dense


class Space:
    def __init__(self, sample: Bags) -> None:
        self._sample, size = sample, len(sample.documents)
        self._bags = {
            kind: _Bag(terms, size, sample.terms["words"] if kind == "occupations" else None)
            for kind, terms in sample.terms.items()
        }
        self._givens = {"": 0}

    def likeness(self, others: Bags) -> Likeness:
        bags, size = self._bags, len(others.documents)
        found = {
            kind: bag.vectors if others is self._sample else bag.vectors_of(others.terms[kind], size)
            for kind, bag in bags.items()
        }
        cosines = {kind: bag.cosines(found[kind][0]) for kind, bag in bags.items()}
        shared = bags["close"].shared(found["close"][0])
        jaccard = shared / np.maximum(found["close"][1][:, None] + bags["close"].vectors[1] - shared, 1)
        pmi = [np.log1p(bags[kind].shared(found[kind][0], by_surprise=True)) / 5 for kind in ("proper_near", "phrases")]
        clashes = np.outer(found["middle"][1] > 0, bags["middle"].vectors[1] > 0) & (cosines["middle"] == 0)
        givens = [self._givens.setdefault(document.given, len(self._givens)) for document in others.documents]
        overlaps = np.array([jaccard, *pmi, clashes], np.float32)
        blend = np.sum([cosines[kind] * weight for kind, weight in BLEND.items()], axis=0)
        return Likeness(np.array(list(cosines.values()), np.float32), overlaps, blend, others.traits, np.array(givens))
