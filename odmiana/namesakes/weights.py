"""The learned weights. `python -m odmiana.lab.namesakes.training` makes them."""

from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from odmiana.namesakes.tokens import Array

BUNDLED = Path(__file__).with_name("weights.json")


class ChanceNetwork(msgspec.Struct, frozen=True, dict=True):
    """Logistic regression over the features and a few tanh units."""

    inner: list[list[float]]
    """A row for each unit, with its bias last. The first unit is linear."""
    outer: list[float]

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Array]:
        inner = np.array(self.inner, np.float32)
        return inner[:, :-1].copy(), inner[:, -1:], np.array(self.outer, np.float32)

    def chances(self, features: Array) -> Array:
        """`features` has a feature along its first axis."""
        inner, bias, outer = self._arrays
        units = inner @ features.reshape(len(features), -1) + bias
        logits = units[0] + outer @ np.tanh(units[1:])
        chances: Array = (0.5 + 0.5 * np.tanh(logits / 2)).reshape(features.shape[1:])
        return chances


class GroupingModel(msgspec.Struct, frozen=True):
    pairs: ChanceNetwork
    """Whether two documents are about one person."""
    groups: ChanceNetwork
    """Whether two groups are."""


class GroupingWeights(msgspec.Struct, frozen=True):
    pages: GroupingModel
    news: GroupingModel
    """For articles whose mentions a pack has found. There one person has many topics, and a site says nothing."""


@cache
def bundled() -> GroupingWeights:
    return msgspec.json.decode(BUNDLED.read_bytes(), type=GroupingWeights)
