"""Fitting one of the tagger's networks with PyTorch."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from odmiana.analyzers.tagger.network import Matrix, WindowNetwork
from odmiana.analyzers.tagger.tokens import Indices
from odmiana.lab.framework import seeded, torch
from odmiana.lab.tagger.corpus import WindowExamples

BATCH = 768
LEAST_STEPS = 40
"""An epoch has this many steps at least, so that a small corpus is learned too."""
DENSE_RATE, FEATURE_RATE, WEIGHT_DECAY = 4e-3, 0.05, 0.05
FEATURE_INERTIA = 1e-4
"""Adagrad's first sum of squares. It makes rare features learn slowly, so that they cannot memorise examples."""
WARM_UP = 50
"""In steps."""
START_SPREAD = 0.02
SUBWORD_UNITS = 64
SUBWORD_FORGETTING = 0.1
SUBWORD_NOISE = 0.8
"""Blurs the pretrained vectors, so that the networks learn kinds of word and not the words themselves."""


@dataclass(frozen=True)
class Size:
    """How large a network is, and how long it learns."""

    embedding: int
    hidden: int
    epochs: int
    dropout: float = 0.2


@dataclass(frozen=True)
class WordEvidence:
    """What the networks are shown of the words that the examples' windows refer to."""

    rows: NDArray[np.int32]
    """For each word, its rows in the embeddings, where the features come first and then the subwords. 0 is none."""
    forgetting: Matrix
    """Each feature's chance to be hidden in a step."""
    subword_vectors: Matrix
    """Pretrained vectors. They have no columns if training goes on from a network that has its subwords' rows."""


def fit(examples: WindowExamples, words: WordEvidence, size: Size, start: WindowNetwork | None = None) -> WindowNetwork:
    """Fit a network to the examples, afresh or going on from `start`."""
    random = np.random.default_rng(0)
    batches = list(_batches(examples.weights, size.epochs, random))
    with seeded(0), torch.sparse.check_sparse_tensor_invariants(False):
        model = _Model(examples, words, size, start)
        dense = [own for own in model.parameters() if own is not model.features]
        optimisers = {
            torch.optim.AdamW(dense, weight_decay=WEIGHT_DECAY, fused=True): DENSE_RATE,
            torch.optim.Adagrad([model.features], initial_accumulator_value=FEATURE_INERTIA): FEATURE_RATE,
        }
        for step, rows in enumerate(batches):
            batch = examples[rows]
            log_chances = model(batch, random).log_softmax(dim=1)
            loss = -(log_chances + torch.from_numpy(batch.targets).log()).logsumexp(dim=1).mean()
            loss.backward()
            for optimiser, rate in optimisers.items():
                optimiser.param_groups[0]["lr"] = rate * min((step + 1) / WARM_UP, 1) * (1 - step / len(batches))
                optimiser.step()
                optimiser.zero_grad()
        return model.exported(np.unique(examples.windows))


def _batches(weights: Matrix, epochs: int, random: np.random.Generator) -> Iterator[Indices]:
    """An example's weight is its chance to be in an epoch, which is quicker than weighing its loss."""
    for _ in range(epochs):
        rows = random.permutation(np.flatnonzero(random.random(len(weights)) < weights))
        yield from np.array_split(rows, max(len(rows) // BATCH, min(LEAST_STEPS, len(rows))))


class _Model(torch.nn.Module):
    """A `WindowNetwork` that works out subwords' rows from pretrained vectors, so that unseen ones get rows too."""

    def __init__(self, examples: WindowExamples, words: WordEvidence, size: Size, start: WindowNetwork | None) -> None:
        super().__init__()
        self._words, self._dropout, self._feature_count = words, size.dropout, len(words.forgetting)
        width = start.embeddings.shape[1] if start else size.embedding
        units = start.hidden.shape[1] if start else size.hidden
        self.features = torch.nn.Parameter(torch.randn(self._feature_count, width) * START_SPREAD)
        self.hidden = torch.nn.Linear(examples.windows.shape[1] * width + examples.extras.shape[1], units)
        self.output = torch.nn.Linear(units, examples.targets.shape[1])
        self._is_started = start is not None
        if start:
            first_subword = len(start.embeddings) - len(words.subword_vectors)
            self._vectors = torch.tensor(start.embeddings[first_subword:])
            self.projection: torch.nn.Module = torch.nn.Identity()
            with torch.no_grad():
                self.features.zero_()[:first_subword] = torch.tensor(start.embeddings[:first_subword])
                self.hidden.weight[:] = torch.tensor(start.hidden.T)
                self.hidden.bias[:] = torch.tensor(start.hidden_bias[0])
                self.output.weight[:] = torch.tensor(start.output.T)
                self.output.bias[:] = torch.tensor(start.output_bias[0])
        else:
            self._vectors = torch.from_numpy(words.subword_vectors)
            self.projection = torch.nn.Sequential(
                torch.nn.Linear(self._vectors.shape[1], SUBWORD_UNITS),
                torch.nn.ReLU(),
                torch.nn.Linear(SUBWORD_UNITS, width, bias=False),
            )

    def forward(self, batch: WindowExamples, random: np.random.Generator) -> torch.Tensor:
        words, places = np.unique(batch.windows.ravel(), return_inverse=True)
        windows = self._embedded(self._words.rows[words], random).index_select(0, torch.from_numpy(places))
        inputs = torch.cat([windows.reshape(len(batch.windows), -1), torch.from_numpy(batch.extras)], dim=1)
        is_kept = random.random((len(inputs), self.hidden.out_features), np.float32) >= self._dropout
        scores: torch.Tensor = self.output(
            self.hidden(inputs).relu() * torch.from_numpy(is_kept / np.float32(1 - self._dropout))
        )
        return scores

    def _embedded(self, rows: NDArray[np.int32], random: np.random.Generator) -> torch.Tensor:
        # One draw a word forgets its features together, as happens when a word is new.
        draws = random.random((2, len(rows), 1), np.float32)
        is_subword = rows >= self._feature_count
        is_feature = self._words.forgetting[np.where(is_subword, 0, rows)] <= draws[0]
        is_subword &= draws[1] >= SUBWORD_FORGETTING
        subwords, places = np.unique(rows[is_subword] - self._feature_count, return_inverse=True)
        vectors = self._vectors.index_select(0, torch.from_numpy(subwords))
        projected = self.projection(
            vectors if self._is_started else vectors + SUBWORD_NOISE * torch.randn_like(vectors)
        )
        features, feature_places = np.unique(rows[is_feature], return_inverse=True)
        learned = torch.nn.functional.embedding(torch.from_numpy(features).long(), self.features, sparse=True)
        return _sums(learned, feature_places, is_feature) + _sums(projected, places, is_subword)

    def exported(self, seen_words: Indices) -> WindowNetwork:
        embeddings = torch.cat([self.features, self.projection(self._vectors)]).detach().numpy()
        if not self._is_started:  # a feature that no example had would keep its random start
            is_seen = np.arange(len(embeddings)) >= self._feature_count
            is_seen[self._words.rows[seen_words]] = True
            embeddings[~is_seen] = 0
        embeddings[0] = 0
        layers = self.hidden.weight.T, self.hidden.bias[None], self.output.weight.T, self.output.bias[None]
        return WindowNetwork(embeddings, *(layer.detach().contiguous().numpy() for layer in layers))


def _sums(table: torch.Tensor, numbers: Indices, is_used: NDArray[np.bool_]) -> torch.Tensor:
    """For each row of `is_used`, the sum of the table's rows whose numbers stand in its used places."""
    counts = is_used.sum(axis=1)
    starts = torch.from_numpy(np.cumsum(counts) - counts)
    return torch.nn.functional.embedding_bag(torch.from_numpy(numbers), table, starts, mode="sum")
