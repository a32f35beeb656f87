"""The sparse products and the linkages, against dense products and SciPy."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from odmiana.namesakes.linkage import average_linkage, linked
from odmiana.namesakes.sparse import SparseRows


@pytest.fixture(params=range(20))
def random(request):
    return np.random.default_rng(request.param)


def sparse(dense):
    terms, rows = np.nonzero(dense.T)
    return SparseRows(rows, terms, dense[rows, terms], *dense.shape)


def together(labels):
    return (labels[:, None] == labels).tolist()


@pytest.mark.parametrize("width", [0, 1, 50])
def test_sparse_products_equal_dense_ones(random, width):
    shares = random.random(width) ** 4  # a few common terms and many rare ones
    ours, theirs = (random.random((n, width)) * (random.random((n, width)) < shares) for n in random.integers(1, 60, 2))
    np.testing.assert_allclose(sparse(ours).dot(sparse(theirs)), ours @ theirs.T)
    chosen, labels = random.permutation(len(ours))[:7], random.integers(0, 4, len(theirs))
    expected = ours[chosen] @ theirs.T @ np.eye(labels.max() + 1)[labels]
    np.testing.assert_allclose(sparse(ours).only(chosen).dot(sparse(theirs).summed(labels)), expected)


def test_average_linkage_agrees_with_scipy(random):
    similarities, is_barred = random.random((30, 30)), random.random((30, 30)) < 0.05
    distances = squareform(np.where(is_barred, 1e9, 1 - similarities), checks=False)
    expected = fcluster(linkage(distances, "average"), 0.4, "distance")
    assert together(average_linkage(np.where(is_barred, -np.inf, similarities), 0.6)) == together(expected)


def test_links_added_in_parts_give_the_connected_components(random):
    links, labels = random.random((60, 60)) < 0.015, np.arange(60)
    for part in np.array_split(np.argwhere(links), 3):
        labels = linked(labels, *part.T)
    assert together(labels) == together(connected_components(links, directed=False)[1])


def test_grouping_runs_without_scipy():
    program = """import sys; sys.modules["scipy"] = None
import odmiana
documents = [odmiana.Document(id=own, text="Mark Johnson plays the drums") for own in "ab"]
for method in ("learned", "uc3m13"):
    assert odmiana.group_namesakes("Mark Johnson", documents, method=method).groups
"""
    subprocess.run([sys.executable, "-c", program], check=True)
