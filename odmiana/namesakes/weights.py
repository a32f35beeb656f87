"""The learned weights. `python -m odmiana.lab.namesakes.training` makes them."""

from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np

from odmiana.namesakes.tokens import Array

BUNDLED = Path(__file__).with_name("weights.json")


class ChanceNetwork(msgspec.Struct, frozen=True, dict=True):
    """A small network that turns features into a chance: logistic regression with a few added tanh units."""

    inner: list[list[float]]
    """A row for each unit, with its bias last. The first unit is linear."""
    outer: list[float]

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Array]:
        inner = np.array(self.inner, np.float32)
        return inner[:, :-1].copy(), inner[:, -1:], np.array(self.outer, np.float32)

    def chances(self, features: Array) -> Array:
        """The chance for each example. The first axis of `features` runs over the features."""
        inner, bias, outer = self._arrays
        units = inner @ features.reshape(len(features), -1) + bias
        logits = units[0] + outer @ np.tanh(units[1:])
        chances: Array = (0.5 + 0.5 * np.tanh(logits / 2)).reshape(features.shape[1:])
        return chances


class GroupingModel(msgspec.Struct, frozen=True):
    """The two networks that group one kind of document."""

    pairs: ChanceNetwork
    """Whether two documents are about one person."""
    groups: ChanceNetwork
    """Whether two groups are about one person."""


class GroupingWeights(msgspec.Struct, frozen=True):
    """All that the default method has learned: a model for web pages and one for news."""

    pages: GroupingModel
    news: GroupingModel
    """For articles whose mentions a pack has found. There one person has many topics, and a site says nothing."""


@cache
def bundled() -> GroupingWeights:
    """The weights that come with the package."""
    return msgspec.json.decode(BUNDLED.read_bytes(), type=GroupingWeights)
