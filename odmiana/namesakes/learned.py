"""The default method. It clusters a sample and files the rest under its groups, so memory grows linearly."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from odmiana.namesakes.bags import Bags
from odmiana.namesakes.evidence import Evidence, Group
from odmiana.namesakes.labels import Labeller
from odmiana.namesakes.merging import MERGE, Clusters, pair_features, seeds
from odmiana.namesakes.space import Likeness, Space
from odmiana.namesakes.weights import Weights, bundled
from odmiana.namesakes.words import Array

SAMPLE, BATCH, ROUNDS = 250, 400, 4
"""Each round samples the documents that the earlier ones left over."""
TURNS, MOVES = 2, 2
ESTABLISHED = 5
"""The documents that a group needs before it draws in doubtful ones."""
PLAUSIBLE, SECOND_GROUP = 0.35, 0.95
"""The chances from which a document may move to an established group, and from which it joins a second one."""


def group(name: str, documents: Sequence[Evidence], weights: Weights | None = None) -> list[Group]:
    # Ordered by a hash, so that the sample is fair and the order of the input changes nothing.
    left = sorted(
        (document for document in documents if document.text.strip()),
        key=lambda document: (crc32(document.id.encode(errors="replace")), document.id),
    )
    groups: list[Group] = []
    for _ in range(ROUNDS):
        if left:
            found = list(_round(name, left, weights or bundled()))
            placed = {found_id for group in found for found_id in group.ids}
            left = [document for document in left if document.id not in placed]
            groups += found
    return groups


def _round(name: str, documents: Sequence[Evidence], weights: Weights) -> Iterator[Group]:
    bags = Bags(name, documents[:SAMPLE])
    sample = _Sample(bags, weights)
    members: list[list[str]] = [[] for _ in sample.clusters.sizes]
    for start in (0, *range(SAMPLE, len(documents), BATCH)):
        batch = Bags(name, documents[start : start + BATCH]) if start else bags
        for document, *labels in zip(batch.documents, *sample.place(batch), strict=True):
            for label in labels:
                if label >= 0:
                    members[label].append(document.id)
    labeller = Labeller(bags)
    return (labeller.group(np.flatnonzero(sample.clusters.labels == at), ids) for at, ids in enumerate(members))


class _Sample:
    """Clustered documents, under whose groups others can be filed."""

    def __init__(self, bags: Bags, weights: Weights) -> None:
        self._bags, self._space = bags, Space(bags)
        self._is_news = 2 * sum(bool(document.spans) for document in bags.documents) > len(bags.documents)
        self._model = weights.news if self._is_news else weights.pages
        self._likeness = self._space.likeness(bags)
        np.fill_diagonal(self._likeness.blend, 0)
        self._chances = self._pair_chances(self._likeness)
        self._regroup(seeds(self._chances, self._likeness.givens))
        # In the news, groups start as topics. They grow into people by turns of merging and of moving documents.
        for _ in range(TURNS if self._is_news else 1):
            self._regroup(self.clusters.merge(self._model.groups))
            for _ in range(MOVES if self._is_news else 0):
                nearest = self._nearest(self._likeness, self._affinities(self._likeness, self._chances))
                self._regroup(np.where(nearest < 0, self.clusters.labels, nearest))

    def _regroup(self, labels: Array) -> None:
        self.clusters = Clusters(self._likeness, self._chances, np.unique(labels, return_inverse=True)[1])

    def _pair_chances(self, rows: Likeness) -> Array:
        return self._model.pairs.chances(pair_features(rows, self._likeness))

    def _affinities(self, rows: Likeness, chances: Array) -> Array:
        return self.clusters.affinities(rows, chances, self._model.groups)

    def _nearest(self, rows: Likeness, affinities: Array) -> Array:
        """Each document's nearest established group that it may plausibly belong to, or -1."""
        is_open = (affinities > PLAUSIBLE) & (self.clusters.sizes >= ESTABLISHED)
        pulls = self.clusters.pulls(rows.blend, self._likeness.blend) * is_open
        return np.where(pulls.max(1) > 0, pulls.argmax(1), -1)

    def place(self, batch: Bags) -> tuple[list[int], list[int]]:
        """Each document's group and second group; -1 for none."""
        if batch is self._bags:
            affinities, firsts = self._affinities(self._likeness, self._chances), self.clusters.labels
        else:
            rows = self._space.likeness(batch)
            affinities = self._affinities(rows, self._pair_chances(rows))
            firsts = np.where(affinities.max(1) > MERGE, affinities.argmax(1), -1)
            if self._is_news:
                nearest = self._nearest(rows, affinities)
                firsts = np.where(nearest < 0, firsts, nearest)
        others = affinities * (self.clusters.sizes >= ESTABLISHED)
        others[np.arange(len(firsts)), firsts] = 0
        return firsts.tolist(), np.where(others.max(1) > SECOND_GROUP, others.argmax(1), -1).tolist()
