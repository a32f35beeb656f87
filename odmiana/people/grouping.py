"""Spellings that have the same words. They are what the archive's vote moves between people."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from odmiana.names.name import Name
from odmiana.text import folded_words

DOUBTFUL_VOTE = 0.4
"""A document that is in doubt between readings gives each of them this much of a vote."""


class Wording(NamedTuple):
    """What two spellings must share to be one name beyond question."""

    words: frozenset[str]
    suffix: str

    @classmethod
    def of(cls, name: Name) -> "Wording":
        return cls(name.words, name.suffix and folded_words(name.suffix))


def is_full(name: Name) -> bool:
    """Whether it has two whole words, so that it can tell one person from another."""
    return sum(len(word) > 1 for word in name.words) > 1 and not name.is_taxon


class SpellingGroup:
    """The spellings of one wording. They differ in gender, doubt, diacritics or the words' roles."""

    def __init__(self, documents: Mapping[Name, int]) -> None:
        self.documents = documents
        votes = {name: count * (DOUBTFUL_VOTE if name.is_doubtful else 1) for name, count in documents.items()}
        by_text: Counter[str] = Counter()
        for name in documents:
            by_text[str(name)] += documents[name]
        self.name = min(documents, key=lambda name: (-by_text[str(name)], -votes[name], name.spelling))
        """The commonest spelling."""
        self.votes = round(sum(votes.values()), 1)
        self.wording = Wording.of(self.name)
        self.text = folded_words(str(self.name))
        self.is_doubtful = all(name.is_doubtful for name in documents)
        self.rank = (-self.votes, len(self.text), self.text)
        """Sorts the commoner first, and never by the order of indexing."""
        self.is_full = is_full(self.name)


def groups_of(documents: Mapping[Name, int]) -> dict[Wording, SpellingGroup]:
    """The people's names among these, commonest first. Streets and the like are left out."""
    by_wording: dict[Wording, dict[Name, int]] = defaultdict(dict)
    for name, count in documents.items():
        if name.is_person and name.words:
            by_wording[Wording.of(name)][name] = count
    groups = sorted(map(SpellingGroup, by_wording.values()), key=lambda group: group.rank)
    return {group.wording: group for group in groups}
