"""A person's name in its base form, as an index spells it and looks it up."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from msgspec import Struct

from odmiana.names.alphabet import skeleton
from odmiana.names.shape import Shape
from odmiana.text import fold, folded_words

COMPLETION = "^"

_WORD = re.compile(r"[^\s.-]+")


class Name(Struct, frozen=True, dict=True):
    given: str
    surname: str
    """Particles are in lower case, and nothing else is."""
    suffix: str = ""
    gender: str = ""
    """Empty where the text does not tell."""
    is_eponym: bool = False
    is_doubtful: bool = False
    """One of several readings of a full name, none of which its document rules out."""
    is_literal: bool = False
    """Capitalised words in a language that has no pack, which may be anything."""
    is_taxon: bool = False
    """Then `given` is the genus, and `surname` has the epithets."""

    @classmethod
    def of(
        cls,
        pieces: Sequence[str],
        gaps: Sequence[str],
        shapes: Sequence[Shape],
        surnames: Sequence[bool],
        gender: str,
    ) -> "Name":
        parts = ["", "", ""]
        for piece, gap, shape, is_surname in zip(pieces, gaps, shapes, surnames, strict=False):
            part = 2 if shape == "suffix" else is_surname
            piece = piece.lower() if shape == "particle" else piece[0].upper() + piece[1:]
            parts[part] += ("-" if gap == "-" else " ") * bool(parts[part]) + piece + "." * (shape == "initial")
        return cls(parts[0], parts[1], parts[2], gender)

    @cached_property
    def spelling(self) -> str:
        """Such as `Kowalski|Jan||m`."""
        marks = "|eponym" * self.is_eponym + "|doubtful" * self.is_doubtful + "|literal" * self.is_literal
        return f"{self.surname}|{self.given}|{self.suffix}|{self.gender}{marks}{'|taxon' * self.is_taxon}"

    @property
    def is_person(self) -> bool:
        return not (self.is_eponym or self.is_literal)

    def __str__(self) -> str:
        return " ".join(filter(None, (self.given, self.surname, self.suffix)))

    @cached_property
    def given_words(self) -> tuple[str, ...]:
        """Folded. An initial is one letter."""
        return _folded(self.given)

    @cached_property
    def surname_words(self) -> tuple[str, ...]:
        """Folded, with no particles."""
        return _folded(self.surname.replace("var. ", "").title() if self.is_taxon else self.surname)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.given_words + self.surname_words)

    def unfolded(self, word: str) -> str:
        """One of `words` with its diacritics."""
        return self._unfolded.get(word, word)

    @cached_property
    def _unfolded(self) -> dict[str, str]:
        return {fold(own): own for own in reversed(_WORD.findall(str(self).lower()))}

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The skeletons of all words but the first given name, which thousands share and so has its own mark."""
        first, *rest = self.given_words or ("",)
        last = [word for word in (*rest, *self.surname_words) if len(word) > 1]
        if not last:
            return (skeleton(first),) if first else ()
        return (*dict.fromkeys(map(skeleton, last)), *([f"~{first}"] if len(first) > 1 else ()))

    @cached_property
    def qualifiers(self) -> tuple[str, ...]:
        """Keys that narrow a wide look-up to the people whose first given name sounds so."""
        return tuple(qualifier(skeleton(word)) for word in self.given_words[:1] if self.surname)

    @cached_property
    def completions(self) -> tuple[str, ...]:
        """Keys for a typed prefix: the folded name from each of its words on and round, as in `^kowalski jan`."""
        words = folded_words(str(self)).split() if self.is_person else []
        orders = [words[at:] + words[:at] for at in range(len(words))]
        if words and len(self.given_words) > 1 and self.surname:
            orders.append([words[0], folded_words(self.surname)])
        return tuple(dict.fromkeys(COMPLETION + " ".join(order) for order in orders))


def qualifier(given_skeleton: str) -> str:
    return f"={given_skeleton}"


@lru_cache(maxsize=1 << 14)
def name_of(spelling: str) -> Name:
    surname, given, suffix, gender, *marks = spelling.split("|")
    return Name(
        given, surname, suffix, gender, "eponym" in marks, "doubtful" in marks, "literal" in marks, "taxon" in marks
    )


@lru_cache(maxsize=1 << 14)
def _folded(words: str) -> tuple[str, ...]:
    return tuple(
        [
            fold(match[0][0] if words[match.end() : match.end() + 1] == "." else match[0])
            for match in _WORD.finditer(words)
            if not match[0].islower()
        ]
    )
