"""Fitting a small network to weighted examples, with PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from odmiana.lab.framework import seeded, torch
from odmiana.namesakes.tokens import Array
from odmiana.namesakes.weights import ChanceNetwork

STEPS, HISTORY = 150, 10
LEAST_SPREAD = 0.02
"""Added to each feature's deviation, so that scaling does not blow up a feature that hardly varies."""
START_SPREAD = 0.1
"""The deviation of the random weights that a fit starts from."""


class PairExamples(NamedTuple):
    """Pairs of documents or of groups to learn from, each with the true chance that it is one person's."""

    features: Array
    """A column for each example."""
    targets: Array
    weights: Array


def averaged(networks: Sequence[ChanceNetwork]) -> ChanceNetwork:
    """Combine networks into one whose logit is the mean of theirs."""
    linear = np.mean([network.inner[0] for network in networks], axis=0).round(4).tolist()
    units = [unit for network in networks for unit in network.inner[1:]]
    return ChanceNetwork(
        [linear, *units], [round(own / len(networks), 4) for network in networks for own in network.outer]
    )


def fit(parts: Sequence[PairExamples], units: int, penalty: float, seed: int = 0) -> ChanceNetwork:
    """Fit a network with `units` tanh units to the examples. `penalty` keeps its weights small."""
    features, targets, weights = (np.concatenate(own, axis=-1).astype(np.float32) for own in zip(*parts, strict=True))
    weights /= weights.sum()
    means, spreads = features.mean(1, keepdims=True), features.std(1, keepdims=True) + LEAST_SPREAD
    inputs = torch.from_numpy(np.vstack([(features - means) / spreads, np.ones(len(targets), np.float32)]))
    with seeded(seed):
        layers = [
            (torch.randn(shape) * START_SPREAD).requires_grad_() for shape in ((units + 1, len(inputs)), (units,))
        ]
        optimiser = torch.optim.LBFGS(layers, max_iter=STEPS, history_size=HISTORY, line_search_fn="strong_wolfe")

        def loss() -> torch.Tensor:
            optimiser.zero_grad()
            sums = layers[0] @ inputs
            logits = sums[0] + layers[1] @ sums[1:].tanh()
            cost = torch.nn.functional.binary_cross_entropy_with_logits(
                logits, torch.from_numpy(targets), torch.from_numpy(weights), reduction="sum"
            ) + penalty / 2 * sum(layer.square().sum() for layer in layers)
            cost.backward()
            return cost.detach()

        optimiser.step(loss)
    inner, outer = (layer.detach().double().numpy() for layer in layers)
    # A feature that never varied here keeps its random start, which must not count where it does vary.
    scaled = inner[:, :-1] / spreads.T * (np.ptp(features, axis=1) > 0)
    return ChanceNetwork(np.c_[scaled, inner[:, -1] - scaled @ means[:, 0]].round(4).tolist(), outer.round(4).tolist())
