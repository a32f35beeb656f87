"""Lists of people: a table, a Wikidata query's CSV, or FollowTheMoney entities."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import msgspec
from msgspec import Struct

from odmiana.analyzers.language import LONGEST_NAME
from odmiana.errors import InputError
from odmiana.indexer.readers.formats.tables import HEADER_SEARCH_ROWS
from odmiana.indexer.readers.transport.sources import File, SourcePath, find_files
from odmiana.indexer.readers.transport.streams import READ_ERRORS, describe, open_stream
from odmiana.names.morphology.readings import MOST_PIECES
from odmiana.people.corrections import ListedPerson
from odmiana.text import folded_words

LARGEST_LIST = 200 << 20
"""In bytes, once unpacked."""

_IDS = ("qid", "id", "item", "person", "wikidata", "wikidataid", "personid", "identifier", "identyfikator")
_NAMES = ("name", "fullname", "itemlabel", "personlabel", "label", "caption", "imieinazwisko", "nazwiskoiimie", "osoba")
_GIVEN, _SURNAMES = ("firstname", "givenname", "imie", "imiona"), ("lastname", "surname", "familyname", "nazwisko")
_OTHERS = ("alias", "aliases", "othernames", "altlabel", "itemaltlabel", "personaltlabel", "pseudonim", "innenazwy")
_LANGUAGES = ("pl", "cs", "sk", "sl", "hr", "sr", "ru", "uk", "bg", "en", "de", "fr")
_ENTITY = re.compile(r"^<?https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)>?$")
_WHOLE_NUMBER = re.compile(r"^(\d+)[.,]0$")
_REMARK = re.compile(r"\([^()]*\)|@[a-z-]+$|\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_TITLES = re.compile(
    r"^(?:(?:Herrn?|Frau|Pani?|Mrs?\.?|Ms\.?|[Dd]r\.?(?:-Ing\.)?|[Pp]rof\.?|hab\.|(?:E\. ?)?h\.(?: ?c\.)?) )+"
)
_PIECE = re.compile(r"\w+")
_NO_NAME = re.compile(r"Q\d+|[\W\d_]*|#?N/A|NA|NULL|null|None|[Nn]a[Nn]")


class NoHeaderError(InputError):
    """The file has no header with the columns that a list of people needs."""


class _Columns(NamedTuple):
    """The positions in a table's header of what an entry is made of."""

    id: int | None
    names: list[int]
    parts: list[int]
    """The given name and the surname, where they stand apart."""
    others: list[int]
    """These may hold several names each."""


class _Entity(Struct):
    id: str
    schema: str
    properties: dict[str, list[object]] = {}


def read_people(
    source: SourcePath,
    *,
    id_column: str | None = None,
    name_column: str | None = None,
    encoding: str | None = None,
    needs_ids: bool = True,
) -> list[ListedPerson]:
    """The people of a list. Rows with the same id are one person, and a row with no name is skipped.

    Unless it `needs_ids`, a table may have no id column, and its line numbers then serve as ids.
    """
    files = find_files(source)
    if len(files) != 1 or not isinstance(file := files[0], File) or file.in_folder:
        raise InputError(f"{source}: a list of people is one file")
    text = read_list_text(file, encoding)
    is_json = text.lstrip().startswith("{")
    names: dict[str, dict[str, None]] = {}
    rows = _rows(text, file.place, id_column, name_column, needs_ids or bool(id_column))
    for person in _entities(text, file.place) if is_json else rows:
        names.setdefault(person.id, {}).update(dict.fromkeys(filter(None, map(_cleaned, person.names))))
    if not any(names.values()):
        raise InputError(f"{file.place} lists no people")
    return [ListedPerson(person_id, _without_parts(list(own))) for person_id, own in names.items() if own]


def read_list_text(file: File, encoding: str | None) -> str:
    """The whole text of a list, unpacked and decoded."""
    try:
        with open_stream(file, encoding) as stream:
            if stream.head.startswith(b"PK\x03\x04"):
                raise InputError("save a workbook as CSV, and unpack an archive")
            if stream.encoding.rivals:
                raise InputError(stream.encoding.complaint)
            return stream.whole(LARGEST_LIST).decode(stream.encoding.name).lstrip("\ufeff")
    except READ_ERRORS as error:
        raise InputError(f"{file.place}: {describe(error)}") from None


def _cleaned(name: str) -> str:
    """A name without a title or a remark such as `(polityk)`. Empty if the cell has no name."""
    if len(name) > LONGEST_NAME:
        return ""
    name = _TITLES.sub("", " ".join(_REMARK.sub(" ", unicodedata.normalize("NFC", name)).split()))
    surname, comma, given = name.partition(", ")
    name = f"{given} {surname}" if comma and not given.endswith(("Jr.", "Sr.")) else name
    return "" if _NO_NAME.fullmatch(name) or len(_PIECE.findall(name)) > MOST_PIECES else name


def _without_parts(names: list[str]) -> tuple[str, ...]:
    """A bare surname among a person's other names would claim every bearer of it."""
    words = {word for name in names if " " in name for word in name.split()}
    return tuple(name for name in names if name not in words)


def _entities(text: str, place: str) -> Iterator[ListedPerson]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            entity = msgspec.json.decode(line, type=_Entity) if line.strip() else None
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{place}:{number}: not a FollowTheMoney entity: {error}") from None
        if entity and entity.schema == "Person":
            values = {key: [own for own in all_ if isinstance(own, str)] for key, all_ in entity.properties.items()}
            parts = [values[key][0] for key in ("firstName", "lastName") if values.get(key)]
            names = values.get("name") or [" ".join(parts)] * (len(parts) > 1)
            yield ListedPerson(entity.id, (*names, *values.get("alias", ()), *values.get("previousName", ())))


def _rows(
    text: str, place: str, id_column: str | None, name_column: str | None, needs_ids: bool
) -> Iterator[ListedPerson]:
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        columns = None
        try:
            for header in islice(reader, HEADER_SEARCH_ROWS):
                if columns := _columns(header, id_column, name_column, needs_ids):
                    width = max(at for at, cell in enumerate(header, 1) if cell.strip())
                    for cells in reader:
                        if cells != header and sum(bool(cell.strip()) for cell in cells) > (columns.id is not None):
                            if len(cells) < width or any(map(str.strip, cells[len(header) :])):
                                raise csv.Error(f"the header has {width} columns and this row {len(cells)}")
                            yield _person([cell.strip() for cell in cells], columns, reader.line_num)
                    return
        except csv.Error as error:
            if columns:  # Under the wrong separator, a quote may be out of place.
                raise InputError(f"{place}:{reader.line_num}: {error}") from None
    raise NoHeaderError(
        f"{place}: no header with an id column (such as id, qid or item) and a name column (such as name or "
        "itemLabel); name them with --id-column and --name-column"
    )


def _columns(header: Sequence[str], id_column: str | None, name_column: str | None, needs_ids: bool) -> _Columns | None:
    headings = list(map(heading_key, header))

    def positions(wanted: Sequence[str]) -> list[int]:
        return [headings.index(heading) for heading in wanted if heading in headings]

    ids = positions([heading_key(id_column)] if id_column else _IDS)
    named = positions([heading_key(name_column)] if name_column else _NAMES)
    parts = [] if name_column else positions(_GIVEN)[:1] + positions(_SURNAMES)[:1]
    if not name_column and len(parts) == 1 and positions(_SURNAMES) and "name" in headings:
        parts, named = [headings.index("name"), *parts], []  # Beside a surname, "name" is the given name.
    parts = parts if len(parts) > 1 else []
    names = named[:1] + positions([f"{label}{code}" for code in _LANGUAGES for label in ("", "name", "label")])
    is_table = ids or (not needs_ids and len(header) > 1 and (named or parts))
    if not (is_table and (named if name_column else names or parts)):
        return None
    return _Columns(ids[0] if ids else None, names, parts, positions(_OTHERS))


def heading_key(cell: str) -> str:
    """A column's heading without its letter case, diacritics and spacing."""
    return folded_words(cell[:LONGEST_NAME].replace("_", " ")).replace(" ", "")


def _person(cells: list[str], columns: _Columns, line: int) -> ListedPerson:
    names = [cells[at] for at in columns.names]
    if columns.parts and all(parts := [cells[at] for at in columns.parts]):
        names.insert(0, " ".join(parts))
    for at in columns.others:
        # Wikidata joins other names with commas. Where there are semicolons, a comma follows a surname.
        names += re.split("[;|]" if re.search("[;|]", cells[at]) else ",", cells[at])
    if columns.id is None:
        return ListedPerson(str(line), tuple(names))
    if not cells[columns.id] and any(names):
        raise csv.Error("the row has a name and no id")
    return ListedPerson(_WHOLE_NUMBER.sub(r"\1", _ENTITY.sub(r"\1", cells[columns.id])), tuple(names))
