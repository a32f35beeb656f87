"""Making, undoing, exporting and restoring an index's corrections."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from odmiana.analyzers.language import Language
from odmiana.engines.query import NOTHING, AllOf, IdClause, Query
from odmiana.errors import InputError
from odmiana.indexer.readers.people_lists import read_people
from odmiana.people.by_script import for_typed
from odmiana.people.corrections import (
    CORRECTIONS_FORMAT,
    Action,
    Correction,
    DeclinedName,
    PeopleList,
    decode,
    encode,
    in_force,
    name_key,
    slug,
)
from odmiana.people.decisions import NAMESAKE_MARK, DecisionLog
from odmiana.people.register import Register
from odmiana.text import SURROGATE, folded_words

LONGEST_LABEL = 100
_ID_BYTES = 4


class Corrections:
    """An editor's say in who is who. `Index.corrections` gives one.

    A person is given by a name in any case form, or as `person:ID`. Each call returns the correction that it made.
    """

    def __init__(self, log: DecisionLog, current_register: Callable[[], Register]) -> None:
        self._log, self._current_register = log, current_register
        register = current_register()  # This also refuses an index that is missing, or is not ours.
        self._engine, self._languages = register.engine, register.languages

    def __iter__(self) -> Iterator[Correction]:
        """The corrections in force, oldest first."""
        return iter(in_force(self._log.corrections()))

    def merge(self, person: str, into: str) -> Correction:
        """Make two people one, under the name of the second."""
        first, second = self._person(person), self._person(into)
        if name_key(first[0].text) == name_key(second[0].text):
            raise InputError(f"{person!r} and {into!r} are one person already: {first[0].text}")
        return self._record("merge", names=first, other=second[0])

    def split(
        self, person: str, spelling: str | None = None, *, documents: Iterable[str | int] = (), label: str = ""
    ) -> Correction:
        """Take a wrongly joined `spelling` from a person, or give `documents` to a namesake known by a `label`."""
        ids = tuple(dict.fromkeys(map(str, [documents] if isinstance(documents, str | int) else documents)))
        if (spelling is None) == (not ids) or bool(ids) != bool(label):
            raise InputError("a split takes either a spelling, or documents with a label such as 'matematyk'")
        names = self._person(person)
        if spelling is not None:
            other = self._declined(_checked(spelling))
            if name_key(other.text) == name_key(names[0].text):
                raise InputError(f"{spelling!r} is the person's main name: give the spelling that is someone else's")
            return self._record("split", names=names, other=other)
        registered = self._current_register().by_id(slug(names[0].text))
        named = replace(registered, given_away=()).clause if registered else NOTHING
        query = Query(AllOf((named, IdClause(ids))))
        found = {hit.id for hit in self._engine.search(query, offset=0, limit=None, detail="id").hits}
        if missing := [own for own in ids if own not in found]:
            raise InputError(f"no document with the id {missing[0]!r} names {names[0].text}")
        return self._record("split", names=names, documents=ids, label=_checked(label, LONGEST_LABEL))

    def rename(self, person: str, name: str) -> Correction:
        """List a person under another name, given in the nominative. The old name and id still lead to them."""
        return self._record("rename", names=self._person(person), other=self._declined(_checked(name)))

    def not_a_person(self, name: str) -> Correction:
        """Stop listing a name as a person's. A search still finds it as words."""
        return self._record("not-a-person", names=self._person(name))

    def forget(self, person: str) -> Correction:
        """Make a name find nothing and be listed nowhere. It may be one that the index does not hold yet."""
        if self._current_register().names_of(_checked(person)) or person.startswith("person:"):
            names = self._person(person)
        else:
            names = (self._declined(self._language_of(person).base(person)), self._declined(_checked(person)))
        others = [other for name in names for other in self._log.decisions().other_names(name.text)]
        return self._record("forget", names=tuple(dict.fromkeys([*names, *map(self._declined, others)])))

    def undo(self, correction_id: str | None = None) -> Correction:
        """Take back one correction or import, by default the latest, and return it."""
        fitting = [own for own in self if correction_id in (None, own.id)]
        if not fitting:
            which = "no correction" if correction_id is None else f"no correction {correction_id!r}"
            raise InputError(f"{self._engine.location} has {which} to undo")
        self._record("undo", undoes=fitting[-1].id)
        return fitting[-1]

    def import_people(
        self,
        source: str | Path,
        *,
        title: str | None = None,
        id_column: str | None = None,
        name_column: str | None = None,
        encoding: str | None = None,
    ) -> Correction:
        """Import a table, a Wikidata query's CSV or FollowTheMoney. It replaces an earlier list of the same `title`.

        The title is by default the file's name.
        """
        label = _checked(title, LONGEST_LABEL) if title else Path(source).name.encode(errors="replace").decode()
        people = read_people(source, id_column=id_column, name_column=name_column, encoding=encoding)
        return self._record("import", label=label, imported=PeopleList.of(people))

    def export(self) -> list[str]:
        """The whole log, as the lines of a JSON Lines file that `restore` reads."""
        return list(map(encode, self._log.corrections()))

    def restore(self, source: str | Path) -> int:
        """Add the corrections of an exported file that this index lacks, and return how many those were."""
        try:
            content = Path(source).read_bytes()
            lines = content.decode(json.detect_encoding(content)).split("\n")  # PowerShell's > writes UTF-16.
        except (OSError, UnicodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
            raise InputError(f"cannot read the corrections in {source}: {cause}") from None
        return self._log.add([decode(line, f"{source}:{at}") for at, line in enumerate(lines, 1) if line.strip()])

    def _record(self, action: Action, **details: Any) -> Correction:
        made = datetime.now(UTC).replace(microsecond=0)
        correction = Correction(CORRECTIONS_FORMAT, secrets.token_hex(_ID_BYTES), made, action, **details)
        self._log.add([correction])
        return correction

    def _person(self, person: str) -> tuple[DeclinedName, ...]:
        if NAMESAKE_MARK in person:
            raise InputError(f"{person!r} shares a name with someone else: correct the name, or undo the split")
        if not (names := self._current_register().names_of(_checked(person))):
            raise InputError(f"{self._engine.location} lists nobody as {person!r}: `odmiana people` shows the names")
        return tuple(map(self._declined, dict.fromkeys(names)))

    def _language_of(self, name: str) -> Language:
        return for_typed(name, self._languages)[0]

    def _declined(self, name: str) -> DeclinedName:
        written = [name, *(form for own in for_typed(name, self._languages) for form in own.inflect(name).values())]
        forms = tuple(dict.fromkeys(map(folded_words, written)))
        parsed = self._language_of(name).name(name)
        # A suffix such as Jr. stands after the surname.
        last = len(folded_words(parsed.suffix).split()) + 1
        return DeclinedName(name, forms, tuple(dict.fromkeys(form.split()[-last:][0] for form in forms)))


def _checked(text: str, longest: int = 200) -> str:
    text = " ".join(text.split())
    if len(text) > longest or SURROGATE.search(text) or not (text.isprintable() and folded_words(text)):
        raise InputError(f"{text[:40]!a} must have letters, no control characters, and {longest} characters at most")
    return text
