"""From a person in a query to the indexed spellings that may stand for them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from odmiana.analyzers.language import AS_GIVEN, Language
from odmiana.analyzers.likeness import BARE, INITIAL, SAME, Likeness, likeness
from odmiana.analyzers.names import Name
from odmiana.analyzers.readings import Parse
from odmiana.analyzers.sounds import skeleton, skeletons_elsewhere
from odmiana.plugin import transcription
from odmiana.plugin.aliases import Aliases
from odmiana.plugin.context import Verdict
from odmiana.plugin.misspelling import LONG, OWN_SURNAME, is_close, is_slip, near_keys, near_likeness, slips
from odmiana.plugin.register import Register
from odmiana.text import fold, folded_words, is_cyrillic

MOST_READINGS = 12
PLAUSIBLE, POSSIBLE = 0.02, 1e-4
"""Of the best reading's odds. A merely possible reading counts only if no plausible one is in the index."""
NEARLY_AS_CLOSE = 0.5
"""In nats a letter. In one script, only the spellings this near to the closest one count."""
ALIAS, EPONYM = 0.9, 0.5


@dataclass
class Found:
    """A name in a query, and the indexed names that stand for it."""

    typed: str
    name: Name
    accepted: dict[Name, Likeness] = field(default_factory=dict)
    documents: dict[Name, int] = field(default_factory=dict)
    """For every name that was looked at."""
    only_in: dict[Name, dict[str, Verdict]] = field(default_factory=dict)
    """The accepted names that count in some documents only, with each one's id and evidence."""
    corrected: bool = False
    is_known: bool = False
    """The index has the name, though perhaps only where it does not mean the person."""
    as_words: tuple[str, ...] = ()
    """The phrases to search for in its place, if the index has no such name."""

    def restrict(self, register: Register) -> None:
        """Keep to the names and documents that the register's filters leave, and show no sign of the others."""
        visible = register.under(key for name in self.accepted for key in _lookup_keys(name))
        self.is_known |= bool(self.accepted)
        self.accepted = {name: alike for name, alike in self.accepted.items() if name in visible}
        self.documents = visible
        self.only_in = {name: verdicts for name, verdicts in self.only_in.items() if name in self.accepted}
        for name in list(self.only_in):
            inside = {hit.id for hit in register.documents_naming(name)}
            self.only_in[name] = {found: verdict for found, verdict in self.only_in[name].items() if found in inside}
            if not self.only_in[name]:
                del self.accepted[name], self.only_in[name]
        if not self.accepted:
            self.name, self.corrected = Name("", self.typed), False


@dataclass(kw_only=True)
class Resolution(Found):
    """Of a person."""

    parse: Parse
    aliases: list["Resolution"] = field(default_factory=list)
    relation: str = "alias"
    """How this resolution, as one of another's `aliases`, is related to it."""

    @property
    def support(self) -> int:
        return sum(self.documents[name] for name in self.accepted) + sum(alias.support for alias in self.aliases)

    @property
    def is_found(self) -> bool:
        """An initial is too little to go on, unless the query has no more."""
        has_initial = any(len(word) == 1 for word in self.name.words)
        is_named = any(has_initial or alike is not INITIAL for alike in self.accepted.values())
        return is_named or self.is_known or any(alias.is_found for alias in self.aliases)

    def merge_aliases(self) -> None:
        for alias in self.aliases:
            for name, alike in alias.accepted.items():
                if name not in self.accepted:
                    self.accepted[name] = Likeness(min(alike.score, ALIAS), f"{alias.relation} {alias.typed}")
                    self.documents[name] = alias.documents[name]
                    if name in alias.only_in:
                        self.only_in[name] = alias.only_in[name]
        self.aliases = []


class Resolver:
    def __init__(self, language: Language, register: Register, aliases: Aliases, *, eponyms: bool) -> None:
        self._aliases = aliases
        self._language, self._register, self._eponyms = language, register, eponyms
        self._diminutives = language.pack.grammar.diminutives

    def readings(self, typed: str) -> list[tuple[float, Parse]]:
        """With their odds against the best one."""
        parses = self._language.reader.parse_typed(typed)
        odds = [parse.odds * (AS_GIVEN if parse.bases == parse.written.words else 1) for parse in parses]
        best = max(odds, default=0)
        ranked = sorted(zip(odds, parses, strict=True), key=lambda pair: -pair[0])
        return [(value / best, parse) for value, parse in ranked[:MOST_READINGS] if value >= best * POSSIBLE]

    def keys(self, typed: str) -> list[str]:
        """Those under which `resolve` looks."""
        return [key for _, parse in self.readings(typed) for key in _lookup_keys(parse.name)]

    def resolve(self, typed: str) -> Resolution:
        """The names that have the typed words, in any form. A surname alone is left to `Contests`."""
        resolution = self._resolve(typed)
        names = [resolution.name, *(parse.name for odds, parse in self.readings(typed) if odds >= PLAUSIBLE)]
        others = dict.fromkeys(other for name in names for other in self._aliases.of(name))
        resolution.aliases = list(map(self._resolve, others))
        return resolution

    def _resolve(self, typed: str) -> Resolution:
        readings = self.readings(typed)
        known = self._register.under(self.keys(typed))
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
                and (alike := likeness(wanted, name, self._diminutives))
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
        if len(words) > 1:
            resolution.documents |= self._register.under(map(skeleton, words))
            same = {name: SAME for name in resolution.documents if name.words | {*fold(name.suffix).split()} == words}
            if self._accept(resolution, same):
                resolution.name = max(same, key=resolution.documents.__getitem__)

    def _accept(self, resolution: Resolution, found: dict[Name, Likeness]) -> bool:
        any_accepted = False
        for name, alike in found.items():
            resolution.is_known |= name.is_eponym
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
            {name: near for name in others if (near := near_likeness(wanted, name, self._language, as_typo=False))},
        )

    def transcribe(self, resolution: Resolution) -> Resolution:
        """Add the name as other languages and scripts write it."""
        written = resolution.parse.written
        forms = dict.fromkeys([written.words, resolution.parse.bases])
        spellings = [
            [word for word, shape in zip(form, written.shapes, strict=True) if shape == "word"] for form in forms
        ]
        if not 0 < len(spellings[0]) <= transcription.MOST_WORDS:
            return resolution
        if len(spellings[0]) == 3:  # a middle name is often left out
            spellings.append(spellings[0][::2])
        distances: dict[bool, dict[Name, float]] = {False: {}, True: {}}
        for known in self._names_elsewhere(resolution, spellings):
            for name in known:
                suffixes_agree = not (name.suffix and resolution.name.suffix) or name.suffix == resolution.name.suffix
                if name not in resolution.accepted and not name.is_eponym and suffixes_agree:
                    found = (transcription.distance(words, name, self._language) for words in spellings)
                    if (least := min((own for own in found if own is not None), default=None)) is not None:
                        distances[is_cyrillic(str(name))][name] = least
            if any(distances.values()):
                break
        taken = {name.words for name in resolution.accepted}
        scripts = {is_cyrillic(str(name)) for name in resolution.accepted}
        for script, group in distances.items():
            # Where the name is found as typed, its neighbours in that script are other people: Kubiak, Kubík.
            most = math.inf if script not in scripts else transcription.SURELY_ONE_NAME * (len(spellings[0]) > 1)
            for name in sorted(group, key=lambda name: (group[name], -known[name])):
                wanted = name if len(spellings[0]) > 1 else Name("", name.surname, gender=name.gender)
                if group[name] <= min(most, min(group.values()) + NEARLY_AS_CLOSE) and wanted.words not in taken:
                    taken.add(wanted.words)
                    resolution.aliases.append(self._of_name(wanted, resolution.parse))
        return resolution

    def _names_elsewhere(self, resolution: Resolution, spellings: list[list[str]]) -> Iterator[dict[Name, int]]:
        """Where the other spellings may be. The second place costs more, and is seldom needed."""
        register = self._register
        if resolution.is_found and resolution.name.surname_words:  # the common case must stay cheap
            yield register.under(skeletons_elsewhere(resolution.name.unfolded(resolution.name.surname_words[-1])))
            return
        keys = [key for words in spellings for key in transcription.keys_elsewhere(words)]
        if len(spellings[0]) > 1:
            given = (key for words in spellings for word in words for key in skeletons_elsewhere(word))
            yield resolution.documents | register.with_given(keys, given)
            keys = [key for words in spellings for key in skeletons_elsewhere(words[-1])]
        yield register.under(keys)

    def _of_name(self, wanted: Name, parse: Parse) -> Resolution:
        known = self._register.under(_lookup_keys(wanted))
        resolution = Resolution(str(wanted), wanted, documents=known, parse=parse, relation="spelt")
        alike = {name: likeness(wanted, name, self._diminutives) for name in known}
        self._accept(resolution, {name: found for name, found in alike.items() if found and found is not BARE})
        return resolution

    def correct(self, resolution: Resolution, *, widely: bool) -> Resolution:
        """The commonest near spelling, if there is one. `widely` looks under other keys too, at some cost."""
        if is_cyrillic(resolution.typed) != self._language.is_cyrillic:
            return resolution
        readings = self.readings(resolution.typed)
        *given, surname = map(str.capitalize, resolution.parse.written.words)
        as_typed = [parse.name for _, parse in readings if parse.bases == parse.written.words] or [
            Name(" ".join(given), surname)
        ]
        names = list(dict.fromkeys([parse.name for odds, parse in readings[:3] if odds >= PLAUSIBLE] + as_typed[:1]))
        known: dict[Name, int] = {}
        near: list[Name] = []
        for found in self._near_names(resolution, names[:2], widely):
            known |= found
            near += [other for other in found if not other.is_eponym and is_slip(names, other, self._language)]
            if near:
                break
        if not near:
            return resolution
        commonest = max(near, key=known.__getitem__)
        whole_name = len(resolution.name.words) > 1
        typed = {word for name in names for word in name.words}
        # The indexed name may have more words than were typed, and some of them wrongly.
        own = [
            word
            for word in str(commonest).split()
            if not word.isalpha()
            or word.islower()
            or any(is_close(fold(word), other) or fold(word) == other for other in typed)
        ]
        corrected = self.resolve(
            " ".join(own)
            if whole_name and len(own) > 1
            else str(commonest)
            if whole_name
            else commonest.surname or commonest.given
        )
        corrected.typed, corrected.corrected = resolution.typed, True
        return corrected

    def _near_names(self, resolution: Resolution, names: list[Name], widely: bool) -> Iterator[dict[Name, int]]:
        """Where the right spelling may be. The second place costs more, and is seldom needed."""
        words, register = resolution.parse.written.words, self._register
        keys = (key for name in names for word in name.surname_words for key in near_keys(word))
        if len(resolution.name.words) == 1:
            yield resolution.documents | (register.under(keys) if widely else {})
            return
        if widely or not resolution.parse.is_listed:
            given = {word for name in names for word in name.given_words} | {fold(words[0])}
            given.update([other for word in given for other in self._diminutives.get(word, ())])
            yield resolution.documents | register.with_given(keys, map(skeleton, given))
        else:
            yield resolution.documents
        if not resolution.parse.is_listed and max(map(len, words[1:]), default=0) >= LONG:
            yield register.under([f"~{fold(words[0])}"])

    def correct_by_text(self, resolution: Resolution) -> Resolution:
        """A full name that extraction missed may still be in the text, but for two swapped letters or an extra one."""
        given, _, surname = resolution.typed.rpartition(" ")
        if not given or self._language.declension.commonness(surname.lower(), given=False) >= OWN_SURNAME:
            return resolution
        spellings = {folded_words(name := f"{given} {other}"): name for other in slips(surname)}
        has = self._register.documents_with
        if not spellings or not has(spellings) or has([folded_words(resolution.typed)]):
            return resolution
        corrected = self.resolve(spellings[max(spellings, key=lambda phrase: has([phrase]))])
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
