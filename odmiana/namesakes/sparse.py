"""Sparse vectors of documents, and their dot products."""

from typing import NamedTuple

import numpy as np

from odmiana.namesakes.tokens import Array

MULTIPLICATIONS_PER_PAIR, CELLS_PER_PAIR = 400, 8
"""What a dense product multiplies, and what it fills, in the time that listing one pair of documents takes."""


class SparseRows(NamedTuple):
    """A matrix with a row for each document and a column for each term. Its entries are sorted by term.

    >>> both = SparseRows(rows=np.array([0, 1, 1]), terms=np.array([0, 0, 1]), values=np.ones(3), height=2, width=2)
    >>> both.dot(both).tolist()
    [[1.0, 1.0], [1.0, 2.0]]
    """

    rows: Array
    terms: Array
    values: Array
    height: int
    width: int

    def only(self, chosen: Array) -> "SparseRows":
        """The chosen rows, numbered anew in the order given. No row may be chosen twice."""
        numbers = np.full(self.height, -1)
        numbers[chosen] = np.arange(len(chosen))
        kept = np.flatnonzero(numbers[self.rows] >= 0)
        return SparseRows(numbers[self.rows[kept]], self.terms[kept], self.values[kept], len(chosen), self.width)

    def summed(self, labels: Array) -> "SparseRows":
        """A row for each label, which is the sum of the rows that have that label."""
        height = int(labels.max()) + 1
        cells, places = np.unique(self.terms * height + labels[self.rows], return_inverse=True)
        values = np.bincount(places, self.values).astype(self.values.dtype)
        return SparseRows(cells % height, cells // height, values, height, self.width)

    def dot(self, other: "SparseRows") -> Array:
        """A dense matrix with the dot product of each of these rows and each of the other's.

        Common terms go through a dense product. For a rare term it is quicker to list the pairs of rows that have it.
        """
        cells = self.height * other.height
        ours, theirs = np.bincount(self.terms, minlength=self.width), np.bincount(other.terms, minlength=self.width)
        is_common = ours * theirs > cells / MULTIPLICATIONS_PER_PAIR + (self.height + other.height) / CELLS_PER_PAIR
        products: Array = self._dense(is_common) @ other._dense(is_common).T
        # Each of our entries is paired with the run of the other's entries that have the same term.
        lengths = (theirs * ~is_common)[self.terms]
        starts = (np.cumsum(theirs) - theirs)[self.terms]
        partners = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        partners += np.arange(len(partners))
        places = np.repeat(self.rows * other.height, lengths) + other.rows[partners]
        np.add.at(products.reshape(-1), places, np.repeat(self.values, lengths) * other.values[partners])
        return products

    def _dense(self, is_wanted: Array) -> Array:
        """The columns of the wanted terms."""
        kept = np.flatnonzero(is_wanted[self.terms])
        dense = np.zeros((self.height, np.count_nonzero(is_wanted)), self.values.dtype)
        dense[self.rows[kept], np.cumsum(is_wanted)[self.terms[kept]] - 1] = self.values[kept]
        return dense
