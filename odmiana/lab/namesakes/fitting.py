"""Fitting a small network to weighted examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from odmiana.namesakes.tokens import Array
from odmiana.namesakes.weights import ChanceNetwork

STEPS = 150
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
    inputs = np.vstack([(features - means) / spreads, np.ones(len(targets), np.float32)])

    def split(values: Array) -> tuple[Array, Array]:
        return values[units:].reshape(units + 1, -1), values[:units]

    def loss(values: Array) -> tuple[float, Array]:
        inner, outer = split(values.astype(np.float32))
        sums = inner @ inputs
        hidden = np.tanh(sums[1:])
        logits = sums[0] + outer @ hidden
        errors = weights * (0.5 + 0.5 * np.tanh(logits / 2) - targets)
        slopes = np.vstack([errors, outer[:, None] * (1 - hidden**2) * errors])
        cost = weights @ (np.logaddexp(0, logits) - targets * logits) + penalty * values @ values / 2
        return float(cost), np.r_[hidden @ errors, (slopes @ inputs.T).ravel()] + penalty * values

    start = np.random.default_rng(seed).normal(0, START_SPREAD, units + (units + 1) * len(inputs))
    inner, outer = split(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x)
    # A feature that never varied here keeps its random start, which must not count where it does vary.
    scaled = inner[:, :-1] / spreads.T * (np.ptp(features, axis=1) > 0)
    return ChanceNetwork(np.c_[scaled, inner[:, -1] - scaled @ means[:, 0]].round(4).tolist(), outer.round(4).tolist())
