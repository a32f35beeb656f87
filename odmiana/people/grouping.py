"""From the spellings that an index holds to the people that a reader would list."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix

from odmiana.names.name import Name, name_of

LONGEST_ENDING = 3


@dataclass
class Group:
    """The spellings that have the same words, and differ in gender, doubt, diacritics or the words' roles."""

    spellings: dict[str, int]
    """With their numbers of documents, which may overlap."""

    @cached_property
    def name(self) -> Name:
        return name_of(max(self.spellings, key=self.spellings.__getitem__))

    @cached_property
    def documents(self) -> int:
        """An upper bound, and exact for a single spelling."""
        return sum(self.spellings.values())

    @property
    def is_doubtful(self) -> bool:
        return all(name_of(spelling).is_doubtful for spelling in self.spellings)

    @cached_property
    def whole_words(self) -> frozenset[str]:
        return frozenset(word for word in self.name.words if len(word) > 1)

    def every_spelling(self) -> list[str]:
        """The group's spellings, and those that the index may also hold but that were too rare to come up."""
        usual = (other for spelling in self.spellings for other in name_of(spelling).usual_spellings)
        return list(dict.fromkeys([*self.spellings, *usual]))


def people_among(spellings: Mapping[str, int]) -> list[Group]:
    """Commonest first, without eponyms and without what is most likely another's name, cut short or misread."""
    by_words: dict[tuple[frozenset[str], str], dict[str, int]] = defaultdict(dict)
    for spelling, documents in spellings.items():
        if (name := name_of(spelling)).is_person and name.words:
            by_words[name.words, name.suffix.casefold()][spelling] = documents
    groups = sorted(map(Group, by_words.values()), key=lambda group: (-group.documents, str(group.name)))
    most_with: dict[str, int] = {}
    sure: dict[str, list[Name]] = defaultdict(list)
    for group in groups:
        for word in group.whole_words if len(group.whole_words) > 1 else ():
            most_with.setdefault(word, group.documents)
        if not group.is_doubtful:
            sure[_beginnings(group.name)].append(group.name)

    def is_short(group: Group) -> bool:
        is_one_word = len(group.whole_words) < 2 and not group.name.suffix
        return is_one_word and all(most_with.get(word, 0) >= group.documents for word in group.whole_words)

    def is_misread(group: Group) -> bool:
        return group.is_doubtful and any(_differ_in_endings(group.name, name) for name in sure[_beginnings(group.name)])

    return [group for group in groups if not (is_short(group) or is_misread(group))]


def _beginnings(name: Name) -> str:
    return " ".join(word[:2] for word in sorted(name.words))


def _differ_in_endings(one: Name, other: Name) -> bool:
    pairs = zip(sorted(one.words), sorted(other.words), strict=True)
    return all(max(map(len, pair)) - len(commonprefix(pair)) <= LONGEST_ENDING for pair in pairs)
