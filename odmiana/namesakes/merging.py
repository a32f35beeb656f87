"""From likenesses to groups: average linkage makes sure seeds, and a learned rule merges them."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from odmiana.namesakes.space import Likeness
from odmiana.namesakes.weights import Network
from odmiana.namesakes.words import Array

SEED, MERGE = 0.8, 0.5
"""The chances from which documents start in one group, and from which two groups become one."""
SLACK = 0.1
"""Added to two cosines whose ratio is taken. It shrinks as groups grow, since large groups give sure means."""
_NEVER = 1e9


def pair_features(rows: Likeness, sample: Likeness) -> Array:
    ours, theirs = rows.traits[:, :, None], sample.traits[:, None, :]
    return np.concatenate([np.sqrt(rows.cosines), rows.overlaps, np.minimum(ours, theirs), np.maximum(ours, theirs)])


def seeds(chances: Array, givens: Array, least: float = SEED) -> Array:
    """A group's number for each document."""
    if len(chances) < 2:
        return np.zeros(len(chances), int)
    distances = np.where(_clash(givens[:, None], givens), _NEVER, 1 - chances.astype(float))
    labels: Array = fcluster(linkage(squareform(distances, checks=False), "average"), 1 - least, "distance") - 1
    return labels


def _clash(ours: Array, theirs: Array) -> Array:
    clashes: Array = (ours != theirs) & (ours > 0) & (theirs > 0)
    return clashes


class Clusters:
    """Groups of a sample. All that is known of two groups adds up, so a merge costs one row."""

    def __init__(self, likeness: Likeness, chances: Array, labels: Array) -> None:
        self.labels = labels.copy()
        self._sums = self._by_group(self._by_group(_stacked(likeness, chances)).transpose(0, 2, 1))
        self._best = self._best_by_group(self._best_by_group(chances).T)
        self.sizes = np.bincount(labels).astype(np.float32)
        self._traits = self._by_group(likeness.traits)
        self._givens = self._best_by_group(likeness.givens)
        self._bags = len(likeness.cosines)
        self._filled = self._by_group(likeness.cosines.diagonal(axis1=1, axis2=2))
        # How crowded the name is moves its stopping point: a rare name's loose documents are one person's.
        apart = chances - np.diag(np.diag(chances))
        self._crowding = np.array(
            [np.sqrt(apart.sum() / max(1, apart.size - len(apart))), apart.max(1).mean(), 1 / np.sqrt(len(apart))],
            np.float32,
        )

    def _by_group(self, values: Array) -> Array:
        """Sums over each group's documents, along the last axis."""
        count = len(self.labels)
        members = csr_array((np.ones(count, np.float32), (self.labels, np.arange(count))))
        sums: Array = (members @ values.reshape(-1, count).T).T.reshape(*values.shape[:-1], -1)
        return sums

    def _best_by_group(self, values: Array) -> Array:
        order = np.argsort(self.labels, kind="stable")
        firsts = np.flatnonzero(np.diff(self.labels[order], prepend=-1))
        return np.maximum.reduceat(values[..., order], firsts, axis=-1)

    def features(self, rows: slice = slice(None)) -> Array:
        """Of some groups against all."""
        squares, filled = self._squares()[:, rows], self._filled[:, rows]
        return self._features(
            self._sums[:, rows], self._best[rows], squares, self.sizes[rows], self._traits[:, rows], filled
        )

    def _squares(self) -> Array:
        return self._sums[: self._bags].diagonal(axis1=1, axis2=2)

    def _features(self, sums: Array, best: Array, squares: Array, sizes: Array, traits: Array, filled: Array) -> Array:
        # What two groups would share if they were one person, going by what each shares within itself.
        ours, theirs = _cohesion(squares, filled, sizes), _cohesion(self._squares(), self._filled, self.sizes)
        sizes = sizes[:, None]
        expected = np.sqrt(ours[:, :, None] * theirs[:, None, :])
        slack = SLACK / np.minimum(sizes, self.sizes)
        means = sums / (sizes * self.sizes)
        centroids = sums[: self._bags] / np.sqrt(squares[:, :, None] * self._squares()[:, None, :] + 1e-6)
        ours, theirs = traits[:, :, None] / sizes, self._traits[:, None, :] / self.sizes
        smaller, larger = np.minimum(sizes, self.sizes), np.maximum(sizes, self.sizes)
        return np.concatenate(
            [
                np.sqrt(means),
                centroids,
                np.minimum(np.log((means[: self._bags] + slack) / (expected + slack)), 0),
                np.minimum(ours, theirs),
                np.maximum(ours, theirs),
                [means[-1], best, smaller**-0.5, larger**-0.5, larger / len(self.labels)],
                np.broadcast_to(self._crowding[:, None, None], (len(self._crowding), *best.shape)),
            ]
        )

    def merge(self, rule: Network, least: float = MERGE) -> Array:
        """Join the likeliest two groups while any are likely enough. Returns each document's group."""
        chances = rule.chances(self.features()) * ~_clash(self._givens[:, None], self._givens)
        np.fill_diagonal(chances, 0)
        is_alive = np.ones(len(chances), bool)
        while chances.max() > least:
            kept, gone = divmod(int(chances.argmax()), len(chances))
            self._join(kept, gone)
            is_alive[gone] = False
            row = rule.chances(self.features(slice(kept, kept + 1)))[0]
            row *= is_alive & ~_clash(self._givens[kept], self._givens)
            chances[kept] = chances[:, kept] = row
            chances[gone] = chances[:, gone] = chances[kept, kept] = 0
        labels: Array = np.unique(self.labels, return_inverse=True)[1]
        return labels

    def _join(self, kept: int, gone: int) -> None:
        self._sums[:, kept] += self._sums[:, gone]
        self._sums[:, :, kept] += self._sums[:, :, gone]
        self._best[kept] = self._best[:, kept] = np.maximum(self._best[kept], self._best[gone])
        self._filled[:, kept] += self._filled[:, gone]
        self.sizes[kept] += self.sizes[gone]
        self._traits[:, kept] += self._traits[:, gone]
        self._givens[kept] = max(self._givens[kept], self._givens[gone])
        self.labels[self.labels == gone] = kept

    def affinities(self, rows: Likeness, chances: Array, rule: Network) -> Array:
        """The chance that each of some documents belongs to each group."""
        sums, ones = self._by_group(_stacked(rows, chances)), np.ones(len(chances), np.float32)
        features = self._features(sums, self._best_by_group(chances), ones[None], ones, rows.traits, ones[None])
        givens = rows.givens[:, None]
        found: Array = rule.chances(features) * ((givens == 0) | (givens == self._givens))
        return found

    def pulls(self, blend: Array, within: Array) -> Array:
        """How near some documents are to each group's centre. `within` is the sample's own blend, less its diagonal."""
        lengths = self._by_group(self._by_group(within).T).diagonal() + 2 * np.median(within.max(1)) * self.sizes
        found: Array = self._by_group(blend) / np.sqrt(lengths + 1e-6)
        return found


def _cohesion(squares: Array, filled: Array, sizes: Array) -> Array:
    """The mean cosine between a group's different documents."""
    means: Array = np.maximum(squares - filled, 0) / np.maximum(sizes * (sizes - 1), 1)
    return means


def _stacked(likeness: Likeness, chances: Array) -> Array:
    return np.concatenate([likeness.cosines, likeness.overlaps, chances[None]])
