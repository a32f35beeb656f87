"""From a person in a query to the indexed spellings that may stand for them."""

from msgspec.structs import replace

from odmiana.analyzers.language import AS_GIVEN, Language
from odmiana.names.alphabet import skeleton
from odmiana.names.compare import Policy, compare
from odmiana.names.likeness import BARE, EPONYM, SAME, SECOND_GIVEN, Likeness, Relation
from odmiana.names.morphology.readings import Parse
from odmiana.names.name import Name
from odmiana.people.aliases import Aliases
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames
from odmiana.text import fold

MOST_READINGS = 12
PLAUSIBLE, POSSIBLE = 0.02, 1e-4
"""Shares of the best reading's odds. A merely possible reading counts only if the index has no plausible one."""


def readings(language: Language, typed: str) -> list[tuple[float, Parse]]:
    """The ways to read the typed name, best first, each with its odds against the best one."""
    parses = language.reader.parse_typed(typed)
    odds = [parse.odds * (AS_GIVEN if parse.bases == parse.written.words else 1) for parse in parses]
    best = max(odds, default=0)
    ranked = sorted(zip(odds, parses, strict=True), key=lambda pair: -pair[0])
    return [(value / best, parse) for value, parse in ranked[:MOST_READINGS] if value >= best * POSSIBLE]


class Resolver:
    """Finds the names in an index that stand for a person as typed. With `eponyms`, streets and prizes count too."""

    def __init__(self, language: Language, known_names: KnownNames, aliases: Aliases, *, eponyms: bool) -> None:
        self._aliases = aliases
        self._language, self._known_names, self._eponyms = language, known_names, eponyms

    def readings(self, typed: str) -> list[tuple[float, Parse]]:
        return readings(self._language, typed)

    def keys(self, typed: str) -> list[str]:
        """The keys under which `resolve` will look, so that a caller can fetch many at once."""
        return [key for _, parse in self.readings(typed) for key in parse.name.lookup_keys]

    def resolve(self, typed: str) -> Resolution:
        """The names that have the typed words, in any form. A surname alone is left to `Contests`."""
        resolution = self._resolve(typed)
        names = [resolution.name, *(parse.name for odds, parse in self.readings(typed) if odds >= PLAUSIBLE)]
        others = dict.fromkeys(other for name in names for other in self._aliases.of(name))
        resolution.aliases = list(map(self._resolve, others))
        return resolution

    def _resolve(self, typed: str) -> Resolution:
        readings = self.readings(typed)
        known = self._known_names.under(self.keys(typed))
        best = readings[0][1]
        resolution = Resolution(typed, best.name, documents=known, parse=best)
        strongest = 0.0
        for odds, parse in readings:
            # Stanisława Polak could be a man only with his surname undeclined, which is too little to go on.
            is_far_fetched = (
                parse.gender != best.gender and best.is_listed and parse.bases[-1] == parse.written.words[-1]
            )
            if odds < PLAUSIBLE and (resolution.accepted or is_far_fetched):
                continue
            wanted = replace(parse.name, gender="") if parse.is_plural else parse.name
            found = {
                name: alike
                for name in known
                if not wanted.words.isdisjoint(name.words)
                and (alike := compare(wanted, name, Policy.FORMS, self._language))
                and alike is not BARE
            }
            if self._accept(resolution, found) and (weight := odds * sum(map(known.__getitem__, found))) > strongest:
                strongest, resolution.parse, resolution.name = weight, parse, wanted
        if not resolution.is_found:
            self._try_as_typed(resolution)
        if resolution.is_found and len(resolution.name.words) > 1:
            self._add_other_spellings(resolution)
        _adopt_indexed_spelling(resolution)
        return resolution

    def _try_as_typed(self, resolution: Resolution) -> None:
        """The index may hold these very words as a name, however unlikely the pack finds that."""
        words = frozenset(map(fold, resolution.parse.written.words))
        if len(words) == 1:
            # The word may be a middle name, a patronymic or a surname that was taken for one.
            self._accept(
                resolution, {n: SECOND_GIVEN for n in resolution.documents if n.is_person and words <= n.words}
            )
        else:
            resolution.documents |= self._known_names.under(map(skeleton, words))
            same = {name: SAME for name in resolution.documents if name.words | {*fold(name.suffix).split()} == words}
            if self._accept(resolution, same):
                resolution.name = max(same, key=resolution.documents.__getitem__)

    def _accept(self, resolution: Resolution, found: dict[Name, Likeness]) -> bool:
        any_accepted = False
        for name, alike in found.items():
            resolution.is_known |= name.is_eponym
            if self._eponyms or not name.is_eponym:
                alike = EPONYM if name.is_eponym else alike
                resolution.accepted[name] = max(alike, resolution.accepted.get(name, alike))
                any_accepted = True
        return any_accepted

    def _add_other_spellings(self, resolution: Resolution) -> None:
        wanted = resolution.name
        others = [
            name for name in resolution.documents if name not in resolution.accepted and name.words & wanted.words
        ]
        found = {name: compare(wanted, name, Policy.SPELLINGS, self._language) for name in others}
        self._accept(
            resolution, {name: alike for name, alike in found.items() if alike and alike.relation is Relation.NEAR}
        )

    def of_name(self, wanted: Name, parse: Parse) -> Resolution:
        """Resolve a name that came from the index, and so is already in its base form."""
        known = self._known_names.under(wanted.lookup_keys)
        resolution = Resolution(str(wanted), wanted, documents=known, parse=parse, relation=Relation.SPELT)
        alike = {name: compare(wanted, name, Policy.FORMS, self._language) for name in known}
        self._accept(resolution, {name: found for name, found in alike.items() if found and found is not BARE})
        return resolution


def _adopt_indexed_spelling(resolution: Resolution) -> None:
    """The index knows the diacritics, roles and gender that a query may leave open."""
    words = resolution.name.words
    same = [name for name, alike in resolution.accepted.items() if alike is SAME and name.words == words]
    if same:
        resolution.name = max(same, key=resolution.documents.__getitem__)
    elif len(words) == 1 and (bearers := [name for name in resolution.accepted if set(name.surname_words) == words]):
        resolution.name = Name("", max(bearers, key=resolution.documents.__getitem__).surname)
