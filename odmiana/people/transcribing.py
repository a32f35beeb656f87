"""From a typed name to the spellings that other languages and scripts give it in an index."""

import math
import re
from collections.abc import Iterator

from odmiana.analyzers.language import Language
from odmiana.names.across import MOST_WORDS, SURELY_ONE_NAME, keys_elsewhere, skeletons_abroad
from odmiana.names.alphabet import skeletons_elsewhere
from odmiana.names.compare import Policy, compare
from odmiana.names.name import Name
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames
from odmiana.people.resolve import Resolver
from odmiana.text import fold, is_cyrillic

NEARLY_AS_CLOSE = 0.5
"""In one script, only the spellings within this many nats a letter of the closest one count."""
MOST_TEXTS_READ = 10

_TWO_WORDS = re.compile(r"\b(?=([^\W\d_]{2,}) ([^\W\d_]{2,}))")


class Transcriber:
    """Widens what a `Resolver` found by the name's foreign spellings."""

    def __init__(self, language: Language, known_names: KnownNames, resolver: Resolver) -> None:
        self._language, self._known_names, self._resolver = language, known_names, resolver

    def transcribe(self, resolution: Resolution) -> Resolution:
        """Add the name as other languages and scripts write it."""
        written = resolution.parse.written
        forms = dict.fromkeys([written.words, resolution.parse.bases])
        spellings = [
            [word for word, shape in zip(form, written.shapes, strict=True) if shape == "word"] for form in forms
        ]
        if not 0 < len(spellings[0]) <= MOST_WORDS:
            return resolution
        if len(spellings[0]) == 3:  # A middle name is often left out.
            spellings.append(spellings[0][::2])
        typed = [Name.of_words(words, resolution.name.suffix) for words in spellings]
        distances: dict[bool, dict[Name, float]] = {False: {}, True: {}}
        for known in self._names_elsewhere(resolution, spellings):
            for name in known:
                if name not in resolution.accepted and not name.is_eponym:
                    found = (compare(own, name, Policy.TRANSCRIPTION, self._language) for own in typed)
                    if (least := min((alike.distance for alike in found if alike), default=None)) is not None:
                        distances[is_cyrillic(str(name))][name] = least
            if any(distances.values()):
                break
        taken = {name.words for name in resolution.accepted}
        scripts = {is_cyrillic(str(name)) for name in resolution.accepted}
        nearest: list[Name] = []
        for script, group in distances.items():
            # Where the name is found as typed, its neighbours in that script are other people: Kubiak, Kubík.
            most = math.inf if script not in scripts else SURELY_ONE_NAME * (len(spellings[0]) > 1)
            for name in sorted(group, key=lambda name: (group[name], -known[name])):
                wanted = name if len(spellings[0]) > 1 else Name("", name.surname, gender=name.gender)
                if group[name] <= min(most, min(group.values()) + NEARLY_AS_CLOSE) and wanted.words not in taken:
                    taken.add(wanted.words)
                    nearest.append(wanted)
        self._known_names.under(key for name in nearest for key in name.lookup_keys)  # one request for them all
        resolution.aliases += [self._resolver.of_name(name, resolution.parse) for name in nearest]
        return resolution

    def find_in_text(self, resolution: Resolution) -> Resolution:
        """Resolve a foreign spelling of a full name of which extraction took one word only, if a text has one."""
        words = list(resolution.parse.written.words)
        if len(words) != 2 or min(map(len, words)) < 2:
            return resolution
        known = self._known_names.under(key for word in words for key in skeletons_abroad(word))
        lone = [name for name in known if len(name.words) == 1 and self._is_one_of(words, name)]
        typed, anchors = Name.of_words(words), {word for name in lone for word in name.words}
        distances = {}
        for hit in self._known_names.read(lone, MOST_TEXTS_READ) if lone else ():
            for pair in _TWO_WORDS.findall(hit.document.content if hit.document else ""):
                if all(map(str.istitle, pair)) and not anchors.isdisjoint(map(fold, pair)):
                    alike = compare(typed, Name.of_words(pair), Policy.TRANSCRIPTION, self._language)
                    if alike and set(map(fold, pair)) != typed.words:
                        distances[" ".join(pair)] = alike.distance
        if not distances:
            return resolution
        return self._resolver.resolve(min(distances, key=distances.__getitem__)).correcting(resolution.typed)

    def _is_one_of(self, words: list[str], lone: Name) -> bool:
        other = Name.of_words(lone.unfolded_words)
        return any(compare(Name.of_words([word]), other, Policy.TRANSCRIPTION, self._language) for word in words)

    def _names_elsewhere(self, resolution: Resolution, spellings: list[list[str]]) -> Iterator[dict[Name, int]]:
        """Where the other spellings may be. The second place costs more, and is seldom needed."""
        known_names = self._known_names
        if resolution.is_found and resolution.name.surname_words:  # The common case must stay cheap.
            yield known_names.under(skeletons_elsewhere(resolution.name.unfolded(resolution.name.surname_words[-1])))
            return
        keys = [key for words in spellings for key in keys_elsewhere(words)]
        if len(spellings[0]) > 1:
            given = (key for words in spellings for word in words for key in skeletons_abroad(word))
            yield resolution.documents | known_names.with_given(keys, given)
            keys = [key for words in spellings for key in skeletons_abroad(words[-1])]
        yield known_names.under(keys)
