"""Joining the networks' verdicts on single words into the spans of names."""

import numpy as np

from odmiana.analyzers.finder import DOUBT
from odmiana.analyzers.tagger.candidates import BEGINS, CONTINUES, LIKELY, Candidates
from odmiana.analyzers.tagger.network import Matrix
from odmiana.analyzers.tagger.tokens import LOWER, PUNCTUATION, Flags, Indices
from odmiana.analyzers.tagger.vocabulary import IS_AMPERSAND, IS_DEDICATION, IS_DOT, IS_LANDMARK, IS_PARTICLE

FIRST_WORD = 0.25
"""From this chance of beginning a name, a capitalised word right before a name becomes its first word."""
LAST_WORD = 0.25
"""From this chance of continuing a name, a capitalised word right after a name becomes its last word."""
CONTINUING = 0.3
"""A word continues a name if that is at least this share of its chance of beginning one. Readings may split it."""
MOST_NAME_WORDS = 8
LONGEST_ABBREVIATION, LONGEST_TITLE = 2, 5
"""In letters, for the words of *ul. gen. Andersa*."""


def join(candidates: Candidates, verdicts: Matrix, threshold: float) -> tuple[Indices, Indices]:
    """The first and the last candidate of each person's name."""
    tokens, at = candidates.tokens, candidates.at
    is_person = verdicts[:, BEGINS] + verdicts[:, CONTINUES] > threshold
    # A name seldom starts right after another capital that looks at all like one: Kim Dzong Un.
    is_person |= np.append(is_person[1:] & candidates.is_linked[1:], False) & (verdicts[:, BEGINS] > FIRST_WORD)
    is_after_person = candidates.is_linked & np.append(False, is_person[:-1])
    is_person |= is_after_person & (verdicts[:, CONTINUES] > LAST_WORD)
    is_initial = tokens.ends[at] - tokens.starts[at] == 1
    is_next_initial = (
        is_initial
        & candidates.is_linked
        & np.append(False, (is_person & is_initial)[:-1])
        & (tokens.starts[at] == tokens.ends[at - 1])
    )
    is_person |= is_next_initial
    is_lower = ~tokens.is_capitalised[at]
    is_tail = is_lower & tokens.is_joint[at - 1]
    # After a given name and a surname, a hyphen leads to the surname's other half: Jacob Rees-Mogg.
    ends_full_name = is_person & is_after_person & (verdicts[:, CONTINUES] > verdicts[:, BEGINS])
    is_half = np.append(False, ends_full_name[:-1]) & candidates.is_linked & tokens.is_joint[at - 1]
    is_person |= is_half
    # Particles go together, and bind the name before them to the one after: Ursula von der Leyen.
    is_particle = candidates.have(at, IS_PARTICLE)
    opens_pair = is_particle & np.append((is_particle & is_lower & candidates.is_linked)[1:], False)
    is_bound = is_lower & (opens_pair | np.append(False, opens_pair[:-1]))
    is_person |= is_bound
    for _ in range(2):  # A particle needs a name after it, and a hyphenated tail one before it.
        leads_on = np.append(is_person[1:] & candidates.is_linked[1:], False)
        is_person &= ~is_lower | leads_on | is_tail & np.append(False, is_person[:-1])
    is_person |= opens_pair & np.append(is_person[1:], False)
    follows = candidates.is_linked & np.append(False, is_person[:-1])
    after_particle = np.append(False, (is_lower & ~is_tail)[:-1])
    goes_on = verdicts[:, CONTINUES] >= CONTINUING * verdicts[:, BEGINS]
    continues = is_person & follows & (goes_on | is_next_initial | is_tail | is_half | is_bound | after_particle)
    first, last = (
        np.flatnonzero(is_person & ~continues),
        np.flatnonzero(is_person & ~np.append(continues[1:], False)),
    )
    # Initials alone name nobody who could be searched for.
    words = np.append(0, np.cumsum(~is_initial))
    is_name = (last - first < MOST_NAME_WORDS) & (words[last + 1] > words[first])
    # Nor is a piece of a longer name that is no person's: Гам-КОВИД-Вак.
    is_other_capital = tokens.is_capitalised.copy()
    is_other_capital[at[is_person]] = False
    is_name &= ~(tokens.is_joint[at[first] - 1] & is_other_capital[at[first] - 2])
    # Single surnames that an ampersand joins make a firm: Procter & Gamble.
    is_partner = candidates.have(at[first] - 1, IS_AMPERSAND) | candidates.have(at[last] + 1, IS_AMPERSAND)
    is_name &= ~(is_partner & (first == last))
    return first[is_name], last[is_name]


def named_after(candidates: Candidates, verdicts: Matrix) -> tuple[Indices, Indices, Flags]:
    """The names of things: each one's first and last candidate, and whether it is a dedication or only a landmark.

    These are the capitals after `ul.`, `im. gen.` or `Instytut`, and after `lotnisko` unless they look like a person.
    """
    at, tokens = candidates.at, candidates.tokens
    is_dotted = candidates.have(at - 1, IS_DOT)
    before = at - 1 - is_dotted
    is_title = is_dotted & (tokens.firsts[before] == LOWER) & ~candidates.have(before, IS_DEDICATION)
    is_dotted = np.where(is_title, candidates.have(at - 3, IS_DOT), is_dotted)
    before = np.where(is_title, at - 3 - is_dotted, before)
    lengths = tokens.ends - tokens.starts
    is_dedicated = candidates.have(before, IS_DEDICATION) & ((lengths[before] <= LONGEST_ABBREVIATION) == is_dotted)
    # A longer word before a full stop is no title, but the end of a sentence.
    is_dedicated &= ~is_title | (lengths[at - 2] <= LONGEST_TITLE)
    is_landmark = candidates.have(at - 1, IS_LANDMARK)
    is_dedicated |= is_landmark & tokens.is_capitalised[at - 1]
    is_quoted = (tokens.firsts[at - 1] == PUNCTUATION) & (tokens.ends[at - 1] == tokens.starts[at])
    is_dedicated |= is_quoted & candidates.have(at - 2, IS_LANDMARK | IS_DEDICATION)
    is_last = ~np.append(candidates.is_linked[1:], False)
    is_landmark &= verdicts[:, BEGINS] + verdicts[:, CONTINUES] <= np.where(is_last, 1 - DOUBT, LIKELY)
    first = np.flatnonzero(is_dedicated | is_landmark)
    last = candidates.runs()[1][first]
    is_name = (last - first < MOST_NAME_WORDS) & ~candidates.have(at[last], IS_PARTICLE)
    return first[is_name], last[is_name], is_dedicated[first][is_name]
