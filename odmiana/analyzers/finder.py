"""The protocol for whatever finds names in text, and the proposals that a finder makes."""

from collections.abc import Sequence
from enum import Enum, auto
from math import exp, log
from typing import Protocol

from msgspec import Struct

DOUBT = 0.08
"""A proposal is uncertain if its finder may be wrong more often than this."""
SURE_ODDS = log((1 - DOUBT) / DOUBT)
"""The same limit as log odds."""
EXTREME_ODDS = 30.0
"""Log odds that no other evidence can outweigh."""
UNCERTAIN = "uncertain"
"""The reason that users are shown for an uncertain proposal."""


class Usage(Enum):
    """What a name stands for in its sentence."""

    BEARER = auto()
    """The person or the taxon itself."""
    DEDICATION = auto()
    """A thing that is surely named after somebody: *ul. Kościuszki*."""
    LANDMARK = auto()
    """A thing that may be named after somebody: *lotnisko Chopina*."""


class Proposal(Struct, frozen=True, gc=False):
    """A stretch of text that may be a name. Offsets count code points."""

    start: int
    end: int
    chance: float = 1.0
    """The probability that it is a name."""
    reason: str = ""
    """The rule or model that decided. Users see it as a mention's `stage`, and no code depends on it."""
    is_sure: bool = False
    """Whether only a label about this very text may overrule it."""
    usage: Usage = Usage.BEARER
    """A proposal of any other usage may overlap a bearer's."""
    context: Sequence[float] = ()
    """For a person, how likely each case and gender is by the words around. Left empty, it is predicted later."""

    @property
    def is_name(self) -> bool:
        """An uncertain proposal goes the way it leans, so that nothing waits for a review."""
        return self.chance > 0.5

    @property
    def is_uncertain(self) -> bool:
        return DOUBT < self.chance < 1 - DOUBT


class Finder(Protocol):
    """Says where names stand. Reading them, linking them and obeying labels is not its job."""

    def propose(self, texts: Sequence[str], *, doubted: bool = False) -> list[list[Proposal]]:
        """Each text's names, in order. `doubted` adds what is more likely no name, which may overlap the names."""
        ...


def chance_of(odds: float) -> float:
    """Turn log odds into a probability.

    >>> chance_of(0)
    0.5
    """
    return 1 / (1 + exp(-max(odds, -EXTREME_ODDS)))


def classified(start: int, end: int, odds: float) -> Proposal:
    """The proposal of a classifier that gives these log odds."""
    return Proposal(start, end, chance_of(odds), "classifier" if abs(odds) >= SURE_ODDS else UNCERTAIN)
