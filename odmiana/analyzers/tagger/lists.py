"""Line-ups and other lists of names, whose sure members vouch for the doubtful ones."""

import numpy as np

from odmiana.analyzers.tagger.candidates import BEGINS, CONTINUES, LIKELY, Candidates
from odmiana.analyzers.tagger.network import Matrix
from odmiana.analyzers.tagger.tokens import LOWER
from odmiana.analyzers.tagger.vocabulary import IS_COMMON_NOUN

LEAST_PEOPLE = 2
PEOPLE_SHARE = 0.6
"""A list is of people if so many of its members, and such a share of them, are likely to be persons."""
LEAST_CHANCE = 0.05
"""A member whose own chance is lower stays no person: it may be the club."""
VOUCHED = 0.8
"""The chance that a doubtful member is raised to."""


def with_lists_read(candidates: Candidates, verdicts: Matrix) -> Matrix:
    """The verdicts, with those raised that stand alone in a list of people: Kowal 9, *Iwliewa* 7, Nowak 6, Lis 2."""
    tokens = candidates.tokens
    firsts = np.flatnonzero(~candidates.is_linked)
    lasts = np.append(firsts[1:], len(verdicts)) - 1
    # Only numbers and punctuation stand between the members of a list.
    breaks = np.cumsum(tokens.is_stop | (tokens.firsts >= LOWER), dtype=np.int32)
    is_new = breaks[candidates.at[firsts[1:]] - 1] > breaks[candidates.at[lasts[:-1]]]
    lists = np.append(0, np.cumsum(is_new | (np.diff(candidates.texts[firsts]) > 0)))
    chances = verdicts[lasts, BEGINS] + verdicts[lasts, CONTINUES]
    people = np.bincount(lists, chances > LIKELY)
    is_of_people = (people >= LEAST_PEOPLE) & (people >= PEOPLE_SHARE * np.bincount(lists))
    is_vouched = is_of_people[lists] & (firsts == lasts) & (chances > LEAST_CHANCE) & (chances < VOUCHED)
    is_vouched &= ~candidates.have(candidates.at[lasts], IS_COMMON_NOUN)  # it may be a party: Jan Nowak (Lewica)
    raised, vouched = verdicts.copy(), lasts[is_vouched]
    raised[vouched] *= ((1 - VOUCHED) / (1 - chances[is_vouched]))[:, None]
    raised[vouched, BEGINS], raised[vouched, CONTINUES] = VOUCHED, 0
    return raised
