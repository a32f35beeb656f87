"""What `customs.toml` says of the world's names, whatever the language of the text."""

import tomllib
from pathlib import Path

from msgspec import Struct, convert


class EndingsAbroad(Struct, frozen=True):
    """The endings that tell whether two languages' spellings can be one person's. `customs.toml` explains each."""

    added_for_women: tuple[str, ...]
    dropped_before_added: str
    never_extended: tuple[str, ...]
    derived: tuple[str, ...]
    feminine: tuple[str, ...]
    masculine_surnames: tuple[str, ...]
    either_given_names: tuple[str, ...]


class Customs(Struct, frozen=True):
    """The whole file, which explains its keys."""

    patronymic_markers: frozenset[str]
    leading_surnames: frozenset[str]
    credits: frozenset[str]
    juniors: frozenset[str]
    vowels: str
    patronymic_ending: str
    declining_first_halves: str
    generations: dict[str, str]
    sounds: dict[str, str]
    endings_abroad: EndingsAbroad


CUSTOMS = convert(tomllib.loads(Path(__file__).with_name("customs.toml").read_text(encoding="utf-8")), Customs)
