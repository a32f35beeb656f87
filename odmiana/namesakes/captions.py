"""Labels each group with the words and people that set it apart from the others."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

from odmiana.namesakes.bags import NEAR_WORDS, Bags
from odmiana.namesakes.evidence import Group
from odmiana.namesakes.tokens import Array

MOST_TERMS, MOST_PEOPLE = 5, 3
TERMS_IN_LABEL, PEOPLE_IN_LABEL = 3, 2
OCCUPATION_WEIGHT, DISTANT_WEIGHT = 4.0, 0.2
"""What a word counts for in the place of an occupation, and far from the name. Near the name it counts for 1."""
CAPITAL_TRUST, LEAST_TRUST = 0.5, 0.05
"""How far a capital shows that a word is no function word, and the least trust that any word gets."""
LONGEST_FUNCTION_WORD = 4
SHARED_LETTERS = 4
"""A label does not show two words that begin with this many equal letters."""
FORMS_READ, PER_LETTER = 30, 0.5
"""How many uses of a word are read to choose its form, and the factor by which each letter lowers a form's score."""


class Labeller:
    """Chooses labels for groups of the documents in `bags`."""

    def __init__(self, bags: Bags) -> None:
        self._documents, self._words = bags.documents, bags.words
        words = bags.words
        # Short words in lower case are mostly function words, in any language.
        chosen = np.flatnonzero(
            bags.is_telling & ~words.is_number & ((words.lengths > LONGEST_FUNCTION_WORD) | words.is_capitalised)
        )
        _, terms = np.unique(words.keys[chosen], return_inverse=True)
        strengths = np.where(
            bags.is_occupation[chosen],
            OCCUPATION_WEIGHT,
            np.where(bags.distances[chosen] <= NEAR_WORDS, 1, DISTANT_WEIGHT),
        )
        self._chosen, self._terms, self._strengths = chosen, terms, strengths
        self._bounds = np.searchsorted(words.owners[chosen], np.arange(len(bags.documents) + 1))
        self._is_marked = bags.is_occupation[chosen] + CAPITAL_TRUST * words.is_capitalised[chosen]
        self._overall = np.bincount(terms)
        self._people = Counter(person for document in bags.documents for person in document.people)

    def group(self, members: Array, ids: Sequence[str]) -> Group:
        """The group of `ids`, with a label drawn from the documents whose places in `bags` are `members`."""
        counts = Counter(person for at in members for person in self._documents[at].people)
        total = 2 * len(self._documents)
        people = sorted(counts, key=lambda person: (-counts[person] * log(total / self._people[person]), person))
        people = [person for person in people if " " in person][:MOST_PEOPLE]
        terms = self._best_terms(
            members, {word[:SHARED_LETTERS] for person in people for word in person.lower().split()}
        )
        given = max(self._documents[at].given for at in members)  # given names never differ within a group
        parts = (given, ", ".join(terms[:TERMS_IN_LABEL]), ", ".join(people[:PEOPLE_IN_LABEL]))
        label = " · ".join(filter(None, parts)) or ids[0]
        return Group(label, len(ids), tuple(terms), tuple(people), tuple(ids))

    def _best_terms(self, members: Array, taken: set[str]) -> list[str]:
        places = np.concatenate([np.arange(self._bounds[at], self._bounds[at + 1]) for at in members])
        terms, own = np.unique(self._terms[places], return_inverse=True)
        strengths, counts = np.bincount(own, self._strengths[places]), np.bincount(own)
        owners = self._words.owners[self._chosen[places]]
        holders = np.bincount(np.unique(own * len(self._documents) + owners) // len(self._documents))
        # A good term is in many of the group's documents, close to the name, and seldom elsewhere.
        scores = holders * strengths / (counts + 1) * counts / (self._overall[terms] + 1)
        # Function words lose: they are as common in other groups, are not occupations, and have no capital.
        lift = np.maximum(counts / self._overall[terms] - len(places) / max(1, len(self._terms)), 0)
        marked = np.bincount(own, self._is_marked[places]) / (counts + 2)
        scores = scores * np.clip(2 * (lift + marked), LEAST_TRUST, 1) ** 2
        best: list[str] = []
        for term in np.argsort(-scores, kind="stable")[: 2 * MOST_TERMS]:
            forms = Counter(map(self._words.written, self._chosen[places[own == term][:FORMS_READ]]))
            # The shortest of the common forms is the likeliest to be the base form.
            word = max(forms, key=lambda form: (forms[form] * PER_LETTER ** len(form), form))
            if word.lower()[:SHARED_LETTERS] not in taken:
                taken.add(word.lower()[:SHARED_LETTERS])
                best.append(word)
            if len(best) == MOST_TERMS:
                break
        return best
