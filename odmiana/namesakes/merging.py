"""Turns similarities into groups. Average linkage joins the sure documents, and a network merges those groups."""

from typing import NamedTuple

import numpy as np

from odmiana.namesakes.linkage import average_linkage
from odmiana.namesakes.space import Similarities
from odmiana.namesakes.tokens import Array
from odmiana.namesakes.weights import ChanceNetwork

SEED_CHANCE, MERGE_CHANCE = 0.8, 0.5
"""The chances from which documents start in one group, and from which two groups become one."""
SLACK = 0.1
"""Added to two cosines whose ratio is taken. It shrinks as groups grow, since large groups give sure means."""


def pair_features(rows: Similarities, sample: Similarities) -> Array:
    """The network's input for each pair of a document and a member of the sample."""
    ours, theirs = rows.traits[:, :, None], sample.traits[:, None, :]
    return np.concatenate([np.sqrt(rows.cosines), rows.overlaps, np.minimum(ours, theirs), np.maximum(ours, theirs)])


def seeds(chances: Array, givens: Array, least: float = SEED_CHANCE) -> Array:
    """Number the small, sure groups that merging starts from. Different given names never share one."""
    return average_linkage(np.where(_clash(givens[:, None], givens), -np.inf, chances), least)


def _clash(ours: Array, theirs: Array) -> Array:
    clashes: Array = (ours != theirs) & (ours > 0) & (theirs > 0)
    return clashes


class _Profiles(NamedTuple):
    """Figures that describe some groups. The last axis of each array runs over the groups."""

    sizes: Array
    traits: Array
    squares: Array
    """For each bag, the squared length of the sum of the group's vectors."""
    cohesion: Array
    """For each bag, the mean cosine between the group's different documents."""


class Clusters:
    """The groups of a sample. What is known of them is kept as sums, so a merge only adds one row to another."""

    def __init__(self, likeness: Similarities, chances: Array, labels: Array) -> None:
        self._label(labels)
        self._bags = len(likeness.cosines)
        self._sums = self.members.T @ (_stacked(likeness, chances) @ self.members)
        self._best = self._best_by_group(self._best_by_group(chances).T)
        self._traits = likeness.traits @ self.members
        self._filled = likeness.cosines.diagonal(axis1=1, axis2=2) @ self.members
        self._givens = self._best_by_group(likeness.givens)
        # When to stop depends on how many people bear the name: with few, loosely alike documents belong together.
        apart = chances - np.diag(np.diag(chances))
        self._crowding = np.array(
            [np.sqrt(apart.sum() / max(1, apart.size - len(apart))), apart.max(1).mean(), 1 / np.sqrt(len(apart))],
            np.float32,
        )

    def _label(self, labels: Array) -> None:
        self.labels = labels.copy()
        self.members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        """A row for each document, with 1 in its group's column."""
        self.sizes = self.members.sum(0)

    def _best_by_group(self, values: Array) -> Array:
        order = np.argsort(self.labels, kind="stable")
        firsts = np.flatnonzero(np.diff(self.labels[order], prepend=-1))
        return np.maximum.reduceat(values[..., order], firsts, axis=-1)

    def _profiles(self) -> _Profiles:
        squares = self._sums[: self._bags].diagonal(axis1=1, axis2=2)
        cohesion = np.maximum(squares - self._filled, 0) / np.maximum(self.sizes * (self.sizes - 1), 1)
        return _Profiles(self.sizes, self._traits / self.sizes, squares, cohesion)

    def features(self, rows: slice = slice(None)) -> Array:
        """The network's input for each pair of a group in `rows` and any group."""
        profiles = self._profiles()
        own = _Profiles(*(part[..., rows] for part in profiles))
        return self._features(self._sums[:, rows], self._best[rows], own, profiles)

    def _features(self, sums: Array, best: Array, rows: _Profiles, columns: _Profiles) -> Array:
        ours = _Profiles(*(part[..., :, None] for part in rows))
        theirs = _Profiles(*(part[..., None, :] for part in columns))
        means = sums / (ours.sizes * theirs.sizes)
        smaller, larger = np.minimum(ours.sizes, theirs.sizes), np.maximum(ours.sizes, theirs.sizes)
        # What two groups would share if they were one person, going by what each shares within itself.
        expected, slack = np.sqrt(ours.cohesion * theirs.cohesion), SLACK / smaller
        neighbours, chances = sums[-2] / smaller, means[-1]
        return np.concatenate(
            [
                np.sqrt(means),
                sums[: self._bags] / np.sqrt(ours.squares * theirs.squares + 1e-6),
                np.minimum(np.log((means[: self._bags] + slack) / (expected + slack)), 0),
                np.minimum(ours.traits, theirs.traits),
                np.maximum(ours.traits, theirs.traits),
                [np.sqrt(neighbours), chances, best, smaller**-0.5, larger**-0.5, larger / len(self.labels)],
                np.broadcast_to(self._crowding[:, None, None], (len(self._crowding), *best.shape)),
            ]
        )

    def merge(self, rule: ChanceNetwork, least: float = MERGE_CHANCE, smallest: int = 1) -> bool:
        """Keep joining the likeliest two groups while their chance is above `least`, and tell whether any were joined.

        Groups of fewer than `smallest` documents are left alone.
        """
        is_open, is_left = self.sizes >= smallest, np.ones(len(self.sizes), bool)
        chances = rule.chances(self.features()) * ~_clash(self._givens[:, None], self._givens)
        chances *= np.outer(is_open, is_open)
        np.fill_diagonal(chances, 0)
        while chances.max() > least:
            kept, gone = divmod(int(chances.argmax()), len(chances))
            self._join(kept, gone)
            is_open[gone] = is_left[gone] = False
            row = rule.chances(self.features(slice(kept, kept + 1)))[0]
            chances[kept] = chances[:, kept] = row * (is_open & ~_clash(self._givens[kept], self._givens))
            chances[gone] = chances[:, gone] = chances[kept, kept] = 0
        self._keep(np.flatnonzero(is_left))
        return not is_left.all()

    def _join(self, kept: int, gone: int) -> None:
        self._sums[:, kept] += self._sums[:, gone]
        self._sums[:, :, kept] += self._sums[:, :, gone]
        self._best[kept] = self._best[:, kept] = np.maximum(self._best[kept], self._best[gone])
        for totals in (self.sizes, self._traits, self._filled):
            totals[..., kept] += totals[..., gone]
        self._givens[kept] = max(self._givens[kept], self._givens[gone])
        self.labels[self.labels == gone] = kept

    def _keep(self, groups: Array) -> None:
        self._label(np.searchsorted(groups, self.labels))
        self._sums, self._best = self._sums[:, groups[:, None], groups], self._best[groups[:, None], groups]
        self._traits, self._filled = self._traits[:, groups], self._filled[:, groups]
        self._givens = self._givens[groups]

    def affinities(self, rows: Similarities, chances: Array, rule: ChanceNetwork) -> Array:
        """The chance that each of some documents belongs to each group."""
        ones = np.ones(len(chances), np.float32)
        alone = _Profiles(ones, rows.traits, ones[None], 0 * ones[None])
        sums = _stacked(rows, chances) @ self.members
        features = self._features(sums, self._best_by_group(chances), alone, self._profiles())
        found: Array = rule.chances(features) * self.admits(rows.givens)
        return found

    def admits(self, givens: Array) -> Array:
        """Whether each group may take each document, by its given name."""
        admitted: Array = (givens[:, None] == 0) | (givens[:, None] == self._givens)
        return admitted


def _stacked(likeness: Similarities, chances: Array) -> Array:
    return np.concatenate([likeness.cosines, likeness.overlaps, chances[None]])
