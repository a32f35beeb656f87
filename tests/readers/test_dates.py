from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from odmiana.errors import InputError
from odmiana.indexer.readers import parse_date

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2018-04-21", "2018-04-21T00:00:00"),
        ("20180421", "2018-04-21T00:00:00"),
        ("2018/4/21 9:05", "2018-04-21T09:05:00"),
        ("2018-04-21T14:35:07.25Z", "2018-04-21T14:35:07.250000+00:00"),
        ("2018-04-21T00:35+02", "2018-04-21T00:35:00+02:00"),
        ("2018-04-21 14:35:00 UTC", "2018-04-21T14:35:00+00:00"),
        ("Sat, 21 Apr 2018 14:35:00 +0200 (CEST)", "2018-04-21T14:35:00+02:00"),
        ("21 Apr 2018 14:35 EST", "2018-04-21T14:35:00-05:00"),
        ("02.01.2027", "2027-01-02T00:00:00"),
        ("2.1.2027 r., godz. 8.05", "2027-01-02T08:05:00"),
        ("21 kwietnia 2018 | 14:35", "2018-04-21T14:35:00"),
        (" Środa, 3\u00a0PAŹDZIERNIKA 2018 roku ", "2018-10-03T00:00:00"),
        ("21 IV 2018", "2018-04-21T00:00:00"),
        ("April 21, 2018 12:35 AM", "2018-04-21T00:35:00"),
        ("21-Apr-2018 2:35 PM", "2018-04-21T14:35:00"),
        ("21/04/2018", "2018-04-21T00:00:00"),
        ("4/21/2018", "2018-04-21T00:00:00"),
        ("04/04/2018", "2018-04-04T00:00:00"),
        ("1524321300", "2018-04-21T14:35:00+00:00"),
        ("1524321300500", "2018-04-21T14:35:00.500000+00:00"),
    ],
)
def test_reads(text, expected):
    assert parse_date(text).isoformat() == expected


@pytest.mark.parametrize("text", ["01/02/2024", "1-2-2024 10:00"])
def test_refuses_to_guess_the_order(text):
    with pytest.raises(InputError, match=f"{text}.*ambiguous"):
        parse_date(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", "wczoraj", "2018", "2018-04", "21.04.18", "31.02.2018", "04.21.2018", "21 kwiatka 2018"),
        *("43211", "2018042114", "21.04.2018 25:00", "21 Apr 2018 14:35 XYZ", "2018-04-21+02:00"),
    ],
)
def test_names_an_unreadable_value(text):
    with pytest.raises(InputError) as caught:
        parse_date(text)
    assert f"cannot read the date {text!r}" in str(caught.value)


@quick
@given(
    st.datetimes(min_value=datetime(1000, 1, 1)),
    st.sampled_from([None, UTC, timezone(timedelta(hours=2)), timezone(-timedelta(hours=3, minutes=30))]),
)
def test_standard_forms_round_trip(moment, zone):
    moment = moment.replace(tzinfo=zone)
    assert parse_date(moment.isoformat()).isoformat() == moment.isoformat()
    if zone:
        assert parse_date(format_datetime(moment)).isoformat() == moment.isoformat(timespec="seconds")
    assert parse_date(f"{moment:%d.%m.%Y}").date() == moment.date()


@pytest.mark.parametrize(
    "text",
    [
        "sobota 21. dubna 2018 v 14:35",
        "21. aprila 2018 ob 14.35",
        "21 апреля 2018 г., 14:35",
        "субота, 21 квітня 2018 року о 14:35",
        "21 април 2018 г., 14:35 ч.",
    ],
)
def test_other_slavic_months(text):
    assert parse_date(text) == datetime(2018, 4, 21, 14, 35)
