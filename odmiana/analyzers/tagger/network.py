"""A small neural network over a window of words. Running it takes numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from odmiana.packs.schema import StoredMatrix

Matrix = NDArray[np.float32]
WordVectors = NDArray[Any]
"""Floats in training, and whole numbers in a network that is `compact`."""


@dataclass(frozen=True, eq=False)
class WindowNetwork:
    """A word's vector is the sum of its features' rows. The window's vectors feed one hidden layer."""

    embeddings: WordVectors
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix
    output_bias: Matrix
    unit: float = 1.0
    """What 1 in the embeddings stands for."""

    @classmethod
    def from_weights(cls, stored: Sequence[StoredMatrix]) -> "WindowNetwork":
        embeddings, hidden, hidden_bias, output, output_bias = map(_floats, stored)
        return cls(embeddings, hidden, hidden_bias, output, output_bias)

    @classmethod
    def compact(cls, stored: Sequence[StoredMatrix]) -> "WindowNetwork":
        """For running only. The embeddings stay the pack's bytes, and words' vectors take half the memory."""
        hidden, hidden_bias, output, output_bias = map(_floats, stored[1:])
        return cls(_whole_numbers(stored[0]), hidden, hidden_bias, output, output_bias, stored[0].scale)

    def weights(self) -> list[StoredMatrix]:
        matrices = self.embeddings, self.hidden, self.hidden_bias, self.output, self.output_bias
        scales = [float(np.abs(matrix).max()) / 127 or 1.0 for matrix in matrices]
        return [
            StoredMatrix(len(matrix), scale, np.rint(matrix / scale).astype(np.int8).tobytes())
            for matrix, scale in zip(matrices, scales, strict=True)
        ]

    def embed(self, features: NDArray[np.int32]) -> WordVectors:
        """One vector for each row of feature numbers. Number 0 is no feature."""
        vectors = np.zeros((len(features), self.embeddings.shape[1]), np.result_type(self.embeddings, np.int16))
        for column in features.T[features.any(axis=0)]:
            vectors += self.embeddings.take(column, axis=0)
        return vectors

    def activations(self, windows: Matrix, extras: Matrix) -> Matrix:
        width = windows.shape[1]
        hidden: Matrix = windows @ self.hidden[:width]
        if extras.shape[1]:
            hidden += extras @ self.hidden[width:]
        hidden += self.hidden_bias
        return np.maximum(hidden, 0, out=hidden)

    def probabilities(self, activations: Matrix) -> Matrix:
        scores = activations @ self.output + self.output_bias
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares: Matrix = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def predict(self, vectors: WordVectors, windows: NDArray[np.intp], extras: Matrix) -> Matrix:
        """Class probabilities for each row of word numbers."""
        width = windows.shape[1] * vectors.shape[1]
        inputs = vectors.take(windows, axis=0).reshape(-1, width) * np.float32(self.unit)
        return self.probabilities(self.activations(inputs, extras))


def _whole_numbers(stored: StoredMatrix) -> NDArray[np.int8]:
    return np.frombuffer(stored.data, np.int8).reshape(stored.rows, -1)


def _floats(stored: StoredMatrix) -> Matrix:
    return _whole_numbers(stored) * np.float32(stored.scale)
