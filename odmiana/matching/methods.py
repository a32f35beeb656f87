"""The paper's methods by name, each with the settings that it reports as best."""

from collections.abc import Callable
from typing import NamedTuple

from odmiana.errors import InputError
from odmiana.matching import metrics
from odmiana.matching.algorithms import (
    Algorithm,
    Chain,
    Combined,
    LinearCombination,
    MostSimilar,
    prefix_baseline,
    preselect,
)
from odmiana.matching.contexts import Contexts
from odmiana.matching.metrics import Metric, MongeElkan, PermutedTokens, SortedTokens
from odmiana.matching.patterns import SuffixPatterns

METRICS: dict[str, Metric] = {
    "levenshtein": metrics.levenshtein,
    "sw": metrics.smith_waterman,
    "sw-d": metrics.smith_waterman_dice,
    "sw2": metrics.smith_waterman_tuned,
    "sw-d2": metrics.smith_waterman_dice_tuned,
    "jaro": metrics.jaro,
    "jw": metrics.jaro_winkler,
    "jwm": metrics.jaro_winkler_multi,
    "skip-grams": metrics.skip_grams,
    "cp1": metrics.common_prefix,
    "cp2": metrics.common_prefix_endings,
    "lcs": metrics.common_substrings,
    "wlcs": metrics.weighted_common_substrings,
}
SCHEMES: dict[str, Callable[[Metric], Metric]] = {"me": MongeElkan, "st": SortedTokens, "pt": PermutedTokens}


class Knowledge(NamedTuple):
    """What some methods need. Each is asked for only by the methods that use it."""

    patterns: Callable[[], SuffixPatterns]
    contexts: Callable[[], Contexts]


def _nearest(metric: str, k: int = 1) -> Algorithm:
    return MostSimilar(metric_named(metric), k)


def _by_patterns(first: Algorithm, knowledge: Knowledge) -> Algorithm:
    return Chain(first, MostSimilar(knowledge.patterns().rank))


def _pattern_based(knowledge: Knowledge) -> Algorithm:
    return _by_patterns(_nearest("st:wlcs"), knowledge)


def _combined(_: Knowledge) -> Algorithm:
    return Combined(_nearest("me:cp2"), _nearest("jw"))


def _combined_2(_: Knowledge) -> Algorithm:
    return Chain(_nearest("wlcs", k=3), _nearest("me:cp2"))


def _linear(_: Knowledge) -> Algorithm:
    return LinearCombination([(metric_named(name), 0.2) for name in ("me:cp2", "me:cp1", "wlcs", "sw-d", "jwm")])


def _most_frequent(knowledge: Knowledge) -> Algorithm:
    """Section 7's proposal. Patterns settle what the corpus leaves tied."""
    return _by_patterns(Chain(preselect, MostSimilar(knowledge.contexts().similar_mentions)), knowledge)


ALGORITHMS: dict[str, Callable[[Knowledge], Algorithm]] = {
    "prefix-baseline": lambda _: prefix_baseline,
    "linear": _linear,
    "combined": _combined,
    "combined-2": _combined_2,
    "patterns": _pattern_based,
    "patterns-2": lambda knowledge: _by_patterns(_combined_2(knowledge), knowledge),
    "patterns-preselection": lambda knowledge: _by_patterns(preselect, knowledge),
    "context-jaccard": lambda knowledge: Chain(_pattern_based(knowledge), MostSimilar(knowledge.contexts().jaccard)),
    "context-pmi": lambda knowledge: Chain(_pattern_based(knowledge), MostSimilar(knowledge.contexts().pmi)),
    "context-frequency": _most_frequent,
}


def metric_named(name: str) -> Metric:
    """The metric that a name stands for, such as `jw`, or `me:jw` for Monge–Elkan over it."""
    scheme, colon, inner = name.rpartition(":")
    if inner not in METRICS or (colon and scheme not in SCHEMES):
        raise InputError(
            f"no method is called {name!r}: choose among {', '.join(ALGORITHMS)}, "
            f"or the metrics {', '.join(METRICS)}, each alone or after me:, st: or pt:"
        )
    return SCHEMES[scheme](METRICS[inner]) if scheme else METRICS[inner]


def algorithm_named(name: str, knowledge: Knowledge) -> Algorithm:
    """One of ALGORITHMS, or MostSimilar with the metric of that name."""
    return ALGORITHMS[name](knowledge) if name in ALGORITHMS else _nearest(name)
