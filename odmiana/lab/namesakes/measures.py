"""How well groups agree with the true people. Both may overlap."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

Groups = Sequence[Collection[str]]


def score(found: Iterable[Collection[str]], truth: Groups) -> dict[str, float]:
    """Measure the found groups against the true ones, in percent.

    Only documents in `truth` count. One that is in no found group counts as a group of its own.
    """
    people = [set(person) for person in truth]
    judged = set().union(*people)
    groups = [ids for group in found if (ids := judged.intersection(group))]
    groups += [{alone} for alone in judged.difference(*groups)]
    pure, whole = _purity(groups, people), _purity(people, groups)
    precision, recall = _bcubed(groups, people), _bcubed(people, groups)
    figures = {
        "purity": pure,
        "inverse_purity": whole,
        "f": _f(pure, whole, 0.5),
        "f_0.2": _f(pure, whole, 0.2),
        "bcubed_precision": precision,
        "bcubed_recall": recall,
        "bcubed": _f(precision, recall, 0.5),
    }
    return {name: 100 * value for name, value in figures.items()}


def _f(precision: float, recall: float, alpha: float) -> float:
    return 1 / (alpha / precision + (1 - alpha) / recall)


def _purity(groups: Sequence[set[str]], others: Sequence[set[str]]) -> float:
    return sum(max(len(group & other) for other in others) for group in groups) / sum(map(len, groups))


def _bcubed(groups: Groups, others: Groups) -> float:
    """Extended B-cubed precision (Amigó et al. 2009). Documents with the same memberships are scored once."""
    ours, theirs = _memberships(groups), _memberships(others)
    kinds = Counter((frozenset(ours[document]), frozenset(theirs[document])) for document in ours)
    total = 0.0
    for (own, true), count in kinds.items():
        fellows = [
            (min(shared, len(true & other_true)) / shared, others_count)
            for (other_own, other_true), others_count in kinds.items()
            if (shared := len(own & other_own))
        ]
        total += count * sum(right * weight for right, weight in fellows) / sum(weight for _, weight in fellows)
    return total / len(ours)


def _memberships(groups: Groups) -> dict[str, set[int]]:
    memberships = defaultdict(set)
    for number, group in enumerate(groups):
        for document in group:
            memberships[document].add(number)
    return memberships
