"""What a pack holds.

A *slot* is a case of a man's name, of a woman's name or of a family's; a *mask* is a set of slots, as bits.
A *kind* is a role and a gender. A *cost* is a probability, stored as a whole number of quarter nats.
"""

from functools import cache
from math import exp, log

from msgspec import Struct

from odmiana.model import Gender
from odmiana.packs.conventions import CASES as CASES
from odmiana.packs.conventions import Conventions as Conventions

FORMAT_VERSION = 2

MASCULINE, FEMININE, PLURAL = 0, len(CASES), 2 * len(CASES)
"""The first slot of each group."""
SLOTS = 3 * len(CASES)
EVERY_CASE = (1 << len(CASES)) - 1
EVERY_SLOT = (1 << SLOTS) - 1
FURTHER_SLOT = "loc"
"""A language's further cases share this case's slot, so words agree in any two of them."""

GIVEN_M, GIVEN_F, SURNAME_M, SURNAME_F = KINDS = range(4)
GENDERS: tuple[Gender, ...] = ("m", "f", "m", "f")
"""The gender of each kind."""

NEVER = 255
PROBABILITIES = [exp(-cost / 4) for cost in range(NEVER)] + [0.0]
"""The probability that each cost stands for."""


def cost_of(probability: float) -> int:
    """The whole number that stores a probability. `PROBABILITIES` turns it back."""
    return max(0, min(NEVER, round(-4 * log(probability)))) if probability > 0 else NEVER


@cache
def bits(mask: int) -> tuple[int, ...]:
    """The slots of a mask, or the cases of a paradigm's ending."""
    return tuple(bit for bit in range(mask.bit_length()) if mask >> bit & 1)


@cache
def mask_of(kind: int, cases: int) -> int:
    """The slots that a paradigm's cases (singular, plural, then further ones) fill for a word of this kind."""
    singular, plural = cases & EVERY_CASE, cases >> len(CASES) & EVERY_CASE
    singular |= 1 << CASES.index(FURTHER_SLOT) if cases >> PLURAL else 0
    # A given name stays singular beside a family's plural: Ewy i Piotra Nowaków.
    family = singular if kind < SURNAME_M else plural if kind == SURNAME_M else 0
    return singular << (FEMININE if GENDERS[kind] == "f" else MASCULINE) | family << PLURAL


class Attribution(Struct, frozen=True):
    """A source of a pack's data, with the credit that it is owed."""

    name: str
    credit: str
    licence: str | None = None
    """None where the source states none."""


class Manifest(Struct, frozen=True):
    """What a pack says of itself, kept as readable JSON."""

    format_version: int
    lang: str
    language: str
    fingerprint: str
    """A hash of the pack's conventions and tables: indexes record it."""
    sources: tuple[Attribution, ...]
    conventions: Conventions


class Paradigm(Struct, frozen=True, array_like=True):
    """One way to decline a word."""

    cut: str
    """What comes off the base form to leave the stem."""
    endings: dict[str, int]
    """Each ending, with the cases that take it as bits (singular, then plural). The usual ones come first."""


NameRow = tuple[int, int, int, int]
"""One way in which a listed word is a name: kind, paradigm, and costs among native and foreign people."""


class Pattern(Struct, frozen=True, array_like=True, gc=False):
    """A way from a form back to its base form."""

    strip: int
    add: str
    kind: int
    mask: int


Guess = tuple[tuple[tuple[int, int], ...], ...]
"""For each kind, the (paradigm, cost) pairs of base forms with some ending, best first."""

Ending = tuple[tuple[int, int, int], ...]
"""The (pattern, native cost, foreign cost) triples of forms with some ending."""


class Grammar(Struct, frozen=True):
    """The paradigms and patterns that the other tables refer to by number, and a few small facts."""

    paradigms: list[Paradigm]
    patterns: list[Pattern]
    diminutives: dict[str, tuple[str, ...]]
    """From a folded diminutive to its folded formal names."""
    slot_shares: tuple[float, ...]
    """How often names stand in each slot."""


class StoredMatrix(Struct, frozen=True, array_like=True):
    """A matrix of signed bytes, to be multiplied by `scale`."""

    rows: int
    scale: float
    data: bytes


class Models(Struct, frozen=True):
    """The tagger's networks, with the features that their rows stand for."""

    features: list[str]
    sure_negatives: list[str]
    networks: dict[str, list[StoredMatrix]]
    threshold: float = 0.5
    """How likely a word must be to be taken for part of a person's name."""
    subwords: list[str] = []
    """Their rows follow the features' rows. Packs of format 1 have none."""


class Spellings(Struct, frozen=True):
    """What all languages share: the cost of writing one piece of a name as another."""

    format_version: int
    sources: tuple[Attribution, ...]
    costs: dict[str, dict[str, float]]
    variants: dict[str, str] = {}
    """For a common name's `sound`, its attested spellings that the costs do not explain, with spaces between."""
