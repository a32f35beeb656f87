"""Average and single linkage, the two classic ways to cluster documents by how alike their pairs are."""

import numpy as np

from odmiana.namesakes.tokens import Array


def average_linkage(similarities: Array, least: float) -> Array:
    """Number each document's group, after joining the closest groups while their mean similarity reaches `least`.

    Only the upper triangle is read. Two documents whose similarity is minus infinity never share a group.

    >>> average_linkage(np.array([[1, 0.9, 0.1], [0.9, 1, 0.8], [0.1, 0.8, 1]]), least=0.5).tolist()
    [0, 0, 1]
    """
    count = len(similarities)
    means = np.where(np.tri(count, dtype=bool), similarities.T, similarities).astype(float)
    np.fill_diagonal(means, -np.inf)
    labels, sizes = np.arange(count), [1] * count
    for _ in range(count - 1):
        kept, gone = divmod(int(means.argmax()), count)
        if means[kept, gone] < least:
            break
        total = sizes[kept] + sizes[gone]
        means[kept] = means[:, kept] = (means[kept] * sizes[kept] + means[gone] * sizes[gone]) / total
        means[gone] = means[:, gone] = -np.inf
        sizes[kept], labels[labels == gone] = total, kept
    return np.unique(labels, return_inverse=True)[1]


def linked(labels: Array, ours: Array, theirs: Array) -> Array:
    """The labels after joining the groups of each pair of documents. Labels must be below the number of documents.

    >>> linked(np.arange(4), np.array([3, 2]), np.array([2, 0])).tolist()
    [0, 1, 0, 0]
    """
    while (is_apart := labels[ours] != labels[theirs]).any():
        ours, theirs = ours[is_apart], theirs[is_apart]
        # Each group points to the lowest group that it is linked with, and then follows the pointers to their end.
        lowest, pairs = np.arange(len(labels)), np.array([labels[ours], labels[theirs]])
        np.minimum.at(lowest, pairs.max(0), pairs.min(0))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
        labels = lowest[labels]
    return labels
