"""Names of months and weekdays: those in the packs, English ones, and Roman numerals."""

from functools import cache

from odmiana import packs
from odmiana.packs.conventions import Conventions

_ENGLISH = Conventions(
    months=(
        *("january jan i", "february feb ii", "march mar iii", "april apr iv", "may v", "june jun vi", "july jul vii"),
        *("august aug viii", "september sept sep ix", "october oct x", "november nov xi", "december dec xii"),
    ),
    weekdays=frozenset({"mon", "tue", "wed", "thu", "fri", "sat", "sun"}),
)


def month_of(name: str, lang: str = "", *, has_stop_after_year: bool = False) -> int | None:
    """The number of a month that is named in lower case. `lang` is a code or a pack's path.

    Croatian *listopad* is October, and Polish November. The language decides, or else how the year is written.
    """
    others = sorted(_calendars(""), key=lambda own: own.has_stop_after_year != has_stop_after_year)
    calendars = (*_calendars(lang), *others) if lang else others
    return next(
        (_months(own.months)[read] for own in calendars if (read := own.as_read(name)) in _months(own.months)), None
    )


@cache
def weekday_starts(lang: str = "") -> tuple[str, ...]:
    """How the names of weekdays begin, in this language and in every bundled one."""
    calendars = (*_calendars(lang), *_calendars(""))
    return tuple(sorted({start for own in calendars for start in own.in_each_script(list(own.weekdays))}))


@cache
def _months(months: tuple[str, ...]) -> dict[str, int]:
    return {name: number for number, names in enumerate(months, 1) for name in names.split()}


@cache
def _calendars(lang: str) -> tuple[Conventions, ...]:
    """One pack's conventions, or with no language, all of them."""
    if lang:
        return (packs.Pack(packs.find(lang)).manifest.conventions,)
    return (_ENGLISH, *(_calendars(code)[0] for code in packs.languages()))
