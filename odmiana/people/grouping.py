"""From the spellings that an index holds to the people that a reader would list."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from odmiana.names.compare import Policy, compare
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import Name, name_of


@dataclass
class SpellingGroup:
    """The spellings that are listed as one person."""

    spellings: dict[str, int]
    """Each has its number of documents. A document may count under several."""

    @cached_property
    def name(self) -> Name:
        """The commonest spelling, which the list shows."""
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
        """The name's words without its initials."""
        return frozenset(word for word in self.name.words if len(word) > 1)

    def every_spelling(self) -> list[str]:
        """The group's spellings, and those that the index may also hold but that were too rare to come up."""
        usual = (other for spelling in self.spellings for other in name_of(spelling).usual_spellings)
        return list(dict.fromkeys([*self.spellings, *usual]))


def people_among(spellings: Mapping[str, int], lexicon: Lexicon) -> list[SpellingGroup]:
    """The people, commonest first. Eponyms are left out, and so are others' names cut short or misread."""
    by_words: dict[tuple[frozenset[str], str], dict[str, int]] = defaultdict(dict)
    for spelling, documents in spellings.items():
        if (name := name_of(spelling)).is_person and name.words:
            by_words[name.words, name.suffix.casefold()][spelling] = documents
    groups = sorted(map(SpellingGroup, by_words.values()), key=_rank)
    most_with: dict[str, int] = {}
    sure: dict[str, list[Name]] = defaultdict(list)
    for group in groups:
        for word in group.whole_words if len(group.whole_words) > 1 else ():
            most_with.setdefault(word, group.documents)
        if not group.is_doubtful:
            sure[_beginnings(group.name)].append(group.name)

    def is_short(group: SpellingGroup) -> bool:
        is_one_word = len(group.whole_words) < 2 and not group.name.suffix
        return is_one_word and all(most_with.get(word, 0) >= group.documents for word in group.whole_words)

    def is_misread(group: SpellingGroup) -> bool:
        rivals = sure[_beginnings(group.name)] if group.is_doubtful else ()
        return any(compare(name, group.name, Policy.MISREADING, lexicon) for name in rivals)

    return _merged([group for group in groups if not (is_short(group) or is_misread(group))], lexicon)


def _merged(groups: list[SpellingGroup], lexicon: Lexicon) -> list[SpellingGroup]:
    """Give each diminutive and near spelling to the commoner name that it fits, unless it fits several."""
    entries: dict[Name, SpellingGroup] = {}
    # Two names of one entry share a look-up key, as in a search, and at least one word.
    shelves: dict[tuple[str, str], list[Name]] = defaultdict(list)
    for group in groups:
        name = group.name
        places = [] if name.is_taxon else list(product(name.lookup_keys, name.words))
        commoner = {other for place in places for other in shelves[place]}
        fitting = [other for other in commoner if compare(other, name, Policy.ONE_ENTRY, lexicon)]
        if len(fitting) == 1:
            entries[fitting[0]] = SpellingGroup(entries[fitting[0]].spellings | group.spellings)
        else:
            entries[name] = group
            for place in places:
                shelves[place].append(name)
    return sorted(entries.values(), key=_rank)


def _rank(group: SpellingGroup) -> tuple[int, str]:
    return -group.documents, str(group.name)


def _beginnings(name: Name) -> str:
    return " ".join(word[:2] for word in sorted(name.words))
