from datetime import date
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from odmiana.people.timeline import MOST_PERIODS, timeline


@given(st.sampled_from([50, 1500, 20_000, date.max.toordinal()]).flatmap(lambda n: st.sets(st.integers(1, n))))
def test_periods_are_few_and_hold_every_day_once(days):
    periods = timeline(dict.fromkeys(days, 1)).periods
    assert len(periods) <= MOST_PERIODS
    assert sum(period.documents for period in periods) == len(days)
    assert all((later.since - earlier.until).days == 1 for earlier, later in pairwise(periods))
    for period in periods:
        assert period.documents == sum(period.since <= date.fromordinal(day) <= period.until for day in days)
