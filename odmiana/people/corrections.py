"""One correction of an editor's, as the log stores and exports it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal, Self

import msgspec
from msgspec import Raw, Struct

from odmiana.errors import InputError
from odmiana.text import folded_words, plural

CORRECTIONS_FORMAT = 1
Action = Literal["merge", "split", "rename", "not-a-person", "forget", "import", "undo"]
_MAY_FIT = "?"


def name_key(name: str) -> str:
    """What corrections know a name by, whatever the order, letter case and diacritics of its words.

    >>> name_key("Wałęsa, Lech")
    'lech walesa'
    """
    return " ".join(sorted(folded_words(name).split()))


def slug(name: str) -> str:
    """A name or a label as it stands in an id."""
    return folded_words(name).replace(" ", "-")


class DeclinedName(Struct, frozen=True):
    """A name in its base form, with the folded case forms that a correction holds for."""

    text: str
    forms: tuple[str, ...] = ()
    surname_forms: tuple[str, ...] = ()


class ListedPerson(Struct, frozen=True):
    """An entry of an imported list. The first name is the main one."""

    id: str
    names: tuple[str, ...]


class PeopleList(Struct, frozen=True):
    """An imported list, stored so that looking up one name decodes only that name's entry."""

    people: list[Raw]
    keys: list[str]
    """Sorted lines, each with a name's key, a tab and the position of an entry that has the name."""

    @classmethod
    def of(cls, people: Iterable[ListedPerson]) -> Self:
        encoded, keys = [], set()
        for position, person in enumerate(people):
            encoded.append(Raw(msgspec.json.encode(person)))
            keys |= {f"{name_key(name)}\t{position}" for name in person.names}
            # Jan Maria Kowalski is not surely the archive's Jan Kowalski, but he puts another entry in doubt.
            longer = [words for name in person.names if len(words := name.split()) > 2]
            keys |= {f"{name_key(f'{words[0]} {words[-1]}')}\t{position}{_MAY_FIT}" for words in longer}
        return cls(encoded, sorted(keys))

    def positions(self, key: str) -> set[str]:
        first, last = (bisect_left(self.keys, key + end) for end in "\t\n")
        return {line.partition("\t")[2] for line in self.keys[first:last]}

    def sole_fit(self, key: str) -> ListedPerson | None:
        """The entry that has this name, unless the name fits another entry too."""
        positions = self.positions(key)
        entries = {position.removesuffix(_MAY_FIT) for position in positions}
        if len(entries) != 1 or not entries <= positions:
            return None
        return self._entry(entries.pop())

    def with_id(self, wanted: str) -> ListedPerson | None:
        """The entry with this id. Entries begin with their ids, so no other one is decoded."""
        start = b'{"id":' + msgspec.json.encode(wanted)
        found = (position for position, entry in enumerate(self.people) if memoryview(entry)[: len(start)] == start)
        return next(map(self._entry, found), None)

    def _entry(self, position: int | str) -> ListedPerson:
        try:
            return msgspec.json.decode(self.people[int(position)], type=ListedPerson)
        except (msgspec.DecodeError, IndexError, ValueError) as error:
            raise InputError(f"an imported list is damaged, so import it again: {error}") from None

    def entries(self) -> Iterator[ListedPerson]:
        return (msgspec.json.decode(own, type=ListedPerson) for own in self.people)


class Correction(Struct, frozen=True, omit_defaults=True):
    """One line of an index's log of corrections."""

    format: int
    id: str
    made: datetime
    action: Action
    names: tuple[DeclinedName, ...] = ()
    """The person who is corrected, under their main name first."""
    other: DeclinedName | None = None
    """The person merged into, the spelling split off, or the new name."""
    documents: tuple[str, ...] = ()
    """Those that a split gives to a namesake."""
    label: str = ""
    """What tells that namesake apart, or the title of an imported list."""
    undoes: str = ""
    imported: PeopleList | None = None

    def __str__(self) -> str:
        name = self.names[0].text if self.names else ""
        other = self.other.text if self.other else ""
        if self.imported:
            return f"import {self.label} ({plural(len(self.imported.people), 'person', 'people')})"
        if self.documents:
            return f"split {name} ({self.label}) off, with the documents {', '.join(self.documents)}"
        details = {"merge": f"{name} into {other}", "rename": f"{name} to {other}", "split": f"{other} from {name}"}
        return f"{self.action} {details.get(self.action, name or self.undoes)}"


class _VersionedCorrection(Struct):
    format: int


def encode(correction: Correction) -> str:
    return msgspec.json.encode(correction).decode()


def decode(entry: str, place: str) -> Correction:
    """Read an entry back. One of a newer format is refused, since skipping it might show a forgotten name."""
    try:
        if (version := msgspec.json.decode(entry, type=_VersionedCorrection).format) > CORRECTIONS_FORMAT:
            raise InputError(
                f"{place} has a correction of format {version}, and this Odmiana reads format {CORRECTIONS_FORMAT}: "
                "upgrade Odmiana"
            )
        correction = msgspec.json.decode(entry, type=Correction)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{place}: not a correction: {error}") from None
    if not _is_whole(correction):
        raise InputError(f"{place}: not a correction: a part of the {correction.action} is missing")
    return correction


def _is_whole(correction: Correction) -> bool:
    match correction.action:
        case "undo":
            return bool(correction.undoes)
        case "import":
            return correction.imported is not None
        case "forget" | "not-a-person":
            return bool(correction.names)
    return bool(correction.names and (correction.other or (correction.action == "split" and correction.documents)))


def in_force(log: Iterable[Correction]) -> list[Correction]:
    """The corrections that were not undone, oldest first."""
    by_id = {correction.id: correction for correction in log}
    undone = {correction.undoes for correction in by_id.values()}
    kept = (own for own in by_id.values() if own.action != "undo" and own.id not in undone)
    # A log may have been joined from several, by a restore or through an index's aliases.
    return sorted(kept, key=lambda own: own.made.timestamp())
