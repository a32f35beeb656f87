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
from odmiana.indexer.readers.fields import heading_key
from odmiana.indexer.readers.formats.tables import HEADER_SEARCH_ROWS, is_total
from odmiana.indexer.readers.markup import visible_text
from odmiana.indexer.readers.transport.lists import read_list_text
from odmiana.indexer.readers.transport.sources import SourcePath, only_file
from odmiana.names.morphology.readings import MOST_PIECES
from odmiana.people.corrections import ListedPerson
from odmiana.people.listed_names import bare_name
from odmiana.text import plural

_IDS = ("qid", "id", "item", "person", "wikidata", "wikidataid", "personid", "identifier", "identyfikator")
_NAMES = ("name", "fullname", "itemlabel", "personlabel", "label", "caption", "imieinazwisko", "nazwiskoiimie", "osoba")
_GIVEN, _SURNAMES = ("firstname", "givenname", "imie", "imiona"), ("lastname", "surname", "familyname", "nazwisko")
_OTHERS = ("alias", "aliases", "othernames", "altlabel", "itemaltlabel", "personaltlabel", "pseudonim", "innenazwy")
_LANGUAGES = ("pl", "cs", "sk", "sl", "hr", "sr", "ru", "uk", "bg", "en", "de", "fr")
# The last one separates nothing, so that a single column keeps its commas.
_SEPARATORS = ",;\t|\x1f"
_ENTITY = re.compile(r"^<?https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)>?$")
_WHOLE_NUMBER = re.compile(r"^(\d+)[.,]0$")
_REMARK = re.compile(r"\([^()]*\)|@[a-z-]+$|\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_TITLES = re.compile(
    r"^(?:(?:Herrn?|Frau|Pani?|Mrs?\.?|Ms\.?|[Dd]r\.?(?:-Ing\.)?|[Pp]rof\.?|hab\.|(?:E\. ?)?h\.(?: ?c\.)?) )+"
)
_DEGREE = re.compile(r", ?(?:[PT]h\.? ?D|M\.?B\.?A|M\.?D|[BCM]\.?Sc|DrSc|DiS|LL\.?M|Esq)\.?$")
_SUFFIX = re.compile(r",? (?:[JS]r\.?|I{2,3}|IV)$")
_PIECE = re.compile(r"\w+")
_NO_NAME = re.compile(r"Q\d+|[\W\d_]*|#?N/A|NA|NULL|\\N|null|None|[Nn]a[Nn]")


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
    file = only_file(source, "a file with a list of people")
    text = read_list_text(file, encoding)
    is_json = text.lstrip().startswith("{")
    names: dict[str, dict[str, None]] = {}
    rows = _rows(text, file.place, id_column, name_column, needs_ids or bool(id_column))
    for person in _entities(text, file.place) if is_json else rows:
        names.setdefault(person.id, {}).update(dict.fromkeys(filter(None, map(_cleaned, person.names))))
    if not any(names.values()):
        raise InputError(f"{file.place} lists no people")
    return [ListedPerson(person_id, _without_parts(list(own))) for person_id, own in names.items() if own]


def _cleaned(name: str) -> str:
    """A name without a title or a remark such as `(polityk)`. Empty if the cell has no name."""
    if len(name) > LONGEST_NAME:
        return ""
    name = " ".join(_REMARK.sub(" ", unicodedata.normalize("NFC", visible_text(name))).split())
    name = _given_name_first(name)
    return "" if _NO_NAME.fullmatch(name) or len(_PIECE.findall(name)) > MOST_PIECES else name


def _given_name_first(name: str) -> str:
    """The name without titles or degrees. What else follows a comma is the given name, or a suffix.

    >>> [_given_name_first(name) for name in ("Novák, Jan", "Jan Novák, Ph.D.", "King, Martin Luther, Jr.")]
    ['Jan Novák', 'Jan Novák', 'Martin Luther King, Jr.']
    """
    # After a lone surname, M.D. is the initials.
    while (degree := _DEGREE.search(name)) and " " in name[: degree.start()]:
        name = name[: degree.start()]
    suffix = found[0] if (found := _SUFFIX.search(name)) else ""
    surname, _, given = _without_titles(name.removesuffix(suffix)).partition(",")
    return _without_titles(f"{given} {surname}".strip()) + suffix


def _without_titles(name: str) -> str:
    """The packs' titles go only if they are in lower case or abbreviated, since Gen and Hon are also names."""
    name = _TITLES.sub("", name)
    words = name.split()
    if len(words) < 3 or not (words[0].islower() or words[0].endswith(".")):
        return name
    bare = bare_name(name)
    return bare if " " in bare and name.endswith(bare) else name


def _without_parts(names: list[str]) -> tuple[str, ...]:
    """Drop the names that are one word of another, since a bare surname would claim every bearer of it."""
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
    for separator in _SEPARATORS:
        is_one_column = separator == _SEPARATORS[-1]
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
        columns = None
        try:
            # A lone word is a header only on top: lower down it is a name.
            for header in islice(reader, 1 if is_one_column else HEADER_SEARCH_ROWS):
                if (is_one_column or len(header) > 1) and (
                    columns := _columns(header, id_column, name_column, needs_ids)
                ):
                    for cells in reader:
                        if _is_entry(cells, header, columns):
                            yield _person([cell.strip() for cell in cells], columns, reader.line_num)
                    return
        except csv.Error as error:
            if columns:  # Under the wrong separator, a quote may be out of place.
                raise InputError(f"{place}:{reader.line_num}: {error}") from None
    raise NoHeaderError(
        f"{place}: no header with an id column (such as id, qid or item) and a name column (such as name or "
        "itemLabel); name them with --id-column and --name-column"
    )


def _is_entry(cells: list[str], header: list[str], columns: _Columns) -> bool:
    """False for an empty row, a repeated header or a note. A row that does not fit the header raises csv.Error."""
    filled = [at for at, cell in enumerate(cells) if cell.strip()]
    width = max(at for at, cell in enumerate(header, 1) if cell.strip())
    if not filled or cells == header:
        return False
    if len(filled) == 1 and columns.id is not None:
        return filled[0] in columns.names and len(cells) >= width and not is_total(cells)
    if len(cells) < width or filled[-1] >= len(header):
        raise csv.Error(f"the header has {plural(width, 'column')} and this row {len(cells)}")
    return True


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
    is_table = ids or (not needs_ids and (named or parts))
    if not (is_table and (named if name_column else names or parts)):
        return None
    return _Columns(ids[0] if ids else None, names, parts, positions(_OTHERS))


def _person(cells: list[str], columns: _Columns, line: int) -> ListedPerson:
    names = [cells[at] for at in columns.names]
    if columns.parts and all(parts := [cells[at] for at in columns.parts]):
        names.insert(0, " ".join(parts))
    for at in columns.others:
        names += _other_names(cells[at])
    if columns.id is None:
        return ListedPerson(str(line), tuple(names))
    if not cells[columns.id] and any(names):
        raise csv.Error("the row has a name and no id")
    return ListedPerson(_WHOLE_NUMBER.sub(r"\1", _ENTITY.sub(r"\1", cells[columns.id])), tuple(names))


def _other_names(cell: str) -> list[str]:
    """Wikidata joins names with commas. Where there are semicolons, a comma follows a surname.

    >>> _other_names("Prus, Bolesław;Głowacki"), _other_names("['Ala Kot', 'Ola Kot']")
    (['Prus, Bolesław', 'Głowacki'], ['Ala Kot', 'Ola Kot'])
    """
    if cell[:1] + cell[-1:] in ("[]", "{}"):  # A list, as a data frame or a database prints one.
        items = re.findall(r""" *(?:"([^"]*)"|'([^']*)'|([^,]+))""", cell[1:-1])
        return list(map("".join, items))
    return re.split("[;|]" if re.search("[;|]", cell) else ",", cell)
