"""The counts that every engine gives for completion and for the panel."""

from datetime import date, datetime, timedelta, timezone

import pytest
from msgspec.structs import replace

from odmiana.engines.protocol import Counts, Survey
from odmiana.engines.query import Filters, FormClause, Query, naming
from tests.engines.records import JAN, JANINA, NOWAK, found, named, record, store, worded

MAY_1, MAY_2 = date(2020, 5, 1), date(2020, 5, 2)


def written(document_id, forms, **more):
    plain = record(document_id, "sejm", dict.fromkeys(forms, 1), **more)
    return replace(plain, names=tuple(replace(name, forms=forms[name.name]) for name in plain.names))


@pytest.fixture
def filled(engine):
    late = datetime(2020, 5, 1, 23, 30, tzinfo=timezone(timedelta(hours=-5)))
    store(
        engine,
        written("a", {JAN: ("Jan Kowalski", "Kowalskiego"), NOWAK: ("Nowak",)}, date=late),
        written("b", {JAN: ("Kowalskiego",), JANINA: ("Kowalska",)}, date=datetime(2020, 5, 2), tags=("x",)),
        written("c", {JAN: (), JANINA: ("Kowalskiego",)}),
        written("gone", {JAN: ("Janek",), "Kowal|Adam||m": ("Kowal",)}, date=late),
    )
    engine.delete(["gone"])
    engine.refresh()
    return engine


def test_the_commonest_names_under_a_prefix(filled):
    assert list(filled.commonest_under("kowal", Filters(), 9).items()) == [(JAN, 3), (JANINA, 2)]
    assert filled.commonest_under("", Filters(), 1) == {JAN: 3}
    assert filled.commonest_under("", Filters(until=MAY_1), 20_000) == {JAN: 1, NOWAK: 1}
    assert filled.commonest_under("ko.*", Filters(), 9) == filled.commonest_under("k" * 500, Filters(), 9) == {}


def test_a_group_counts_each_document_once(filled):
    groups = list(map(naming, [[JAN, JANINA], [NOWAK], [NOWAK, JANINA], ["nobody"]]))
    assert filled.count(Query(), groups) == Counts(3, [3, 1, 3, 0])
    assert filled.count(named(JANINA), groups) == Counts(2, [2, 0, 2, 0])
    assert filled.count(Query(filters=Filters(tags=(("x",),))), groups) == Counts(1, [1, 0, 1, 0])
    assert filled.count(worded("sejm"), [naming([JANINA])] * 250) == Counts(3, [2] * 250)
    assert filled.count(Query(), []) == Counts(3, [])


def test_a_survey_counts_days_names_and_forms(filled):
    days = {MAY_1.toordinal(): 1, MAY_2.toordinal(): 1}
    assert filled.survey(named(JAN), [JAN], 2) == Survey(
        days, {JAN: 3, JANINA: 2}, {"Jan Kowalski": 1, "Kowalskiego": 2}
    )
    assert filled.survey(Query(filters=Filters(since=MAY_2)), [], 1) == Survey({MAY_2.toordinal(): 1}, {JANINA: 1}, {})
    assert filled.survey(named(), [JAN], 5) == Survey({}, {}, {})


@pytest.mark.parametrize(("form", "ids"), [("Kowalskiego", ["b", "a"]), ("Kowalski", []), ("Nowak", [])])
def test_a_clause_can_ask_for_one_whole_form_of_its_own_names(filled, form, ids):
    assert sorted(found(filled, Query(FormClause((JAN,), form)))) == sorted(ids)
