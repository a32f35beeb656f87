"""The rules that both engines share, so that they accept, match, score and order alike."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from typing import Any, TypeVar, cast

import msgspec

from odmiana.engines.protocol import FORMAT_VERSION, Record
from odmiana.engines.query import MAX_PROMINENCE
from odmiana.errors import EngineError
from odmiana.model import Rejection
from odmiana.text import SURROGATE

T = TypeVar("T")

# Lucene refuses terms over 32,766 bytes. Ids and names must stay whole, at up to 4 bytes a character.
MAX_ID_LENGTH = MAX_NAME_LENGTH = 8000
# Lucene's tokenizer cuts words at 255 UTF-16 units, and FTS5's at 32,768 bytes.
MAX_TERM_LENGTH = 100
# Multiples of 1/2048 add up exactly in a server's 32-bit floats too, so both engines see the same ties.
SCORE_STEPS = 2048
UNDATED = -(2**62)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONG_WORD = re.compile(f" ([^ ]{{{MAX_TERM_LENGTH + 1},}})")


def check_format(version: int, location: str, newest: int = FORMAT_VERSION) -> None:
    if version > newest:
        raise EngineError(
            f"{location} has index format {version}, and this Odmiana reads format {newest}: upgrade Odmiana"
        )


def screen(records: Sequence[Record]) -> tuple[list[Record], list[Rejection]]:
    """The records that can be stored, the last for each id, and the reasons for the others."""
    accepted: dict[str, Record] = {}
    rejections = []
    for record in records:
        try:
            storable = _storable(record)
        except (TypeError, ValueError, RecursionError) as error:
            rejections.append(Rejection(well_formed(record.document.id)[:200], str(error)))
        else:
            accepted[storable.document.id] = storable
    return list(accepted.values()), rejections


def _storable(record: Record) -> Record:
    if len(record.document.id) > MAX_ID_LENGTH:
        raise ValueError(f"the id is longer than {MAX_ID_LENGTH} characters")
    if "\0" in record.document.id:
        raise ValueError("the id holds a NUL character")
    if any(len(indexed.name) > MAX_NAME_LENGTH for indexed in record.names):
        raise ValueError(f"a name is longer than {MAX_NAME_LENGTH} characters")
    return well_formed(record)


def well_formed(value: T) -> T:
    """The value with U+FFFD for each lone surrogate, which UTF-8 cannot hold. Offsets stay as they are."""
    try:
        msgspec.json.encode(value, enc_hook=_as_dict)
    except UnicodeEncodeError:
        return cast(T, _replace_surrogates(value))
    return value


def _as_dict(value: object) -> dict[Any, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a value of type {type(value).__name__} cannot be stored as JSON")


def _replace_surrogates(value: Any) -> Any:
    match value:
        case str():
            return SURROGATE.sub("\ufffd", value)
        case msgspec.Struct():
            return type(value)(*_replace_surrogates(msgspec.structs.astuple(value)))
        case Mapping():
            return dict(_replace_surrogates(list(value.items())))
        case list() | tuple():
            return type(value)(map(_replace_surrogates, value))
    return value


def bounded_term(term: str) -> str:
    """Shorten a long word, key or tag with a hash, so that every engine can index it whole."""
    if len(term) <= MAX_TERM_LENGTH:
        return term
    return term[:MAX_TERM_LENGTH] + blake2b(term.encode(), digest_size=8).hexdigest()


def bounded_words(words: str) -> str:
    # The leading space gives the pattern a literal to skip to, instead of a try at every character.
    return _LONG_WORD.sub(lambda match: " " + bounded_term(match[1]), " " + words)[1:]


def prominences(record: Record) -> dict[str, int]:
    """The record's names, each once, with its highest prominence."""
    best: dict[str, int] = {}
    for indexed in record.names:
        best[indexed.name] = max(indexed.prominence, best.get(indexed.name, 0))
    return best


def forms_by_name(record: Record) -> dict[str, list[str]]:
    return {
        indexed.name: [form for form in indexed.forms if len(form) <= MAX_TERM_LENGTH]
        for indexed in record.names
        if indexed.forms
    }


def name_score(weight: float, prominence: int) -> float:
    return int(weight * (MAX_PROMINENCE + prominence) * SCORE_STEPS + 0.5) / SCORE_STEPS


def instant(date: datetime | None) -> int:
    """What dates sort by: microseconds since 1970, with a naive date read as UTC and no date the oldest."""
    if date is None:
        return UNDATED
    aware = date.replace(tzinfo=UTC) if date.utcoffset() is None else date
    return (aware - _EPOCH) // timedelta(microseconds=1)
