"""Line-ups and other lists of names, whose sure members vouch for the doubtful ones."""

import numpy as np

from odmiana.analyzers.tagger.candidates import BEGINS, CONTINUES, LIKELY, Candidates
from odmiana.analyzers.tagger.network import Matrix
from odmiana.analyzers.tagger.tokens import LOWER
from odmiana.analyzers.tagger.vocabulary import IS_COLON, IS_COMMON_NOUN

LEAST_PEOPLE = 2
PEOPLE_SHARE = 0.6
"""A list is of people if so many of its members, and such a share of them, are likely to be persons."""
LEAST_CHANCE = 0.05
"""A member whose own chance is lower stays no person: it may be the club."""
LINE_UP, LEAST_IN_LINE_UP = 5, 0.003
"""So many bare surnames make a line-up, where a far lower chance is enough."""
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
    # A common noun may be a party: Jan Nowak (Lewica).
    is_plausible = (chances > LEAST_CHANCE) & ~candidates.have(candidates.at[lasts], IS_COMMON_NOUN)
    # In a line-up of bare surnames, a club comes first or before a colon.
    surnames = np.bincount(lists, (chances > LIKELY) & (firsts == lasts))
    is_club = np.append(True, np.diff(lists) > 0) | candidates.have(candidates.at[lasts] + 1, IS_COLON)
    is_lined_up = (surnames >= LINE_UP)[lists] & ~is_club
    is_plausible |= is_lined_up & (chances > LEAST_IN_LINE_UP)
    is_vouched = is_of_people[lists] & (firsts == lasts) & is_plausible & (chances < VOUCHED)
    raised, vouched = verdicts.copy(), lasts[is_vouched]
    raised[vouched] *= ((1 - VOUCHED) / (1 - chances[is_vouched]))[:, None]
    raised[vouched, BEGINS], raised[vouched, CONTINUES] = VOUCHED, 0
    return raised
