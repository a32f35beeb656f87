"""Counts by day, gathered into as many periods as a small chart can show."""

from calendar import monthrange
from collections import Counter
from collections.abc import Mapping
from datetime import MAXYEAR, date

from odmiana.people.results import Period, Timeline, Unit

MOST_PERIODS = 62


def timeline(days: Mapping[int, int]) -> Timeline:
    """`days` are ordinals. Over more years than MOST_PERIODS, a period holds several."""
    if not days:
        return Timeline("day", ())
    dates = {date.fromordinal(day): documents for day, documents in days.items()}
    units: tuple[Unit, ...] = ("day", "month", "year")
    for unit in units:
        first, last = _number(min(dates), unit), _number(max(dates), unit)
        if last - first < MOST_PERIODS:
            break
    step = (last - first) // MOST_PERIODS + 1
    counts: Counter[int] = Counter()
    for day, documents in dates.items():
        counts[(_number(day, unit) - first) // step] += documents
    starts = enumerate(range(first, last + 1, step))
    return Timeline(unit, tuple(Period(*_bounds(start, step, unit), counts[at]) for at, start in starts))


def _number(day: date, unit: Unit) -> int:
    return day.toordinal() if unit == "day" else day.year * 12 + day.month - 1 if unit == "month" else day.year


def _bounds(number: int, step: int, unit: Unit) -> tuple[date, date]:
    if unit == "day":
        return date.fromordinal(number), date.fromordinal(number)
    if unit == "year":
        return date(number, 1, 1), date(min(number + step - 1, MAXYEAR), 12, 31)
    year, month = number // 12, number % 12 + 1
    return date(year, month, 1), date(year, month, monthrange(year, month)[1])
