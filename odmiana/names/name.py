"""A person's name in its base form, as an index spells it and looks it up."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NewType

from msgspec import Struct

from odmiana.names.alphabet import skeleton
from odmiana.names.shape import Shape
from odmiana.packs.conventions import Conventions
from odmiana.text import fold, folded_words

Key = NewType("Key", str)
"""A term under which an index files a name. Indexes store keys, so a change to one is a change of format."""

_WORD = re.compile(r"[^\s.-]+")


class Name(Struct, frozen=True, dict=True):
    """A name in its base form, split into its parts.

    >>> name = Name("Ursula", "von der Leyen", gender="f")
    >>> name.spelling, name.keys
    ('von der Leyen|Ursula||f', ('ln', '~ursula'))
    >>> name_of(name.spelling) == name
    True
    """

    given: str
    surname: str
    """Particles are in lower case, and nothing else is."""
    suffix: str = ""
    gender: str = ""
    """Empty where the text does not tell."""
    is_eponym: bool = False
    """True where the name is that of a street, a school or a prize, and does not mean the person."""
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
        conventions: Conventions,
    ) -> "Name":
        """Put a name together from its words, the gaps before them, their shapes and which of them are surnames."""
        parts = ["", "", ""]
        for piece, gap, shape, is_surname in zip(pieces, gaps, shapes, surnames, strict=False):
            is_marker = shape == "suffix" and piece.lower() in conventions.patronymic_markers
            part = 2 if shape == "suffix" and not is_marker else is_surname
            gap = " " if is_marker else gap
            if conventions.alphabet:
                piece = conventions.to_latin.without_accents(piece) or piece
            piece = piece.lower() if shape == "particle" or is_marker else piece[0].upper() + piece[1:]
            parts[part] += ("-" if gap == "-" else " ") * bool(parts[part]) + piece + "." * (shape == "initial")
        return cls(parts[0], parts[1], parts[2], gender if conventions.genders else "")

    @classmethod
    def of_words(cls, words: Sequence[str], suffix: str = "") -> "Name":
        """A name from words whose roles are unknown. The last one is taken for the surname."""
        *given, surname = map(str.capitalize, words)
        return cls(" ".join(given), surname, suffix)

    @cached_property
    def spelling(self) -> str:
        """The name as an index stores it, such as `Kowalski|Jan||m`. `name_of` reads it back."""
        marks = "|eponym" * self.is_eponym + "|doubtful" * self.is_doubtful + "|literal" * self.is_literal
        return f"{self.surname}|{self.given}|{self.suffix}|{self.gender}{marks}{'|taxon' * self.is_taxon}"

    @property
    def is_full(self) -> bool:
        """Whether it has a surname, and a given name that is more than an initial."""
        return bool(self.surname) and any(len(word) > 1 for word in self.given_words)

    @property
    def is_person(self) -> bool:
        """False for what is only named after somebody, or was never read as a name."""
        return not (self.is_eponym or self.is_literal)

    def __str__(self) -> str:
        return " ".join(filter(None, (self.given, self.surname, self.suffix)))

    @cached_property
    def given_words(self) -> tuple[str, ...]:
        """The given names, folded. An initial is one letter."""
        return _folded(self.given)

    @cached_property
    def surname_words(self) -> tuple[str, ...]:
        """The words of the surname, folded and without particles."""
        return _folded(self.surname.replace("var. ", "").title() if self.is_taxon else self.surname)

    @cached_property
    def words(self) -> frozenset[str]:
        """All the folded words, whatever their roles and order."""
        return frozenset(self.given_words + self.surname_words)

    @cached_property
    def unfolded_words(self) -> tuple[str, ...]:
        """The given names and then the surname's words, in lower case and with their diacritics."""
        return tuple(map(self.unfolded, self.given_words + self.surname_words))

    def unfolded(self, word: str) -> str:
        """One of `words` with its diacritics."""
        return self._unfolded.get(word, word)

    @cached_property
    def _unfolded(self) -> dict[str, str]:
        return {fold(own): own for own in reversed(_WORD.findall(str(self).lower()))}

    @cached_property
    def lookup_keys(self) -> tuple[Key, ...]:
        """The keys under which to look for this person. The first given name is left out, as thousands share it."""
        first, *rest = self.given_words or ("",)
        words = [word for word in (*rest, *self.surname_words) if len(word) > 1] or filter(None, [first])
        return tuple(dict.fromkeys(Key(skeleton(word)) for word in words))

    @cached_property
    def keys(self) -> tuple[Key, ...]:
        """The keys under which an index files the name: `lookup_keys`, and one for the first given name."""
        first, *rest = self.given_words or ("",)
        has_own_key = len(first) > 1 and any(len(word) > 1 for word in (*rest, *self.surname_words))
        return (*self.lookup_keys, given_key(first)) if has_own_key else self.lookup_keys

    @cached_property
    def qualifiers(self) -> tuple[Key, ...]:
        """Keys that narrow a wide look-up to the people whose first given name sounds like this one."""
        return tuple(qualifier(skeleton(word)) for word in self.given_words[:1] if self.surname)

    @cached_property
    def completions(self) -> tuple[Key, ...]:
        """Keys that a typed prefix is matched against. Each word of the name begins one, as in `^kowalski jan`."""
        words = folded_words(str(self)).split() if self.is_person else []
        orders = [words[at:] + words[:at] for at in range(len(words))]
        if words and len(self.given_words) > 1 and self.surname:
            orders.append([words[0], folded_words(self.surname)])
        return tuple(dict.fromkeys(completion_key(" ".join(order)) for order in orders))


def given_key(folded_word: str) -> Key:
    """The key of everyone who has this first given name."""
    return Key(f"~{folded_word}")


def qualifier(given_skeleton: str) -> Key:
    """The key of everyone whose first given name has this skeleton."""
    return Key(f"={given_skeleton}")


def completion_key(folded_prefix: str) -> Key:
    """The beginning of the keys of every name that completes this prefix."""
    return Key(f"^{folded_prefix}")


@lru_cache(maxsize=1 << 14)
def name_of(spelling: str) -> Name:
    """Read a name back from its `Name.spelling`."""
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
