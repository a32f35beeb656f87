"""Naming customs that hold in a text of any language. A language's own are in its pack."""

import tomllib
from pathlib import Path

import msgspec


class Customs(msgspec.Struct, frozen=True):
    """The word lists of `customs.toml`, which explains each."""

    patronymic_markers: frozenset[str]
    leading_surnames: frozenset[str]
    credits: frozenset[str]
    juniors: frozenset[str]
    generations: dict[str, str]


CUSTOMS = msgspec.convert(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")), Customs)
