"""The default method. It clusters a sample and files the rest under its groups, so memory grows linearly."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from odmiana.namesakes.bags import Bags
from odmiana.namesakes.captions import Labeller
from odmiana.namesakes.evidence import Evidence, Group
from odmiana.namesakes.merging import MERGE_CHANCE, Clusters, pair_features, seeds
from odmiana.namesakes.space import Similarities, Space, Vectors
from odmiana.namesakes.tokens import Array
from odmiana.namesakes.weights import GroupingWeights, bundled

SAMPLE, FILED_AT_ONCE, SAMPLING_ROUNDS = 250, 750, 4
"""The documents clustered at a time, those filed at a time, and how often the leftovers are sampled in all."""
ESTABLISHED_SIZE = 5
"""How many documents a group needs before it draws in doubtful ones."""
MOVE_CHANCE, SECOND_GROUP_CHANCE = 0.35, 0.95
"""The chances from which a document may move to an established group, and from which it joins a second one."""


class _Turn(NamedTuple):
    """The chance and the size from which groups merge in one turn."""

    least: float
    smallest: int


TURNS, MOVES = (_Turn(MERGE_CHANCE, 1), _Turn(MERGE_CHANCE, 1), _Turn(0.25, ESTABLISHED_SIZE)), 2
"""The turns of merging for news, and how often documents may move after each. The last turn joins a person's topics."""
TYPICAL_PERCENTILE, RIVAL_SHARE = 15, 0.85
"""A document plainly belongs to a group if it is nearer than this percentile of the members, and no rival is close."""


def group(name: str, documents: Sequence[Evidence], weights: GroupingWeights | None = None) -> list[Group]:
    """Group the documents with the given weights, or the bundled ones. Some may be left in no group."""
    # Ordered by a hash, so that the sample is fair and the order of the input changes nothing.
    left = sorted(
        (document for document in documents if document.text.strip()),
        key=lambda document: (crc32(document.id.encode(errors="replace")), document.id),
    )
    is_news = 2 * sum(bool(document.spans) for document in left) > len(left)
    groups: list[Group] = []
    for _ in range(SAMPLING_ROUNDS):
        if left:
            found = list(_round(name, left, weights or bundled(), is_news=is_news))
            placed = {found_id for group in found for found_id in group.ids}
            left = [document for document in left if document.id not in placed]
            groups += found
    return groups


def _round(name: str, documents: Sequence[Evidence], weights: GroupingWeights, *, is_news: bool) -> Iterator[Group]:
    """Cluster the first documents, and file each of the others under one of their groups where it fits."""
    bags = Bags(name, documents[:SAMPLE], is_news=is_news)
    sample = _Sample(bags, weights, is_news=is_news)
    members: list[list[str]] = [[] for _ in sample.clusters.sizes]
    for start in (0, *range(SAMPLE, len(documents), FILED_AT_ONCE)):
        batch = Bags(name, documents[start : start + FILED_AT_ONCE], is_news=is_news) if start else bags
        places = sample.place(batch) if start else sample.own_places()
        for document, labels in zip(batch.documents, places.tolist(), strict=True):
            for label in labels:
                if label >= 0:
                    members[label].append(document.id)
    labeller = Labeller(bags)
    return (labeller.group(np.flatnonzero(sample.clusters.labels == at), ids) for at, ids in enumerate(members))


class _Sample:
    """Clustered documents, under whose groups others can be filed."""

    def __init__(self, bags: Bags, weights: GroupingWeights, *, is_news: bool) -> None:
        self._space, self._is_news = Space(bags), is_news
        self._model = weights.news if is_news else weights.pages
        self._likeness = self._space.likeness()
        self._chances = self._pair_chances(self._likeness)
        self.clusters = Clusters(self._likeness, self._chances, seeds(self._chances, self._likeness.givens))
        # In the news, groups start as topics. They grow into people by turns of merging and of moving documents.
        is_settled = False
        for least, smallest in TURNS if is_news else TURNS[:1]:
            is_settled &= not self.clusters.merge(self._model.groups, least, smallest)
            for _ in range(MOVES * is_news):
                is_settled = is_settled or not self._move()

    def _move(self) -> bool:
        """Move each document to its nearest established group, and tell whether any did move."""
        before = self.clusters.labels
        if self.clusters.sizes.max() < ESTABLISHED_SIZE:
            return False
        nearest = self._nearest(self._likeness, self._affinities(self._likeness, self._chances))
        labels = np.where(nearest < 0, before, nearest)
        if has_moved := bool((labels != before).any()):
            self.clusters = Clusters(self._likeness, self._chances, np.unique(labels, return_inverse=True)[1])
        return has_moved

    def _pair_chances(self, rows: Similarities) -> Array:
        return self._model.pairs.chances(pair_features(rows, self._likeness))

    def _affinities(self, rows: Similarities, chances: Array) -> Array:
        return self.clusters.affinities(rows, chances, self._model.groups)

    def _pulls(self, sums: Array) -> Array:
        """How near each document is to each established group's centre, given its blends summed by group."""
        members, within, sizes = self.clusters.members, self._likeness.blend, self.clusters.sizes
        # A document's likeness to itself is left out of the blend, and stands here at a typical value.
        squares = (members * (within @ members)).sum(0) + 2 * np.median(within.max(1)) * sizes
        pulls: Array = sums / np.sqrt(squares + 1e-6) * (sizes >= ESTABLISHED_SIZE)
        return pulls

    def _nearest(self, rows: Similarities, affinities: Array) -> Array:
        """Each document's nearest established group that it may plausibly belong to, or -1."""
        pulls = self._pulls(rows.blend @ self.clusters.members) * (affinities > MOVE_CHANCE)
        return np.where(pulls.max(1) > 0, pulls.argmax(1), -1)

    def own_places(self) -> Array:
        """The group and the second group of each document in the sample, or -1 for none."""
        return self._with_seconds(self.clusters.labels, self._affinities(self._likeness, self._chances))

    def place(self, batch: Bags) -> Array:
        """The group and the second group of each document in a batch outside the sample, or -1 for none."""
        vectors, places = self._space.vectors(batch), np.full((len(batch.documents), 2), -1)
        if self._is_news:
            places[:, 0] = self._plain_groups(vectors)
        if len(doubtful := np.flatnonzero(places[:, 0] < 0)):
            rows = self._space.likeness(vectors.only(doubtful))
            affinities = self._affinities(rows, self._pair_chances(rows))
            firsts = np.where(affinities.max(1) > MERGE_CHANCE, affinities.argmax(1), -1)
            if self._is_news:
                nearest = self._nearest(rows, affinities)
                firsts = np.where(nearest < 0, firsts, nearest)
            places[doubtful] = self._with_seconds(firsts, affinities)
        return places

    def _plain_groups(self, vectors: Vectors) -> Array:
        """The group that each article plainly belongs to, or -1. Those need no comparing with the whole sample."""
        clusters = self.clusters
        own = self._pulls(self._likeness.blend @ clusters.members)
        pulls = self._pulls(self._space.blend_by_group(vectors, clusters.labels))
        bars = np.full(len(clusters.sizes), np.inf)
        for label in np.flatnonzero(clusters.sizes >= ESTABLISHED_SIZE):
            bars[label] = np.percentile(own[clusters.labels == label, label], TYPICAL_PERCENTILE)
        pulls *= clusters.admits(vectors.givens)
        best, highest = pulls.argmax(1), pulls.max(1)
        is_alone = (pulls > RIVAL_SHARE * highest[:, None]).sum(1) == 1
        return np.where(is_alone & (highest > bars[best]), best, -1)

    def _with_seconds(self, firsts: Array, affinities: Array) -> Array:
        others = affinities * (self.clusters.sizes >= ESTABLISHED_SIZE)
        others[np.arange(len(firsts)), firsts] = 0
        return np.column_stack([firsts, np.where(others.max(1) > SECOND_GROUP_CHANCE, others.argmax(1), -1)])
