"""The answer to a comparison of two names: how they are related, and what that is worth in a ranking."""

from enum import StrEnum
from typing import NamedTuple


class Relation(StrEnum):
    """Why a name was accepted for another. The values are the words that users see."""

    SAME = "same name"
    BEARER = "bears the name"
    JOINED = "written joined or split"
    LONGER = "a fuller or shorter form of the name"
    DIMINUTIVE = "diminutive"
    NEAR = "near spelling"
    HALF = "half of a double surname"
    INITIAL = "initial"
    SECOND_GIVEN = "second given name"
    BARE = "surname alone"
    OTHER_ENDINGS = "other endings"
    SPELT = "spelt"
    ALIAS = "alias"
    EPONYM = "named after the person"
    SUBSPECIES = "a subspecies or variety of it"


class Likeness(NamedTuple):
    """How alike two names are. Of two likenesses, the greater is the better match.

    >>> DIMINUTIVE.reason, DIMINUTIVE > INITIAL
    ('diminutive', True)
    """

    score: float
    """From 0 to 1. It orders matches and is no probability."""
    relation: Relation
    via: str = ""
    """The alias or foreign spelling through which the name was reached, if any."""
    distance: float = 0.0
    """How far apart two languages' spellings are, in nats for each letter."""

    @property
    def reason(self) -> str:
        """The relation as an explanation prints it."""
        return f"{self.relation} {self.via}" if self.via else self.relation.value


SAME = Likeness(1.0, Relation.SAME)
BEARER = Likeness(1.0, Relation.BEARER)
JOINED = Likeness(0.95, Relation.JOINED)
LONGER = Likeness(0.9, Relation.LONGER)
DIMINUTIVE = Likeness(0.9, Relation.DIMINUTIVE)
NEAR = Likeness(0.85, Relation.NEAR)
"""A comparison scales this score by how similar the two words are."""
HALF = Likeness(0.8, Relation.HALF)
SPELT = Likeness(0.75, Relation.SPELT)
INITIAL = Likeness(0.7, Relation.INITIAL)
SECOND_GIVEN = Likeness(INITIAL.score, Relation.SECOND_GIVEN)
BARE = Likeness(0.6, Relation.BARE)
"""This only says that the surname fits. Whether it stands for the person depends on who else bears it."""
OTHER_ENDINGS = Likeness(0.5, Relation.OTHER_ENDINGS)
EPONYM = Likeness(0.5, Relation.EPONYM)
