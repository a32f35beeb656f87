"""What every engine must do."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime, timedelta, timezone

import pytest
from msgspec.structs import replace

from odmiana.engines import open_engine
from odmiana.engines.protocol import FORMAT_VERSION, IndexedName, Record
from odmiana.engines.query import AllOf, Filters, NameClause, Query, WordClause
from odmiana.errors import MissingIndexError
from odmiana.model import Document, Mention
from tests.engines.records import JAN, JANINA, NOWAK, found, named, record, store, worded

EVERYWHERE = Filters()


def test_nothing_but_create_makes_an_index(target):
    with closing(open_engine(target)) as engine:
        for call in (
            lambda: engine.write([record("a")]),
            lambda: engine.delete(["a"]),
            lambda: engine.save_settings({"lang": "pl"}),
            lambda: engine.names(["kowalski"], EVERYWHERE),
            lambda: engine.names([], EVERYWHERE),
            lambda: engine.count_names([Query()], 5),
            lambda: found(engine, named()),
            lambda: list(engine.scan()),
            engine.refresh,
            engine.settings,
            engine.info,
        ):
            with pytest.raises(MissingIndexError) as raised:
                call()
            assert str(raised.value) == f"there is no index at {target}"


def test_documents_and_settings_outlive_the_engine(engine, target):
    store(engine, record("a", "sejm"))
    engine.save_settings({"lang": "pl", "pack.version": "1"})
    engine.save_settings({"pack.version": "2"})
    engine.close()
    with closing(open_engine(target)) as again:
        again.create()
        assert again.settings() == {"lang": "pl", "pack.version": "2"}
        assert found(again, worded("sejm")) == ["a"]
        info = again.info()
    assert (info.documents, info.format_version) == (1, FORMAT_VERSION)
    assert info.size > 0
    product, version = info.engine.split()
    assert product in {"SQLite", "Elasticsearch", "OpenSearch"}
    assert version[0].isdigit()


def test_a_hit_holds_as_much_as_was_asked_for(engine):
    document = Document("a", "Na ul. Jana Kowalskiego. Nowak.", title="😀 Tytuł", url="https://example.org/a")
    mentions = (
        Mention(15, 31, "Jana Kowalskiego", "Jan Kowalski", "Jan Kowalski", (JAN, JANINA), True, "sure"),
        Mention(33, 38, "Nowak", "Nowak", "Jan Nowak", (NOWAK,)),
    )
    store(engine, replace(record("a", names={JAN: 3, NOWAK: 8}), document=document, mentions=mentions))
    bare, with_names, whole = (
        engine.search(named(JAN), offset=0, limit=1, detail=detail).hits[0] for detail in ("id", "names", "document")
    )
    assert (bare.id, bare.score, bare.names, bare.document) == ("a", 11.0, {}, None)
    assert with_names == replace(bare, names={JAN: 3, NOWAK: 8})
    assert whole == replace(with_names, document=document, mentions=mentions)


def test_unusual_documents_come_back_exactly(engine):
    dates = [
        datetime(1, 1, 1),
        datetime(1939, 9, 1, 4, 45),
        datetime(1900, 1, 1, tzinfo=timezone(timedelta(hours=1, minutes=24, seconds=5))),
        datetime(2020, 5, 1, 1, 2, 3, 456789, tzinfo=UTC),
        datetime(9999, 12, 31, 23, tzinfo=timezone(timedelta(hours=-23))),
    ]
    fields = [
        {"a.b": 1, "a": {"b": "x"}, "": None, ".": True},
        {"empty": {}, "none": [], "nested": [[], [{}], [None]]},
        {"huge": 10**30, "whole": 1.0, "tiny": 5e-324, "sum": 0.1 + 0.2},
        {"odmiana": {"words": "kept"}, "_id": "x", "nul\0": "\0"},
        {f"field{n}": n for n in range(1500)},
    ]
    documents = [Document(str(n), "a\0\n\u2028b", date=dates[n], fields=fields[n]) for n in range(5)]
    store(engine, *(Record(document, "pl", "") for document in documents))
    stored = sorted(engine.scan(), key=lambda document: document.id)
    assert stored == documents
    assert [document.date.isoformat() for document in stored] == [when.isoformat() for when in dates]
    assert isinstance(stored[2].fields["whole"], float)


def test_any_id_can_be_stored_matched_and_deleted(engine):
    ids = ["", " ", "a/b?c#d", "_search", '"\n', "ż" * 300, "ż" * 300 + "!", "😀" * 8000, "007", "7"]
    store(engine, *(record(document_id, names={JAN: 1}) for document_id in ids))
    assert found(engine) == sorted(ids)
    assert found(engine, Query(NameClause({JAN: 1.0}, {JAN: ids[:6]}))) == sorted(ids[:6])
    assert engine.delete([*ids, "absent", ids[0], "7\0"]) == ids


def test_bad_records_are_refused_and_the_rest_stored(engine):
    rejections = engine.write(
        [
            record("x" * 8001),
            record("nul\0"),
            record("good"),
            record("object", fields={"value": object()}),
            record("name", names={"N" * 8001: 1}),
        ]
    )
    engine.refresh()
    assert [rejection.place for rejection in rejections] == ["x" * 200, "nul\0", "object", "name"]
    assert found(engine) == ["good"]


def test_lone_surrogates_become_replacement_characters(engine):
    store(engine, record("a\ud83d", "sejm", text="x\udc00y", fields={"k\ud800": ["\ud800"]}))
    assert list(engine.scan()) == [Document("a\ufffd", "x\ufffdy", fields={"k\ufffd": ["\ufffd"]})]
    assert found(engine, worded("\udc80")) == []
    assert engine.names(["\udc80"], Filters(tags=(("\udc80",),))) == {}
    assert engine.delete(["a\ud83d"]) == ["a\ufffd"]


def test_a_replaced_or_deleted_document_leaves_no_trace(engine):
    store(engine, *(record(f"other{n}", "inne") for n in range(20)))
    store(engine, record("a", "stary", {JAN: 1}, tags=("t=old",)), record("b", "stary", {JANINA: 1}))
    store(engine, record("a", "pierwszy", {JAN: 2}), record("a", "nowy", {NOWAK: 1}))
    assert engine.delete(["b"]) == ["b"]
    store(engine, record("c", "ostatni"))
    assert found(engine, worded("stary", "pierwszy")) == found(engine, named(JAN, JANINA)) == []
    assert found(engine, Query(filters=Filters(tags=(("t=old",),)))) == []
    assert found(engine, worded("nowy")) == ["a"]
    assert engine.names([""], EVERYWHERE, prefix=True) == engine.count_names([Query()], 9)[0] == {NOWAK: 1}


def test_a_name_clause_scores_its_best_name_and_clauses_add_up(engine):
    store(engine, record("a", names={JAN: 2, JANINA: 8, NOWAK: 1}), record("b", names={JAN: 4, NOWAK: 8}))
    query = Query(AllOf((NameClause({JAN: 1.0, JANINA: 0.75}), NameClause({NOWAK: 0.5}))))
    hits = engine.search(query, offset=0, limit=9, detail="id").hits
    assert [(hit.id, hit.score) for hit in hits] == [("b", 12 + 8), ("a", 12 + 4.5)]


def test_an_empty_clause_matches_nothing(engine):
    store(engine, record("a", "sejm", {JAN: 1}))
    for query in (named(), worded(), worded(""), Query(filters=Filters(tags=((),)))):
        assert found(engine, query) == []
        assert engine.count_names([query], 5) == [{}]


def test_words_are_split_at_spaces_only(engine):
    words = ["łódź", "lodz", "йосип", "иосип", "東京都", "東京", "a1b", "٣٤", "𐐨𐐩", "x" * 300, "x" * 40_000]
    store(engine, *(record(str(n), f"przed {word} po") for n, word in enumerate(words)))
    for n, word in enumerate(words):
        assert found(engine, worded(word)) == found(engine, worded(f"{word} po")) == [str(n)]
    assert found(engine, worded("x" * 255, "a", "przed po", "po przed")) == []


def test_query_syntax_stays_text(engine):
    store(engine, record("a", "sejm or senat"))
    assert found(engine, worded("sej*", 'x" OR "senat', "NEAR(x)", "text:x", "\0", "'; --")) == []
    assert found(engine, worded("or")) == ["a"]


def test_words_rank_by_frequency(engine):
    others = (record(f"other{n}", "a b c") for n in range(5))
    store(engine, record("once", "sejm a b"), record("twice", "sejm sejm b"), *others)
    assert found(engine, worded("sejm", "sejmu")) == ["twice", "once"]


def test_date_filters_go_by_the_day_that_the_document_shows(engine):
    store(
        engine,
        record("east", date=datetime(2020, 1, 2, 0, 30, tzinfo=timezone(timedelta(hours=9)))),
        record("naive", date=datetime(2020, 1, 1, 23, 59)),
        record("old", date=datetime(1920, 8, 15)),
        record("undated"),
    )
    assert found(engine, order="date") == ["naive", "east", "old", "undated"]
    assert found(engine, Query(filters=Filters(since=date(2020, 1, 2)))) == ["east"]
    assert found(engine, Query(filters=Filters(until=date(2020, 1, 1)))) == ["naive", "old"]


def test_keys_before_and_after_all_others_find_nothing(engine):
    store(engine, record("a", names={JAN: 1}))
    for key in ("a", "żyła"):
        assert engine.names([key], EVERYWHERE) == engine.names([key], EVERYWHERE, prefix=True) == {}


def test_long_keys_and_tags_match_exactly(engine):
    long = "ż" * 20_000
    store(engine, Record(Document("a"), "pl", "", (IndexedName(JAN, (long,), 1),), tags=(long,)))
    assert engine.names([long], Filters(tags=((long,),))) == {JAN: 1}
    assert engine.names([long + "x"], EVERYWHERE) == engine.names([long], Filters(tags=((long + "x",),))) == {}


def test_large_queries_fit(engine):
    names = [f"Nazwisko{n}|Jan||m" for n in range(600)]
    store(engine, *(record(f"{n:03}", "forma7", {name: n % 8 + 1}) for n, name in enumerate(names)))
    keys = [f"nazwisko{n}" for n in range(2000)]
    assert engine.names(keys, EVERYWHERE) == dict.fromkeys(names, 1)
    weights = {name: 1 - n % 6 / 10 for n, name in enumerate(names)}
    people = NameClause(weights, {name: ["000"] for name in names[:200]})
    forms = WordClause(tuple(f"forma{n}" for n in range(100)))
    assert len(found(engine, Query(AllOf((people,) * 3 + (forms,) * 12)))) == 401


def test_results_go_past_ten_thousand(engine):
    ids = [f"{n:05}" for n in range(10_050)]
    store(engine, *(record(n, "sejm", {f"N{n}|Jan": 1}) for n in ids))
    assert found(engine, worded("sejm")) == ids
    page = engine.search(Query(), offset=9_998, limit=5, detail="document")
    assert page.total == len(ids)
    assert [(hit.document.id, hit.names) for hit in page.hits] == [(n, {f"N{n}|Jan": 1}) for n in ids[9_998:10_003]]
    beyond = engine.search(Query(), offset=20_000, limit=5, detail="id")
    assert (beyond.total, beyond.hits) == (len(ids), [])
    assert sorted(document.id for document in engine.scan()) == ids
    every_name = {f"N{n}|Jan": 1 for n in ids}
    assert engine.names(["~jan"], EVERYWHERE) == engine.names(["n"], EVERYWHERE, prefix=True) == every_name


def test_a_scan_is_a_snapshot(engine):
    store(engine, record("a"), record("b"))
    seen = []
    for document in engine.scan():
        seen.append(document.id)
        store(engine, record(document.id + "2"))
    assert sorted(seen) == ["a", "b"]


def test_threads_share_one_engine(engine):
    store(engine, record("first", names={JAN: 1}))

    def write_and_search(n):
        engine.write([record(str(n), "sejm", {NOWAK: 1})])
        return found(engine, named(JAN))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(write_and_search, range(32))) == [["first"]] * 32
    engine.refresh()
    assert engine.names(["nowak"], EVERYWHERE) == {NOWAK: 32}


def test_a_qualifier_narrows_a_look_up_and_keeps_the_counts(engine):
    def naming(number, *names):
        indexed = tuple(IndexedName(name, (name[0],), 1, (), (f"={name[1]}",)) for name in names)
        return Record(Document(str(number)), "pl", "", indexed)

    engine.write([naming(1, "ax", "by"), naming(2, "ax"), naming(3, "ay"), naming(4, "bx"), naming(5, "cx")])
    engine.refresh()
    assert engine.names_with_both(["a", "c", "d"], ["=x", "=z"]) == {"ax": 2, "cx": 1}
