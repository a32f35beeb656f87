"""From a person in a query to the indexed spellings that may stand for them."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from odmiana.analyzers.language import Language
from odmiana.analyzers.likeness import BARE, SAME, Likeness, likeness
from odmiana.analyzers.names import Name
from odmiana.analyzers.readings import Parse
from odmiana.plugin.misspelling import NEAR, near_keys, near_likeness
from odmiana.plugin.register import Register

MOST_READINGS = 12
AS_TYPED = 10
"""People search in the nominative far more than they write in it."""
PLAUSIBLE, POSSIBLE = 0.02, 1e-4
"""Of the best reading's odds. A merely possible reading counts only if no plausible one is in the index."""
EPONYM = 0.5


@dataclass
class Resolution:
    typed: str
    parse: Parse
    name: Name
    accepted: dict[Name, Likeness] = field(default_factory=dict)
    documents: dict[Name, int] = field(default_factory=dict)
    """For every name that was looked at."""
    only_in: dict[Name, list[str]] = field(default_factory=dict)
    corrected: bool = False
    is_eponym_too: bool = False

    @property
    def support(self) -> int:
        return sum(self.documents[name] for name in self.accepted)


class Resolver:
    def __init__(self, language: Language, register: Register, *, eponyms: bool) -> None:
        self._language, self._register, self._eponyms = language, register, eponyms
        self._diminutives = language.pack.grammar.diminutives

    def readings(self, typed: str) -> list[tuple[float, Parse]]:
        """With their odds against the best one."""
        parses = self._language.reader.parse_typed(typed)
        odds = [parse.odds * (AS_TYPED if parse.bases == parse.written.words else 1) for parse in parses]
        best = max(odds, default=0)
        ranked = sorted(zip(odds, parses, strict=True), key=lambda pair: -pair[0])
        return [(value / best, parse) for value, parse in ranked[:MOST_READINGS] if value >= best * POSSIBLE]

    def resolve(self, typed: str) -> Resolution:
        """The names that have the typed words, in any form. A surname alone is left to `settle_short_names`."""
        readings = self.readings(typed)
        known = self._register.under(key for _, parse in readings for key in _lookup_keys(parse.name))
        best = readings[0][1]
        resolution = Resolution(typed, best, best.name, documents=known)
        strongest = 0.0
        for odds, parse in readings:
            if odds < PLAUSIBLE and (resolution.accepted or (parse.gender != best.gender and best.is_listed)):
                continue
            wanted = replace(parse.name, gender="") if parse.is_plural else parse.name
            found = {
                name: alike
                for name in known
                if (alike := likeness(wanted, name, self._diminutives)) and alike is not BARE
            }
            if self._accept(resolution, found) and (weight := odds * sum(map(known.__getitem__, found))) > strongest:
                strongest, resolution.parse, resolution.name = weight, parse, wanted
        if resolution.accepted and len(resolution.name.words) > 1:
            self._add_other_spellings(resolution)
        _adopt_indexed_spelling(resolution)
        return resolution

    def _accept(self, resolution: Resolution, found: dict[Name, Likeness]) -> bool:
        any_accepted = False
        for name, alike in found.items():
            resolution.is_eponym_too |= name.is_eponym
            if self._eponyms or not name.is_eponym:
                alike = Likeness(EPONYM, "named after the person") if name.is_eponym else alike
                resolution.accepted[name] = max(alike, resolution.accepted.get(name, alike))
                any_accepted = True
        return any_accepted

    def _add_other_spellings(self, resolution: Resolution) -> None:
        wanted = resolution.name
        others = [
            name for name in resolution.documents if name not in resolution.accepted and name.words & wanted.words
        ]
        self._accept(
            resolution,
            {name: NEAR for name in others if near_likeness(wanted, name, self._language, as_typo=False)},
        )

    def correct(self, resolution: Resolution, *, widely: bool) -> Resolution:
        """The commonest near spelling, if there is one. `widely` looks under other keys too, at some cost."""
        readings = self.readings(resolution.typed)
        as_typed = [parse.name for _, parse in readings if parse.bases == parse.written.words]
        names = list(dict.fromkeys([parse.name for odds, parse in readings[:3] if odds >= PLAUSIBLE] + as_typed[:1]))
        known = dict(resolution.documents)
        if widely:
            known |= self._register.under(
                key for name in names[:2] for word in name.surname_words for key in near_keys(word)
            )
        near = [
            other
            for other in known
            if not other.is_eponym and any(near_likeness(name, other, self._language, as_typo=True) for name in names)
        ]
        if not near:
            return resolution
        commonest = max(near, key=known.__getitem__)
        whole_name = len(resolution.name.words) > 1
        corrected = self.resolve(str(commonest) if whole_name else commonest.surname or commonest.given)
        corrected.typed, corrected.corrected = resolution.typed, True
        return corrected


def _lookup_keys(name: Name) -> list[str]:
    return [key for key in name.keys if not key.startswith("~")]


def _adopt_indexed_spelling(resolution: Resolution) -> None:
    """The index knows the diacritics, roles and gender that a query may leave open."""
    words = resolution.name.words
    same = [name for name, alike in resolution.accepted.items() if alike is SAME and name.words == words]
    if same:
        resolution.name = max(same, key=resolution.documents.__getitem__)
    elif len(words) == 1 and (bearers := [name for name in resolution.accepted if set(name.surname_words) == words]):
        resolution.name = Name("", max(bearers, key=resolution.documents.__getitem__).surname)
