"""What an index's corrections add up to: which names are one person, which are hidden, and who is listed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from odmiana.engines.journal import Journal
from odmiana.names.compare import Policy, compare
from odmiana.names.lexicon import Lexicon
from odmiana.names.likeness import Relation
from odmiana.names.name import Name
from odmiana.people.corrections import Correction, DeclinedName, PeopleList, decode, encode, in_force, name_key
from odmiana.people.found import Found
from odmiana.text import folded_words

NAMESAKE_MARK = "~"
"""In an id, it stands before the label of a namesake who was split off."""
_SURELY_THE_SAME = (Relation.SAME, Relation.LONGER, Relation.DIMINUTIVE)


class Namesake(NamedTuple):
    """Documents that an editor gave to another bearer of a person's name."""

    label: str
    documents: tuple[str, ...]


class Decisions:
    """The corrections in force. Where two disagree, the later one holds. An instance never changes."""

    def __init__(self, log: Iterable[Correction] = ()) -> None:
        self.forgotten: list[DeclinedName] = []
        self._hidden: set[str] = set()
        self._hidden_by_surname: dict[str, list[DeclinedName]] = defaultdict(list)
        self._joined: dict[str, list[str]] = {}
        """Under a name's key, all the names of its person, with the main one first."""
        self._apart: set[frozenset[str]] = set()
        self._splits: list[Correction] = []
        self._lists: dict[str, PeopleList] = {}
        corrections = in_force(log)
        self.is_empty = not corrections
        names = [name for own in corrections for name in (*own.names, own.other) if name]
        self._bases = {name_key(form): name_key(name.text) for name in names for form in name.forms}
        """The key of each name that was decided on, under the keys of all its case forms."""
        self._bases |= {name_key(name.text): name_key(name.text) for name in names}
        for correction in corrections:
            self._apply(correction)

    def _apply(self, correction: Correction) -> None:
        names, other = correction.names, correction.other
        if correction.imported:
            self._lists[correction.label] = correction.imported
        elif correction.action in ("forget", "not-a-person"):
            self._hide(names, is_forgotten=correction.action == "forget")
        elif other is None:
            self._splits.append(correction)
        elif correction.action == "split":
            self._part([name.text for name in names], other.text)
        else:
            self._join(names, other.text, is_renamed=correction.action == "rename")

    def _hide(self, names: Sequence[DeclinedName], *, is_forgotten: bool) -> None:
        self._hidden |= {name_key(name.text) for name in names}
        self.forgotten += names if is_forgotten else ()
        for name in names:
            for surname in name.surname_forms if " " in name.text else ():
                self._hidden_by_surname[surname].append(name)

    def _join(self, names: Sequence[DeclinedName], into: str, *, is_renamed: bool) -> None:
        texts = [into, *(name.text for name in names)]
        joined = [into] * is_renamed + [own for text in texts for own in self._joined.get(name_key(text), [text])]
        keys = set(map(name_key, joined))
        distinct = list(dict.fromkeys(joined))
        self._joined |= dict.fromkeys(keys, distinct)
        self._apart = {pair for pair in self._apart if not pair <= keys}

    def _part(self, names: Sequence[str], spelling: str) -> None:
        name, key = names[0], name_key(spelling)
        rest = [own for own in self._joined.get(name_key(name), [name]) if name_key(own) != key]
        if name_key(name) in map(name_key, self._joined.get(key, ())):
            del self._joined[key]
            self._joined |= dict.fromkeys(map(name_key, rest), rest)
        self._apart |= {frozenset((key, name_key(own))) for own in (*rest, *names) if name_key(own) != key}

    def _key(self, name: Name | str) -> str:
        key = name_key(str(name))
        return self._bases.get(key, key)

    @property
    def hides_names(self) -> bool:
        return bool(self._hidden)

    def hides(self, name: Name, lexicon: Lexicon) -> bool:
        """Whether the name is forgotten or no person's. So are its diminutives, and it with more words glued on."""
        if not self._hidden:
            return False
        words = set(folded_words(str(name)).split())
        return self._key(name) in self._hidden or any(
            _stands_for(name, words, hidden, lexicon) and not self.are_apart(hidden.text, name)
            for word in words
            for hidden in self._hidden_by_surname.get(word, ())
        )

    def are_apart(self, name: Name | str, other: Name | str) -> bool:
        """Whether an editor has said that these are two people."""
        return bool(self._apart) and frozenset((self._key(name), self._key(other))) in self._apart

    def merged_names(self, name: Name | str) -> Sequence[str]:
        """The names that editors gave to one person with this one, the main one first. Empty if there are none."""
        return self._joined.get(self._key(name), ()) if self._joined else ()

    def chosen_name(self, name: Name | str) -> str:
        """The name that a merge or a renaming gave this person. Empty if there was none."""
        return next(iter(self.merged_names(name)), "")

    def renamed(self, prefix: str) -> list[str]:
        """All the names of the people whose chosen name begins so, from any of its words on."""
        chosen = (names for names in self._joined.values() if f" {prefix}" in f" {folded_words(names[0])}")
        return list(dict.fromkeys(name for names in chosen for name in names))

    def other_names(self, name: Name | str) -> list[str]:
        """The person's other names by merges and imported lists. A name that fits two entries is not among them."""
        if not (self._joined or self._lists):
            return []
        key, others = self._key(name), list(self.merged_names(name))
        for people in self._lists.values():
            if entry := people.sole_fit(key):
                others += [own for own in entry.names if people.sole_fit(name_key(own))]
        by_key = {name_key(own): own for own in reversed(others) if not self.are_apart(name, own)}
        return [own for own_key, own in reversed(by_key.items()) if own_key != key]

    def imported_ids(self, name: Name | str) -> tuple[str, ...]:
        """The person's id in each imported list where their names fit exactly one entry."""
        ids: list[str] = []
        for people in self._lists.values():
            keys = {self._key(name), *map(name_key, self.merged_names(name))}
            fitting = {entry.id for key in keys if (entry := people.sole_fit(key))}
            ids += fitting if len(fitting) == 1 else ()
        return tuple(dict.fromkeys(ids))

    def imported_names(self, imported_id: str) -> list[str]:
        """The names of the entry with this id in each imported list."""
        entries = filter(None, (people.with_id(imported_id) for people in self._lists.values()))
        return [name for entry in entries for name in entry.names]

    def namesakes(self, name: Name | str) -> list[Namesake]:
        """The bearers who were split off this person. A document belongs to the last one that it was given to."""
        keys = {self._key(name), *map(name_key, self.merged_names(name))} if self._splits else set()
        labels = {
            document: split.label
            for split in self._splits
            if any(name_key(own.text) in keys for own in split.names)
            for document in split.documents
        }
        return [
            Namesake(label, tuple(document for document, own in labels.items() if own == label))
            for label in dict.fromkeys(labels.values())
        ]

    def prune(self, person: Found, lexicon: Lexicon) -> None:
        """Take from a query's person the names that are hidden, or were split off."""
        for name in [n for n in person.accepted if self.hides(n, lexicon) or self.are_apart(person.name, n)]:
            del person.accepted[name]
            person.only_in.pop(name, None)


def _stands_for(name: Name, words: set[str], hidden: DeclinedName, lexicon: Lexicon) -> bool:
    if len(words) < 2 or name.suffix or ("-" in name.surname) != ("-" in hidden.text):  # That is a relative.
        return False
    if any(words.issuperset(form.split()) for form in hidden.forms):
        return True
    alike = compare(Name.of_words(hidden.text.split()), name, Policy.FORMS, lexicon)
    return bool(alike and alike.relation in _SURELY_THE_SAME)


class DecisionLog:
    """Reads an index's journal, and works its decisions out again only when it has grown."""

    def __init__(self, journal: Journal, place: str) -> None:
        self.journal, self._place = journal, place
        self._read: tuple[tuple[str, ...], list[Correction], Decisions] = (), [], Decisions()

    def corrections(self) -> list[Correction]:
        """The whole log as it is now, with what was undone."""
        return self._current()[1]

    def decisions(self) -> Decisions:
        """The same object for as long as the log stays the same, so a cache may be tied to it."""
        return self._current()[2]

    def add(self, corrections: Iterable[Correction]) -> int:
        """Store those that the log lacks, and return how many they were."""
        known = {own.id for own in self.corrections()}
        new = [own for own in corrections if own.id not in known]
        for correction in new:
            self.journal.append(encode(correction))
        return len(new)

    def _current(self) -> tuple[tuple[str, ...], list[Correction], Decisions]:
        read, entries = self._read, self.journal.entries()
        if entries != read[0]:
            known = dict(zip(read[0], read[1], strict=True))
            log = [known.get(entry) or decode(entry, self._place) for entry in entries]
            read = self._read = entries, log, Decisions(log)
        return read
