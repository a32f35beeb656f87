"""A small neural network over a window of words. Running it takes numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from odmiana.packs.schema import StoredMatrix

Matrix = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class WindowNetwork:
    """A word's vector is the sum of its features' rows. The window's vectors feed one hidden layer."""

    embeddings: Matrix
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix
    output_bias: Matrix

    @classmethod
    def from_weights(cls, stored: Sequence[StoredMatrix]) -> "WindowNetwork":
        return cls(*(np.frombuffer(w.data, np.int8).reshape(w.rows, -1) * np.float32(w.scale) for w in stored))

    def weights(self) -> list[StoredMatrix]:
        matrices = self.embeddings, self.hidden, self.hidden_bias, self.output, self.output_bias
        scales = [float(np.abs(matrix).max()) / 127 or 1.0 for matrix in matrices]
        return [
            StoredMatrix(len(matrix), scale, np.rint(matrix / scale).astype(np.int8).tobytes())
            for matrix, scale in zip(matrices, scales, strict=True)
        ]

    def embed(self, features: NDArray[np.int32]) -> Matrix:
        """One vector for each row of feature numbers. Number 0 is no feature."""
        vectors = self.embeddings.take(features[:, 0], axis=0)
        for column in features.T[1:][features[:, 1:].any(axis=0)]:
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

    def predict(self, vectors: Matrix, windows: NDArray[np.intp], extras: Matrix) -> Matrix:
        """Class probabilities for each row of word numbers."""
        width = windows.shape[1] * vectors.shape[1]
        return self.probabilities(self.activations(vectors.take(windows, axis=0).reshape(-1, width), extras))
