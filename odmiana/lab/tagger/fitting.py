"""Fitting a network by gradient descent."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.tagger.network import Matrix, WindowNetwork
from odmiana.errors import OdmianaError

BATCH = 256
DENSE_RATE, SPARSE_RATE = 2e-3, 0.03


@dataclass(frozen=True)
class WindowExamples:
    """Training examples for one network: windows of words, with their right classes."""

    windows: NDArray[np.intp]
    """Each example's words, by their numbers in the vocabulary."""
    extras: Matrix
    targets: Matrix
    """How well each class fits. Several may: the loss is on their sum."""
    weights: Matrix

    def __getitem__(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "WindowExamples":
        return WindowExamples(self.windows[rows], self.extras[rows], self.targets[rows], self.weights[rows])


@dataclass(frozen=True)
class Size:
    embedding: int
    hidden: int
    epochs: int
    dropout: float = 0.2


def fit(
    examples: WindowExamples,
    features: NDArray[np.int32],
    forgetting: Matrix,
    size: Size,
    start: WindowNetwork | None = None,
) -> WindowNetwork:
    """`features` has a row for each word. `forgetting` is each feature's chance to be hidden in a step."""
    random = np.random.default_rng(0)
    slots, classes = examples.windows.shape[1], examples.targets.shape[1]
    width = slots * size.embedding

    def noise(rows: int, columns: int, scale: float) -> Matrix:
        return random.normal(0, scale, (rows, columns)).astype(np.float32)

    inputs = width + examples.extras.shape[1]
    network = WindowNetwork(
        noise(len(forgetting), size.embedding, 0.02),
        noise(inputs, size.hidden, inputs**-0.5),
        noise(1, size.hidden, 0),
        noise(size.hidden, classes, size.hidden**-0.5),
        noise(1, classes, 0),
    )
    known = 1
    if start:
        known = len(start.embeddings)
        start.embeddings = np.concatenate([start.embeddings, network.embeddings[known:]])
        network = start
    network.embeddings[0] = 0
    dense = [network.hidden, network.hidden_bias, network.output, network.output_bias]
    momenta, variances = [np.zeros_like(part) for part in dense], [np.zeros_like(part) for part in dense]
    squares = np.full((len(forgetting), 1), 1e-4, np.float32)
    steps = size.epochs * -(-len(examples.windows) // BATCH)
    order = (
        rows
        for _ in range(size.epochs)
        for rows in np.array_split(random.permutation(len(examples.windows)), steps // size.epochs)
    )
    for step, rows in enumerate(order, start=1):
        batch = examples[rows]
        used, incidence = _incidence(features[batch.windows.ravel()], forgetting, random)
        windows = (incidence @ network.embeddings[used]).reshape(len(rows), width)
        kept = (random.random((len(rows), size.hidden), np.float32) > size.dropout) / np.float32(1 - size.dropout)
        hidden = network.activations(windows, batch.extras)
        hidden *= kept
        predicted = network.probabilities(hidden)

        wanted = predicted * batch.targets + 1e-20 * batch.targets
        error = (predicted - wanted / wanted.sum(axis=1, keepdims=True)) * batch.weights[:, None] / len(rows)
        blame = error @ network.output.T * kept * (hidden > 0)
        slopes = [
            np.hstack([windows, batch.extras]).T @ blame,
            blame.sum(axis=0),
            hidden.T @ error,
            error.sum(axis=0),
        ]
        row_slopes = incidence.T @ (blame @ network.hidden[:width].T).reshape(-1, size.embedding)

        pace = min(step / 100, 1) * (1 - step / (steps + 1))
        for part, slope, momentum, variance in zip(dense, slopes, momenta, variances, strict=True):
            momentum += 0.1 * (slope - momentum)
            variance += max(0.005, 1 / step) * (slope * slope - variance)
            part -= DENSE_RATE * pace * (momentum / (np.sqrt(variance) + 1e-8) + 0.05 * part)
        squares[used] += (row_slopes * row_slopes).mean(axis=1, keepdims=True)
        network.embeddings[used] -= SPARSE_RATE * pace**0.5 * row_slopes / np.sqrt(squares[used])
    # A feature that no example had would otherwise keep its random start.
    network.embeddings[known:][squares[known:, 0] <= 1e-4] = 0
    return network


def _incidence(
    features: NDArray[np.int32], forgetting: Matrix, random: np.random.Generator
) -> tuple[NDArray[np.intp], Any]:
    """The features in use, and which of them each word has once some are forgotten."""
    try:
        from scipy.sparse import csr_array
    except ModuleNotFoundError:
        raise OdmianaError("training needs SciPy: run pip install scipy, or install 'odmiana[train]'") from None
    # One draw a word forgets its features together, as happens when a word is new.
    draws = random.random((len(features), 1), np.float32)
    is_kept = forgetting[features] <= draws
    numbers = features[is_kept]
    is_used = np.zeros(len(forgetting), np.bool_)
    is_used[numbers] = True
    used = np.flatnonzero(is_used)
    columns = np.zeros(len(forgetting), np.int32)
    columns[used] = np.arange(len(used))
    pointers = np.concatenate([[0], np.cumsum(is_kept.sum(axis=1))])
    return used, csr_array(
        (np.ones(len(numbers), np.float32), columns[numbers], pointers), shape=(len(features), len(used))
    )
