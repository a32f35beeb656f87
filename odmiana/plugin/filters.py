"""A caller's dates and fields as an engine's filters."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from odmiana.engines.query import Filters
from odmiana.errors import InputError
from odmiana.indexer.readers import parse_date
from odmiana.model import field_tags

DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}
_SPAN = re.compile(r"([0-9]{1,5})([dwmy])")
_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]+)(?:\.0)?\s*")


def read_filters(since: date | str | None, until: date | str | None, fields: Mapping[str, Any] | None) -> Filters:
    """Each of `fields` maps to a value, or to a list of which any will do."""
    tags = tuple(field_tags({name: _spellings(wanted)}) for name, wanted in (fields or {}).items())
    return Filters(read_day(since), read_day(until), tags)


def read_day(moment: date | str | None) -> date | None:
    """The day of a date, of a written date, or of a span such as `7d`, which counts back from today."""
    if isinstance(moment, str):
        moment = days_before(date.today(), read_span(moment)) if _span(moment) else parse_date(moment)
    return moment.date() if isinstance(moment, datetime) else moment


def read_span(text: str) -> int:
    """The number of days in a span.

    >>> read_span("7d"), read_span("2w")
    (7, 14)
    """
    if not (span := _span(text)):
        raise InputError(f"cannot read the period {text[:20]!r}; write it like 7d, 2w, 6m or 1y")
    return int(span[1]) * DAYS_IN[span[2]]


def days_before(day: date, days: int) -> date:
    """An earlier day, or the calendar's first if it has none so early."""
    return date.fromordinal(max(1, day.toordinal() - days))


def _spellings(wanted: Any) -> list[Any]:
    """The values, with each whole number also as pandas and spreadsheets export it.

    >>> _spellings([5, "Sport"])
    ['5', '5.0', 'Sport']
    """
    found = []
    for value in wanted if isinstance(wanted, list | tuple | set) else [wanted]:
        number = _WHOLE_NUMBER.fullmatch(str(value))
        found += [number[1], f"{number[1]}.0"] if number else [value]
    return found


def _span(text: str) -> re.Match[str] | None:
    return _SPAN.fullmatch(text.strip().lower())
