"""Dates as exports and news sites write them. Nothing is guessed: an unclear date is refused."""

import re
import reprlib
from datetime import UTC, datetime, time, timedelta

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import DateOrder
from odmiana.indexer.readers.months import month_of, weekday_starts

# RFC 2822's zone names, and those of Central and Eastern Europe, in hours east of Greenwich.
_ZONES = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_WEEKDAY = r"(?:(?P<weekday>[^\W\d][\w'’]*)\.?,? )??"
_TIME = (
    r"(?P<stop>\.)?(?: ?(?:roku|года|року|godine|године|[rгр]\.?))?"
    r"(?:[ ,|t–-]+(?:(?:(?:o|at|v|ve|ob|u|в|о|об|у) )?(?:godz\.? ?)?)"
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<fraction>\d{1,9}))?)?"
    r"(?: ?ч\.)? ?(?P<half>[ap]m)?"
    rf" ?(?:(?:gmt|utc)(?=[+-]))?(?P<zone>{'|'.join(_ZONES)}|[+-]\d\d:?\d\d)?(?: \([\w ]+\))?)?"
)
_LAYOUTS = tuple(
    re.compile(_WEEKDAY + day + _TIME)
    for day in (
        r"(?P<day>\d\d?)(?:\. |[ .-])(?P<month>[^\W\d]+)[.,]?[ .-](?P<year>\d{4})",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<year>\d{4})[./-](?P<month>\d\d?)[./-](?P<day>\d\d?)",
        r"(?P<month>[^\W\d]+)\.? (?P<day>\d\d?),? (?P<year>\d{4})",
        r"(?P<day>\d\d?)(?P<either_order>[/-])(?P<month>\d\d?)[/-](?P<year>\d{4})",
    )
)
# Seconds from 1973 or milliseconds from 2001, to 2033. Other runs of digits, like 2018042114, may be compact dates.
_UNIX_TIME = re.compile(r"(1\d{9}|[1-9]\d{8}$)(\d{3})?(?:\.\d+)?")
_ISO_START = re.compile(r"\d{4}-?(?:\d\d-?\d\d|W\d\d-?\d)(?:[Tt ]|$)")
_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)?)?", re.ASCII)
_MAX_LENGTH = 100
# Excel counts days, and these numbers are the years 1954 to 2064.
_EXCEL_SERIAL, _EXCEL_EPOCH = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?", re.ASCII), datetime(1899, 12, 30)

_quoting = reprlib.Repr()
_quoting.maxstring = _MAX_LENGTH


def parse_date(text: str, order: DateOrder | None = None, lang: str = "") -> datetime:
    """Read a date, with its time and zone if it has them. Raises InputError if it is unclear.

    `order` settles dates such as 01/02/2024. `lang`, a bundled code or a pack's path, says whose months come first.
    """
    tidy = " ".join(text.split())
    try:
        if len(tidy) <= _MAX_LENGTH and (moment := _parse(tidy, order, lang)):
            return moment
    except ValueError:
        pass
    raise InputError(
        f"cannot read the date {_quoting.repr(text)}; write it like 2018-04-21, 21.04.2018 "
        "or 21 kwietnia 2018, with an optional time"
    )


def excel_date(text: str) -> datetime | None:
    """Read a date that a spreadsheet saved as its number of days.

    >>> excel_date("45365.5")
    datetime.datetime(2024, 3, 14, 12, 0)
    """
    if not _EXCEL_SERIAL.fullmatch(text):
        return None
    return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * timedelta(days=1).total_seconds()))


def _parse(text: str, order: DateOrder | None, lang: str) -> datetime | None:
    if _PLAIN_ISO.fullmatch(text):
        return datetime.fromisoformat(text)
    lowered = text.lower()
    for layout in _LAYOUTS:
        if match := layout.fullmatch(lowered):
            parts = match.groupdict(default="")
            if not parts["weekday"] or parts["weekday"].startswith(weekday_starts(lang)):
                return datetime.combine(_day(parts, text, order, lang), _time(parts))
    if _ISO_START.match(text):
        return datetime.fromisoformat(text)
    if match := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(match[1]), UTC) + timedelta(milliseconds=int(match[2] or 0))
    return None


def _day(parts: dict[str, str], text: str, order: DateOrder | None, lang: str) -> datetime:
    named = (
        None if parts["month"].isdigit() else month_of(parts["month"], lang, has_stop_after_year=bool(parts["stop"]))
    )
    day, month = int(parts["day"]), named or int(parts["month"])
    if parts.get("either_order"):
        if order == "mdy" or (order is None and month > 12):
            day, month = month, day
        elif order is None and day <= 12 and day != month:
            raise InputError(
                f"the date {text!r} is ambiguous: the day or the month may come first; "
                "write it as YYYY-MM-DD, or read it with --date-order dmy or mdy"
            )
    return datetime(int(parts["year"]), month, day)


def _time(parts: dict[str, str]) -> time:
    if not parts["hour"]:
        return time()
    hour = int(parts["hour"])
    if parts["half"] and hour <= 12:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    zone = parts["zone"]
    offset = f"{_ZONES[zone]:+03}:00" if zone in _ZONES else zone
    return time.fromisoformat(
        f"{hour:02}:{parts['minute']}:{parts['second'] or '00'}.{parts['fraction'] or '0'}{offset}"
    )
