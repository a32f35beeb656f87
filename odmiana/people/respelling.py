"""From a name that the index lacks as typed to the one meant, with a typo put right."""

from collections import Counter
from collections.abc import Iterator

from odmiana.analyzers.language import Language
from odmiana.names.alphabet import skeleton, sound
from odmiana.names.compare import Policy, compare
from odmiana.names.misspelling import LONG, OWN_SURNAME, is_close, near_keys, slips
from odmiana.names.name import Name, given_key
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames
from odmiana.people.resolve import PLAUSIBLE, Resolver
from odmiana.text import fold, folded_words

FAR_COMMONER = 10
"""A spelling that some bear gets a commoner one added only if that has so many times the documents."""
READINGS_COMPARED, READINGS_LOOKED_UP = 3, 2
"""How many readings of a mistyped name are compared with the index's names, and how many supply keys."""


class Respeller:
    """Corrects what a `Resolver` found, by trying other spellings of the typed name."""

    def __init__(self, language: Language, known_names: KnownNames, resolver: Resolver) -> None:
        self._language, self._known_names, self._resolver = language, known_names, resolver

    def correct(self, resolution: Resolution, *, widely: bool) -> Resolution:
        """Resolve the commonest near spelling instead, if any. `widely` looks under more keys, at some cost."""
        if not self._language.writes(resolution.typed):
            return resolution
        readings = self._resolver.readings(resolution.typed)
        as_typed = [parse.name for _, parse in readings if parse.bases == parse.written.words] or [
            Name.of_words(resolution.parse.written.words)
        ]
        names = list(
            dict.fromkeys(
                [parse.name for odds, parse in readings[:READINGS_COMPARED] if odds >= PLAUSIBLE] + as_typed[:1]
            )
        )
        known: dict[Name, int] = {}
        near: list[Name] = []
        for found in self._near_names(resolution, names[:READINGS_LOOKED_UP], widely):
            known |= found
            near += [other for other in found if not other.is_eponym and self._is_mistyped(names, other)]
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
        corrected = self._resolver.resolve(
            " ".join(own)
            if whole_name and len(own) > 1
            else str(commonest)
            if whole_name
            else commonest.surname or commonest.given
        )
        return corrected.correcting(resolution.typed)

    def prefer_common(self, resolution: Resolution) -> Resolution:
        """A surname that few are called, such as Kaczynsky, stands for a far commoner one that sounds the same."""
        typed = resolution.typed.lower()
        if " " in typed or self._language.declension.commonness(typed, given=False) >= OWN_SURNAME:
            return resolution
        documents: Counter[str] = Counter()
        for name, count in resolution.documents.items():
            if name.is_person and name not in resolution.accepted and sound(name.surname) == sound(typed):
                documents[name.surname] += count
        for surname, count in documents.most_common(1):
            is_borne = any(fold(typed) in name.words for name in resolution.accepted)
            if count > resolution.support * (FAR_COMMONER if is_borne else 1):
                if not (is_borne or resolution.parse.is_listed):
                    return self._resolver.resolve(surname).correcting(resolution.typed)
                resolution.add_spelling(self._resolver.resolve(surname))
        return resolution

    def correct_surname(self, resolution: Resolution) -> Resolution | None:
        """The name with only its surname put right, for a given name that the index spells in another way."""
        given, _, surname = resolution.typed.rpartition(" ")
        if not given or (alone := self._resolver.resolve(surname)).is_found:
            return None
        alone = self.correct(alone, widely=True)
        return self._resolver.resolve(f"{given} {alone.put_right}") if alone.corrected else None

    def _is_mistyped(self, readings: list[Name], other: Name) -> bool:
        return any(compare(name, other, Policy.TYPO, self._language) for name in readings)

    def _near_names(self, resolution: Resolution, names: list[Name], widely: bool) -> Iterator[dict[Name, int]]:
        """Where the right spelling may be. The second place costs more, and is seldom needed."""
        words, known_names = resolution.parse.written.words, self._known_names
        keys = (key for name in names for word in name.surname_words for key in near_keys(word))
        if len(resolution.name.words) == 1:
            yield resolution.documents | (known_names.under(keys) if widely else {})
            return
        if widely or not resolution.parse.is_listed:
            given = {word for name in names for word in name.given_words} | {fold(words[0])}
            given.update([other for word in given for other in self._language.pack.grammar.diminutives.get(word, ())])
            yield resolution.documents | known_names.with_given(keys, map(skeleton, given))
        else:
            yield resolution.documents
        if not resolution.parse.is_listed and max(map(len, words[1:]), default=0) >= LONG:
            yield known_names.under([given_key(fold(words[0]))])

    def correct_by_text(self, resolution: Resolution) -> Resolution:
        """A full name that extraction missed may still be in the text, but for two swapped letters or an extra one."""
        given, _, surname = resolution.typed.rpartition(" ")
        if not given or self._language.declension.commonness(surname.lower(), given=False) >= OWN_SURNAME:
            return resolution
        spellings = {folded_words(name := f"{given} {other}"): name for other in slips(surname)}
        has = self._known_names.documents_with
        if not spellings or not has(spellings) or has([folded_words(resolution.typed)]):
            return resolution
        corrected = self._resolver.resolve(spellings[max(spellings, key=lambda phrase: has([phrase]))])
        return corrected.correcting(resolution.typed)
