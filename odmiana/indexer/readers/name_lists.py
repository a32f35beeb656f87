"""The lists that `match` reads: a table of people, or a name a line."""

from pathlib import Path

from odmiana.indexer.readers.people_lists import NoHeaderError, read_people
from odmiana.indexer.readers.reading import read_lines
from odmiana.people.corrections import ListedPerson

_TABLES = frozenset({".csv", ".tsv", ".ijson", ".jsonl", ".xlsx"})
_SEPARATORS = ",;\t|"


def read_name_list(
    source: str, *, id_column: str | None = None, name_column: str | None = None, encoding: str | None = None
) -> list[ListedPerson]:
    """The people of a table, or else an entry with an empty id for each line."""
    is_called_table = not _TABLES.isdisjoint(Path(source.lower()).suffixes)
    # Standard input can be read only once, so it is never tried as a table.
    if source == "-" or not (is_called_table or Path(source).is_file()):
        return _as_people(read_lines(source, encoding=encoding))
    lines = [] if is_called_table else read_lines(source, encoding=encoding)
    if not is_called_table and not _has_columns(lines):
        return _as_people(lines)
    try:
        return read_people(source, id_column=id_column, name_column=name_column, encoding=encoding, needs_ids=False)
    except NoHeaderError:
        lines = lines or read_lines(source, encoding=encoding)
        if is_called_table and _has_columns(lines):
            raise
        return _as_people(lines)


def _has_columns(lines: list[str]) -> bool:
    """Whether most lines have a separator."""
    filled = [line for line in lines if line.strip()]
    return any(2 * sum(separator in line for line in filled) > len(filled) for separator in _SEPARATORS)


def _as_people(lines: list[str]) -> list[ListedPerson]:
    return [ListedPerson("", (line,)) for line in lines]
