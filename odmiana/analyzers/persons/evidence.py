"""Choosing among a name's readings by the words around it and by the document's other mentions."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

from msgspec.structs import replace

from odmiana.names.morphology.readings import Parse
from odmiana.names.name import Name

INDEXED_SHARE = 0.12
"""Readings with at least this share are indexed beside the best one."""
SETTLED = 2e-4
"""Context cannot lift a reading that is this far behind."""
SAME_NAME, OTHER_FORM, SAME_FORM = 500, 80, 3
"""How much a reading gains when another mention gives the same whole name, or one of its words."""
VOTING_SHARE = 0.01
"""A reading with a smaller share lends no support to other mentions."""
WEIGHED_CONTEXTS, MOST_VOTERS = 4, 20
"""How many occurrences of one spelling, and how many other spellings of one word, are counted."""
_SHARE = itemgetter(0)


class Spelling:
    """One way in which a document writes a name, with all its occurrences."""

    __slots__ = ("contexts", "names", "parses", "person", "ranked", "shares")

    def __init__(self, parses: tuple[Parse, ...]) -> None:
        self.parses = parses
        self.contexts: list[Sequence[float]] = []
        self.shares = [1.0]
        """The probabilities of the first parses. Any later parse has been ruled out."""
        self.ranked = [(1.0, parses[0])]
        """Those parses with their probabilities, best first."""
        self.person = ""
        self.names: tuple[str, ...] = ()

    @property
    def is_full(self) -> bool:
        return len(self.parses[0].bases) > 1

    def weigh_contexts(self) -> None:
        parses = self.parses
        if len(parses) > 1 and parses[1].odds > SETTLED * parses[0].odds:
            contexts = self.contexts[:WEIGHED_CONTEXTS]
            # Contexts in one text are far from independent.
            power = len(contexts) ** -0.5
            odds = []
            for parse in parses:
                if parse.odds > SETTLED * parses[0].odds:
                    # The name's own rarity counts once, and the chance of its case at each occurrence.
                    rarity = max([likelihood for _, likelihood in parse.likelihoods])
                    fit = 1.0
                    for context in contexts:
                        fit *= parse.odds_in(context) / rarity
                    odds.append(rarity * fit**power)
            self.settle(odds)

    def settle(self, odds: list[float]) -> None:
        total = sum(odds)
        if total:
            self.shares = [value / total for value in odds]
            self.ranked = sorted(zip(self.shares, self.parses, strict=False), key=_SHARE, reverse=True)


def weigh_other_mentions(spellings: list[Spelling]) -> None:
    """A document names few people, so readings that other mentions share are likelier."""
    doubtful = [spelling for spelling in spellings if len(spelling.shares) > 1]
    if not doubtful:
        return
    votes: dict[tuple[str, str], list[tuple[Spelling, str, Parse, float]]] = defaultdict(list)
    for spelling in spellings:
        for share, parse in zip(spelling.shares, spelling.parses, strict=False):
            if share > VOTING_SHARE:
                for base, word in zip(parse.bases, parse.written.words, strict=True):
                    if len(voters := votes[base, parse.gender]) < MOST_VOTERS:
                        voters.append((spelling, word, parse, share))
    revised = []
    for spelling in doubtful:
        odds = []
        for share, parse in zip(spelling.shares, spelling.parses, strict=False):
            gain = 1.0
            for base, word, is_surname in zip(parse.bases, parse.written.words, parse.surnames, strict=True):
                for voter, form, other, weight in votes.get((base, parse.gender), ()):
                    if voter is not spelling:
                        if other.bases == parse.bases and other.surnames == parse.surnames and len(parse.bases) > 1:
                            gain += weight * SAME_NAME
                        elif is_surname or len(parse.bases) == 1:
                            gain += weight * (SAME_FORM if form == word else OTHER_FORM)
            odds.append(share * gain)
        revised.append(odds)
    for spelling, odds in zip(doubtful, revised, strict=True):
        spelling.settle(odds)


def plausible_names(ranked: list[tuple[float, Parse]]) -> tuple[str, ...]:
    """Readings that differ only in gender, or in the roles within a full name, make one name."""
    groups: dict[tuple[tuple[str, ...], bool], list[tuple[float, Parse]]] = defaultdict(list)
    for share, parse in ranked:
        groups[parse.bases, len(parse.bases) == 1 and parse.surnames[0]].append((share, parse))
    names: list[Name] = []
    for group in groups.values():
        total, best = sum([share for share, _ in group]), group[0][1]
        if total >= INDEXED_SHARE or not names:
            agreeing = sum([share for share, parse in group if parse.gender == best.gender and not parse.is_plural])
            names.append(best.name if agreeing > (1 - INDEXED_SHARE) * total else replace(best.name, gender=""))
    is_doubtful = len(names) > 1 and len(ranked[0][1].bases) > 1
    return tuple([(replace(name, is_doubtful=True) if is_doubtful else name).spelling for name in names])
