"""What to call a group: the words and people that it has and the others lack."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

from odmiana.namesakes.bags import NEAR, Bags
from odmiana.namesakes.evidence import Group
from odmiana.namesakes.tokens import Array

TERMS, PEOPLE = 5, 3
TERMS_IN_LABEL, PEOPLE_IN_LABEL = 3, 2
OCCUPATION = 4.0
"""How much more a word counts in the place of an occupation."""


class Labeller:
    def __init__(self, bags: Bags) -> None:
        self._documents, self._words = bags.documents, bags.words
        words = bags.words
        # Short words in lower case are mostly function words, in any language.
        chosen = np.flatnonzero(bags.is_telling & ~words.is_number & ((words.lengths > 4) | words.is_capitalised))
        _, terms = np.unique(words.keys[chosen], return_inverse=True)
        strengths = np.where(bags.is_occupation[chosen], OCCUPATION, np.where(bags.distances[chosen] <= NEAR, 1, 0.2))
        self._chosen, self._terms, self._strengths = chosen, terms, strengths
        self._bounds = np.searchsorted(words.owners[chosen], np.arange(len(bags.documents) + 1))
        self._is_marked = bags.is_occupation[chosen] + 0.5 * words.is_capitalised[chosen]
        self._overall = np.bincount(terms)
        self._people = Counter(person for document in bags.documents for person in document.people)

    def group(self, members: Array, ids: Sequence[str]) -> Group:
        """`members` number the sample's documents that the label is drawn from."""
        counts = Counter(person for at in members for person in self._documents[at].people)
        total = 2 * len(self._documents)
        people = sorted(counts, key=lambda person: (-counts[person] * log(total / self._people[person]), person))
        people = [person for person in people if " " in person][:PEOPLE]
        terms = self._best_terms(members, {word[:4] for person in people for word in person.lower().split()})
        given = max(self._documents[at].given for at in members)  # those that have one agree
        parts = (given, ", ".join(terms[:TERMS_IN_LABEL]), ", ".join(people[:PEOPLE_IN_LABEL]))
        label = " · ".join(filter(None, parts)) or ids[0]
        return Group(label, len(ids), tuple(terms), tuple(people), tuple(ids))

    def _best_terms(self, members: Array, taken: set[str]) -> list[str]:
        places = np.concatenate([np.arange(self._bounds[at], self._bounds[at + 1]) for at in members])
        terms, own = np.unique(self._terms[places], return_inverse=True)
        strengths, counts = np.bincount(own, self._strengths[places]), np.bincount(own)
        owners = self._words.owners[self._chosen[places]]
        holders = np.bincount(np.unique(own * len(self._documents) + owners) // len(self._documents))
        # In many of the group's documents, close to the name, and seldom elsewhere.
        scores = holders * strengths / (counts + 1) * counts / (self._overall[terms] + 1)
        # A function word keeps neither to the group nor to the name's side, and has no capital.
        lift = np.maximum(counts / self._overall[terms] - len(places) / max(1, len(self._terms)), 0)
        marked = np.bincount(own, self._is_marked[places]) / (counts + 2)
        scores = scores * np.clip(2 * (lift + marked), 0.05, 1) ** 2
        best: list[str] = []
        for term in np.argsort(-scores, kind="stable")[: 2 * TERMS]:
            forms = Counter(map(self._words.written, self._chosen[places[own == term][:30]]))
            # The shortest of the common forms is the likeliest to be the base form.
            word = max(forms, key=lambda form: (forms[form] * 0.5 ** len(form), form))
            if word.lower()[:4] not in taken:
                taken.add(word.lower()[:4])
                best.append(word)
            if len(best) == TERMS:
                break
        return best
