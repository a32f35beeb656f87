"""Parting a name from what only stands beside it, where cases alone cannot tell."""

from collections.abc import Iterator

from msgspec.structs import replace

from odmiana.analyzers.finder import Proposal
from odmiana.names.lexicon import word_facts
from odmiana.names.morphology.readings import Parse, Reader
from odmiana.packs import Pack

BySurname = dict[str, list[Parse]]
"""The names of a text, by the base form of the surname in which they end."""

APART = 100
"""How much likelier two words must be as two names than as one, to be parted by their cases alone."""
_GIVEN_AND_SURNAME = (False, True)


class Separator:
    """Cuts off a picture's credit, a place or a second person, by the roles of words and the text's other names."""

    def __init__(self, pack: Pack, reader: Reader) -> None:
        self._pack, self._reader = pack, reader
        self._credits = pack.manifest.conventions.credits

    def separate(self, text: str, spans: list[Proposal]) -> Iterator[Proposal]:
        names = [text[span.start : span.end] for span in spans]
        parses = {name: self._reader.parse(name)[0] for name in set(names)}
        by_surname: BySurname = {}
        for parse in parses.values():
            if parse.surnames[-1]:
                by_surname.setdefault(parse.bases[-1], []).append(parse)
        for span, name in zip(spans, names, strict=True):
            parse = parses[name]
            may_be_two = len(parse.bases) > 2 or (len(parse.bases) == 2 and parse.bases[0] in by_surname)
            if may_be_two or self._clashes(parse) or parse.written.words[-1] in self._credits:
                yield from self._parts(text, span, parse, by_surname)
            else:
                yield span

    def _parts(self, text: str, span: Proposal, whole: Parse, names: BySurname) -> list[Proposal]:
        words = text[span.start : span.end].split(" ")
        if words[-1].lower() in self._credits and text.startswith((".", ":"), span.end):
            return [replace(span, end=span.end - len(words[-1]) - 1)] if len(words) > 1 else []
        if whole.written.shapes != ("word",) * len(words) or not 1 < len(words) < 5 or not all(map(str.isalpha, words)):
            return [span]
        cut = 1 if len(words) == 2 else 2
        left, right = " ".join(words[:cut]), " ".join(words[cut:])
        first = replace(span, end=span.start + len(left))
        second = replace(span, start=first.end + 1, context=self._pack.grammar.slot_shares)
        if cut == 1:
            return [first, second] if self._clashes(whole) or self._are_two_surnames(whole, names) else [span]
        name, other = self._reader.parse(left)[0], self._reader.parse(right)[0]
        if name.surnames != _GIVEN_AND_SURNAME or not self._is_surname(words[1]):
            return [span]
        is_complete = name.bases[1] in names
        if len(words) == 3 and word_facts(self._pack, right.lower()).is_place:
            # A man's second surname would decline with his first: Donalda Trumpa Pekin.
            clashes = whole.gender == "m" and whole.bases[1] != words[1].lower() and whole.bases[2] == right.lower()
            if clashes or (is_complete and whole.bases[2] not in names):
                return [first]
        is_other = other.surnames == _GIVEN_AND_SURNAME or (is_complete and len(words) == 3)
        return [first, second] if is_other and self._is_given(words[2]) else [span]

    def _clashes(self, whole: Parse) -> bool:
        """Whether a man's inflected surname stands before a word that should decline too: po podaniu *Wróbla* Nowak."""
        bases, words = whole.bases, whole.written.words
        if len(bases) != 2 or not whole.surnames[0] or bases[0] == words[0] or bases[1] != words[1]:
            return False
        first, second = (self._reader.parse(piece)[0] for piece in whole.written.pieces)
        return whole.gender == "m" and second.is_listed and first.odds * second.odds > APART * whole.odds

    def _are_two_surnames(self, whole: Parse, names: BySurname) -> bool:
        """Whether the text shows both words to be surnames of different people: z *Trumpem Tusk*."""
        first, second = (self._reader.parse(piece)[0] for piece in whole.written.pieces)
        if not (first.surnames[0] and second.surnames[0]):
            return False
        of_first, of_second = ([own for own in names.get(base, ()) if own is not whole] for base in whole.bases)
        clashes = (first.bases == first.written.words) != (second.bases == second.written.words)
        # Another initial rules out a second spelling of the same given name.
        is_other = clashes and any(own.name.given and own.bases[0][0] != whole.bases[0][0] for own in of_second)
        return is_other or (bool(of_second) and any(own.name.given for own in of_first))

    def _is_surname(self, word: str) -> bool:
        return self._reader.parse(word)[0].surnames[0]

    def _is_given(self, word: str) -> bool:
        parse = self._reader.parse(word)[0]
        return parse.is_listed and not parse.surnames[0]
