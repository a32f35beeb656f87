"""A name as it stands in a text, and how to write it again with other endings."""

from collections.abc import Sequence
from os.path import commonprefix

from msgspec import Struct

from odmiana.names import shape
from odmiana.packs.schema import Conventions
from odmiana.text import tidy

LONGEST_MIDDLE = 5
"""In letters, for the middle syllable of a Korean or Chinese name."""


class Written(Struct, frozen=True, gc=False):
    """A name cut into pieces, which keeps the spacing and the capitals that it was written with."""

    pieces: tuple[str, ...]
    gaps: tuple[str, ...]
    """The text before, between and after the pieces."""
    shapes: tuple[shape.Shape, ...]
    words: tuple[str, ...]
    """The pieces in lower case."""
    conventions: Conventions

    @classmethod
    def of(cls, name: str, conventions: Conventions) -> "Written":
        pieces, gaps = shape.cut(" ".join(conventions.as_read(tidy(name)).split()))
        return cls(pieces, gaps, shape.shapes(pieces, gaps, conventions), tuple(map(str.lower, pieces)), conventions)

    @property
    def hyphens(self) -> tuple[bool, ...]:
        """Whether each piece follows a hyphen."""
        return tuple(map("-".__eq__, self.gaps))

    @property
    def titles(self) -> Sequence[int]:
        """The shortened titles and degrees. One may be spelt like a name, so it needs a full stop or an outer place."""
        words, gaps, titles = self.words, self.gaps, self.conventions.titles
        if len(words) < 2 or titles.isdisjoint(words):
            return ()
        return [
            at
            for at, word in enumerate(words)
            if word in titles and (gaps[at + 1].startswith(".") or "," in gaps[at] or (at == 0 and gaps[1] == " "))
        ]

    @property
    def undeclined(self) -> Sequence[int]:
        """The words that keep their form in every case: *Pak Czol* Minem, Эльдаром *Тофик* оглы."""
        words, conventions = self.words, self.conventions
        if conventions.declines == "last word":
            return range(len(words) - 1)
        if (titles := self.titles) or len(words) < 3:
            return titles
        if (
            words[0] in conventions.leading_surnames
            and self.shapes == ("word",) * 3
            and len(words[1]) <= LONGEST_MIDDLE
        ):
            return 0, 1
        return [at for at in range(1, len(words) - 1) if words[at + 1] in conventions.patronymic_markers]

    def respelt(self, words: Sequence[str]) -> list[str]:
        """Other forms of the pieces, with the capitals that the name has or should have."""
        return [self.respelt_piece(at, word) for at, word in enumerate(words)]

    def respelt_piece(self, at: int, word: str) -> str:
        piece, kind = self.pieces[at], self.shapes[at]
        if kind == "suffix" and word != self.words[at]:  # juniora
            return piece[: len(word)]
        if kind == "particle" or self.words[at] in self.conventions.patronymic_markers:
            return piece
        if word in self.conventions.titles and at in self.titles:
            return piece
        if kind != "word" and not (piece.islower() and self.pieces[0].islower()):
            return piece
        if kind != "word":
            return piece.upper() if shape.ROMAN_NUMERAL.fullmatch(piece.upper()) else piece.capitalize()
        is_tail = self.gaps[at] == "-" and not self.pieces[0].islower()  # Ban Ki-moon
        if piece.isupper() or (piece.islower() and not is_tail):
            return word[:3].upper() + word[3:] if word[1:2] == "'" else word.capitalize()
        if word == self.words[at]:
            return piece
        if piece[1:].islower():
            return piece[0] + word[1:]
        stem = max(1, len(commonprefix([word, self.words[at]])))  # McDonald keeps its second capital
        return piece[:stem] + word[stem:]

    def joined(self, pieces: Sequence[str]) -> str:
        return "".join(map(str.__add__, self.gaps, pieces)) + self.gaps[-1]
