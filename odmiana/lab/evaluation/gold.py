"""Gold data in JSON Lines: texts with their entities, and names with their base forms."""

import lzma
from collections.abc import Iterator
from pathlib import Path

import msgspec

from odmiana.errors import InputError


class Entity(msgspec.Struct, frozen=True):
    """A name that the gold data marks in a text."""

    start: int
    end: int
    type: str = "PER"
    base: str | None = None
    id: str = "PER"

    @property
    def is_individual(self) -> bool:
        """Nations and groups have the type PER too, but another kind of id."""
        return self.type == "PER" and self.id.startswith("PER")


class GoldRow(msgspec.Struct, frozen=True):
    """Either a text with entities, or a name with a base form."""

    id: str | int = ""
    topic: str | None = None
    text: str = ""
    entities: list[Entity] = []
    names: list[Entity] = []
    """The taxa that the text names."""
    name: str = ""
    base: str = ""

    def with_base_forms(self) -> Iterator[tuple[str, str]]:
        """Each person's name that has a base form here, as written and in that form."""
        yield from ((self.text[e.start : e.end], e.base) for e in self.entities if e.is_individual and e.base)
        if self.name:
            yield self.name, self.base


def read_lines(path: Path) -> Iterator[str]:
    """Stream the lines of a UTF-8 file, which may be packed with xz."""
    opener = lzma.open if path.suffix == ".xz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            yield from (line.rstrip("\r\n") for line in lines)
    except (OSError, EOFError, UnicodeDecodeError, lzma.LZMAError) as error:
        raise InputError(f"{path}: {error}") from error


def read_gold(path: Path) -> Iterator[GoldRow]:
    """Stream a file's rows. A bad one raises InputError with its line."""
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            row = msgspec.json.decode(line, type=GoldRow)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}:{number}: {error}") from error
        if not (row.text or (row.name and row.base)):
            raise InputError(f"{path}:{number}: a row needs either text and entities, or name and base")
        for entity in row.entities + row.names:
            if not 0 <= entity.start < entity.end <= len(row.text):
                raise InputError(f"{path}:{number}: the span {entity.start}-{entity.end} is not inside the text")
        yield row
