"""A user's table of names' forms with their base forms, and the file of conventions beside it."""

import csv
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from odmiana.errors import InputError
from odmiana.indexer.readers import read_lines
from odmiana.lab.evaluation.gold import read_gold
from odmiana.packs.conventions import Conventions

_COLUMNS = {"form": 0, "name": 0, "base": 1, "lemma": 1, "case": 2, "gender": 3}


class NamePair(NamedTuple):
    """One row of the table. An empty case is any but the nominative, and an empty gender is either."""

    form: str
    base: str
    case: str = ""
    gender: str = ""


def read_name_pairs(path: Path, cases: tuple[str, ...], encoding: str | None, has_header: bool) -> Iterator[NamePair]:
    """The table's rows. A first row of known column names sets their order; with `has_header`, any other is skipped."""
    if ".json" in path.name:
        yield from (NamePair(row.name, row.base) for row in read_gold(path) if row.name)
        return
    places, is_first = list(range(len(NamePair._fields))), True
    for number, line in enumerate(read_lines(path, encoding=encoding), start=1):
        delimiter = next((mark for mark in "\t;" if mark in line), ",")
        row = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]
        if not any(row):
            continue
        if is_first:
            is_first = False
            named = {_COLUMNS[cell.lower()]: at for at, cell in enumerate(row) if cell.lower() in _COLUMNS}
            if named.keys() >= {0, 1}:
                places = [named.get(column, -1) for column in places]
            if has_header or 0 in named:
                continue
        form, base, case, gender = (row[at] if 0 <= at < len(row) else "" for at in places)
        if not base or len(form.split()) != len(base.split()):
            raise InputError(f"{path}:{number}: expected a form and its base form, with as many words in each")
        if case.lower() not in ("", *cases) or gender.lower() not in ("", "m", "f"):
            raise InputError(
                f"{path}:{number}: the case must be one of {', '.join(cases)}, and the gender m or f; "
                "name other cases in --conventions, or skip a first row with --header"
            )
        yield NamePair(form, base, case.lower(), gender.lower())


def read_conventions(path: Path, encoding: str | None) -> dict[str, Any]:
    """The conventions that a TOML file sets, checked."""
    try:
        given = tomllib.loads("\n".join(read_lines(path, encoding=encoding)))
        if unknown := given.keys() - Conventions.__struct_fields__:
            raise InputError(f"{path}: {min(unknown)!r} is not one of {', '.join(Conventions.__struct_fields__)}")
        checked = msgspec.convert(given, Conventions)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}") from error
    return {name: getattr(checked, name) for name in given}
