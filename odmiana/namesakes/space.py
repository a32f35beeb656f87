"""How alike documents are to those of a sample, bag by bag."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from odmiana.namesakes.bags import Bags, Terms
from odmiana.namesakes.tokens import Array
from odmiana.text import fold

BLEND = {"words": 1, "near": 1, "close": 2, "phrases": 3, "occupations": 0.3, "people": 0.3}
"""The bags that tell well-attested people apart. Sparse ones weigh more, since their cosines are small."""
NEIGHBOURS = 5
_OWNER_BITS = np.uint64(20)
"""The rest of 64 bits holds a term's hash."""


class Vectors(NamedTuple):
    """Of some documents, in the sample's terms."""

    bags: dict[str, Any]
    """Sparse matrices with a unit tf-idf row for each document."""
    sizes: dict[str, Array]
    """The numbers of distinct terms, those that the sample lacks included."""
    traits: Array
    givens: Array
    """A number for each given name, and 0 for none."""

    def only(self, rows: Array) -> "Vectors":
        bags, sizes = ({kind: own[rows] for kind, own in part.items()} for part in (self.bags, self.sizes))
        return Vectors(bags, sizes, self.traits[:, rows], self.givens[rows])


class Likeness(NamedTuple):
    """Of some documents (rows) to the sample's (columns)."""

    cosines: Array
    """A matrix for each bag."""
    overlaps: Array
    """Matrices of Jaccard's coefficient, of PMI, of clashes between middle initials, and of nearest neighbours."""
    blend: Array
    traits: Array
    givens: Array


class _Counts(NamedTuple):
    """In the order of the keys."""

    owners: Array
    keys: Array
    counts: Array


def _counted(terms: Terms) -> _Counts:
    hashes = terms.keys >> _OWNER_BITS << _OWNER_BITS
    packed, counts = np.unique(hashes | terms.owners.astype(np.uint64), return_counts=True)
    keys = packed >> _OWNER_BITS
    return _Counts((packed ^ (keys << _OWNER_BITS)).astype(np.int32), keys, counts)


class _Bag:
    """The sample's terms of one type, with their weights."""

    def __init__(self, terms: Terms, size: int, everywhere: "_Bag | None") -> None:
        counted = _counted(terms)
        self._keys, self._holders = np.unique(counted.keys, return_counts=True)
        self._surprise = np.log((size + 1) / self._holders)
        self._weights, self._unseen = self._surprise + 0.1, np.log(size + 1) + 0.1
        if everywhere is not None:
            # An occupation is a word that keeps to the name's side, however many documents have it.
            overall = everywhere._holders[np.searchsorted(everywhere._keys, self._keys)]
            self._weights, self._unseen = self._holders / (overall + 2), 0.2
        self.columns, self.sizes = self.as_columns(counted, size)

    def as_columns(self, counted: _Counts, size: int) -> tuple[Any, Array]:
        """Unit tf-idf vectors, and each one's number of terms."""
        places = np.searchsorted(self._keys, counted.keys)
        is_known = np.append(self._keys, np.uint64(1 << 63))[places] == counted.keys
        weights = np.where(is_known, np.append(self._weights, 0)[places], self._unseen) * (1 + np.log(counted.counts))
        weights /= np.sqrt(np.bincount(counted.owners, weights**2, size))[counted.owners]
        known = np.flatnonzero(is_known)
        bounds = np.bincount(places[known] + 1, minlength=len(self._keys) + 1).cumsum(dtype=np.int32)
        matrix = csr_array((weights[known].astype(np.float32), counted.owners[known], bounds), (len(self._keys), size))
        return matrix, np.bincount(counted.owners, minlength=size).astype(np.float32)

    def shared(self, rows: Any, *, by_surprise: bool = False) -> Array:
        """The number of shared terms, or the sum of their PMI with a document that has them."""
        ours = self.columns.sign()
        if by_surprise:
            ours.data *= np.repeat(self._surprise, np.diff(ours.indptr))
        return _product(rows.sign(), ours)


class Space:
    def __init__(self, sample: Bags) -> None:
        self._bags: dict[str, _Bag] = {}
        for kind, terms in sample.terms.items():
            everywhere = self._bags["words"] if kind == "occupations" else None
            self._bags[kind] = _Bag(terms, len(sample.documents), everywhere)
        self._givens = {"": 0}
        self._sample = self._vectors(sample, {kind: (bag.columns, bag.sizes) for kind, bag in self._bags.items()})

    def vectors(self, others: Bags) -> Vectors:
        size = len(others.documents)
        found = {kind: bag.as_columns(_counted(others.terms[kind]), size) for kind, bag in self._bags.items()}
        return self._vectors(others, found)

    def _vectors(self, bags: Bags, found: dict[str, tuple[Any, Array]]) -> Vectors:
        givens = [self._givens.setdefault(fold(document.given), len(self._givens)) for document in bags.documents]
        rows = {kind: columns.T.tocsr() for kind, (columns, _) in found.items()}
        return Vectors(rows, {kind: sizes for kind, (_, sizes) in found.items()}, bags.traits, np.array(givens))

    def likeness(self, others: Vectors | None = None) -> Likeness:
        """With no `others`, of the sample to itself."""
        bags, rows = self._bags, others or self._sample
        cosines = {kind: _product(rows.bags[kind], bag.columns) for kind, bag in bags.items()}
        shared = bags["close"].shared(rows.bags["close"])
        jaccard = shared / np.maximum(rows.sizes["close"][:, None] + bags["close"].sizes - shared, 1)
        pmi = [np.log1p(bags[k].shared(rows.bags[k], by_surprise=True)) / 5 for k in ("proper_near", "phrases")]
        clashes = np.outer(rows.sizes["middle"] > 0, bags["middle"].sizes > 0) & (cosines["middle"] == 0)
        blend = np.sum([cosines[kind] * weight for kind, weight in BLEND.items()], axis=0)
        if others is None:
            np.fill_diagonal(blend, 0)
        nearest = _neighbours(blend)
        overlaps = np.array([jaccard, *pmi, clashes, nearest if others else (nearest + nearest.T) / 2], np.float32)
        return Likeness(np.array(list(cosines.values()), np.float32), overlaps, blend, rows.traits, rows.givens)

    def blend_by_group(self, rows: Vectors, members: Array) -> Array:
        """The same as `likeness(rows).blend @ members`, with no work for each pair."""
        parts = [rows.bags[kind] @ (self._bags[kind].columns @ members) * weight for kind, weight in BLEND.items()]
        sums: Array = np.sum(parts, axis=0)
        return sums


def _neighbours(blend: Array) -> Array:
    """One person's topics are bridged by documents between them, and two people's are not."""
    rank = min(NEIGHBOURS, blend.shape[1])
    shares: Array = ((blend >= np.partition(blend, -rank, axis=1)[:, -rank, None]) & (blend > 0)) / NEIGHBOURS
    return shares


def _product(rows: Any, columns: Any) -> Array:
    if not (rows.nnz and columns.nnz):
        return np.zeros((rows.shape[0], columns.shape[1]), np.float32)
    dense: Array = (rows @ columns).toarray()
    return dense
