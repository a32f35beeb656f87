"""Telling people apart by whom they are mentioned with and by their offices, from the index's own counts."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

from odmiana.names.name import Name, name_of

COMPANIONS = 200
CIRCLE = 20
"""A person's commonest companions, against which Jaccard's coefficient is taken."""
SMOOTHING = 10
"""How many documents of a person it takes for their own counts to weigh as much as all the candidates'."""
PMI_WEIGHT, JACCARD_WEIGHT = 1.0, 5.0


class Verdict(NamedTuple):
    chance: float
    pmi: float
    """In nats, summed over the document's other people and damped, since they come in groups."""
    jaccard: float


class Profile:
    """One candidate: the documents that name them in full, and who else is in those."""

    def __init__(self, names: Collection[Name], documents: int, companions: Mapping[str, int]) -> None:
        self.documents = documents
        own = {word for name in names for word in name.surname_words}
        self.companions: Counter[str] = Counter()
        for spelling, count in companions.items():
            if (surname := _surname(spelling)) and surname not in own:
                self.companions[surname] += count
        self.circle = {surname for surname, _ in self.companions.most_common(CIRCLE)}


@lru_cache(maxsize=1 << 14)
def _surname(spelling: str) -> str:
    """Companions go by surname, because a text that gives one person only a surname does so for others too."""
    name = name_of(spelling)
    return name.surname_words[-1] if name.is_person and name.surname_words else ""


def office_fits(nouns: Collection[str], holders: Sequence[Sequence[Collection[str]]]) -> list[float]:
    """How well these offices fit each candidate, given the offices that each of some articles about them names."""
    counts = [sum(not set(nouns).isdisjoint(offices) for offices in articles) for articles in holders]
    if not any(counts):
        return [1.0] * len(holders)
    usual = sum(counts) / sum(map(len, holders))
    # One article of the usual kind is added to each candidate's, so that no office rules anybody out.
    return [(count + usual) / (len(articles) + 1) for count, articles in zip(counts, holders, strict=True)]


def weigh(
    spellings: Collection[str], wanted: Profile, rivals: Sequence[Profile], fits: Sequence[float] = ()
) -> Verdict:
    """How likely a document with these names is to mean the wanted person, and not one of the rivals.

    `fits` is what `office_fits` says of the wanted person and of each rival, if the document gives an office.
    """
    profiles = [wanted, *rivals]
    present = set(map(_surname, spellings))
    everyone = sum(profile.documents for profile in profiles)
    shared = sorted(set().union(*(profile.companions.keys() & present for profile in profiles)))
    usual = {name: sum([profile.companions.get(name, 0) for profile in profiles]) / everyone for name in shared}
    evidence = []
    for profile in profiles:
        counts, documents = profile.companions, profile.documents + SMOOTHING
        gains = [log((counts.get(name, 0) + SMOOTHING * share) / documents / share) for name, share in usual.items()]
        pmi = sum(gains) / max(1, len(usual)) ** 0.5
        # One shared name in a tiny circle is chance, so the union counts as a full circle at least.
        both = len(profile.circle.intersection(shared))
        evidence.append((pmi, both / max(CIRCLE, len(shared) + len(profile.circle) - both)))
    odds = [
        (profile.documents + 0.5) * fit * exp(PMI_WEIGHT * pmi + JACCARD_WEIGHT * jaccard)
        for profile, (pmi, jaccard), fit in zip(profiles, evidence, fits or [1.0] * len(profiles), strict=True)
    ]
    return Verdict(odds[0] / sum(odds), *evidence[0])
