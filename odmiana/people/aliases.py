"""A user's list of names that mean one person. It is applied to queries, so no index has to be rebuilt."""

import re
from collections.abc import Iterable, Iterator
from copy import copy

from odmiana.analyzers.language import Language
from odmiana.errors import InputError
from odmiana.names.name import Name
from odmiana.people.decisions import Decisions

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Aliases:
    """Reads lines such as `Bolesław Prus = Aleksander Głowacki`. Names on different lines are never chained."""

    def __init__(self, lines: Iterable[str], language: Language, place: str = "aliases") -> None:
        self._language, self.decisions = language, Decisions()
        self._others: dict[frozenset[str], list[str]] = {}
        for number, line in enumerate(lines, start=1):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            names = [" ".join(name.split()) for name in line.partition(" #")[0].split("=")]
            try:
                if len(names) < 2:
                    raise InputError("expected two names or more, with = between them")
                if _CONTROL.search("".join(names)):
                    raise InputError("a name has a control character in it")
                for name in names:
                    self._others.setdefault(language.name(name).words, []).extend(
                        other for other in names if other != name
                    )
            except InputError as error:
                raise InputError(f"{place}:{number}: {error}") from error

    def corrected(self, decisions: Decisions) -> "Aliases":
        """These aliases, together with an index's corrections and imported lists."""
        both = copy(self)
        both.decisions = decisions
        return both

    def of(self, name: Name) -> Iterator[str]:
        """The person's other names. A one-word alias also replaces that word in a longer name."""
        yield from (own for own in self._others.get(name.words, ()) if not self.decisions.are_apart(name, own))
        yield from self.decisions.other_names(name)
        words = [*name.given_words, *name.surname_words]
        for word in words if len(name.words) > 1 else ():
            for other in self._others.get(frozenset([word]), ()):
                if " " not in other:
                    yield " ".join(other if own == word else name.unfolded(own).capitalize() for own in words)

    def names_of(self, name: Name) -> list[Name]:
        """The same, as an index would hold them."""
        return (
            [self._language.name(other) for other in self.of(name)]
            if self._others or not self.decisions.is_empty
            else []
        )
