"""Welch's one-tailed t test on random sub-samples (5.3)."""

import random
from collections.abc import Sequence
from math import exp, lgamma, pi, sqrt
from statistics import fmean, variance

import numpy as np

from odmiana.lab.matching.accuracy import Grade, accuracy


def welch(higher: Sequence[float], lower: Sequence[float]) -> float:
    """The p-value of the first sample's mean being no greater than the second's."""
    ours, theirs = variance(higher) / len(higher), variance(lower) / len(lower)
    difference = fmean(higher) - fmean(lower)
    if not ours + theirs:
        return 0.5 if not difference else float(difference < 0)
    freedom = (ours + theirs) ** 2 / (ours**2 / (len(higher) - 1) + theirs**2 / (len(lower) - 1))
    return _student_tail(difference / sqrt(ours + theirs), freedom)


def _student_tail(t: float, freedom: float) -> float:
    """With t = √ν·tan θ the density is a power of cos θ on a finite range, which spares a dependence on SciPy."""
    angles = np.linspace(np.arctan(t / sqrt(freedom)), pi / 2, 20_001)
    scale = exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(pi)
    return min(1.0, scale * float(np.trapezoid(np.cos(angles).clip(min=0) ** (freedom - 1), angles)))


def p_value(
    better: Sequence[Grade], worse: Sequence[Grade], measure: str, *, samples: int = 50, size: int = 500, seed: int = 0
) -> float:
    """Whether one method's marks beat another's on the same names, by a field of Accuracy.

    The sub-samples overlap, so the test overstates its confidence, the more so the nearer `size` is to the whole.
    """
    chance = random.Random(seed)
    subsets = [chance.sample(range(len(better)), min(size, len(better))) for _ in range(samples)]
    ours, theirs = (
        [getattr(accuracy([marks[at] for at in subset]), measure) for subset in subsets] for marks in (better, worse)
    )
    return welch(ours, theirs)
