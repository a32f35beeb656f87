"""Two writers at once, and readers beside them."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Timer

import pytest

import odmiana
from odmiana.analyzers.analysis import Analysis
from odmiana.labels import read_labels
from tests.faults.helpers import add, count, ending, exists, lines, rows, total, until
from tests.maintenance.sites import KOWALSKI

NOVAK = "Ministr se včera setkal s Petrem Novákem."
LABELS = [odmiana.Label("Kmity", "no")]


def info(target):
    with odmiana.Index(target) as index:
        return index.info()


def test_two_processes_in_two_languages_with_a_reader_beside_them(start, home, tmp_path):
    for lang, text in (("pl", KOWALSKI), ("cs", NOVAK)):
        (tmp_path / f"{lang}.jsonl").write_text(lines(rows(1500, text, lang)))
    writers = [start("index", tmp_path / f"{lang}.jsonl", "--index", home, "--lang", lang) for lang in ("pl", "cs")]
    until(lambda: exists(home))
    seen = [total(home)]
    while any(writer.poll() is None for writer in writers):
        seen.append(total(home))
    assert [ending(writer) for writer in writers] == [
        (0, f"Indexed 1,500 documents into {home}: 1,500 added, 0 replaced")
    ] * 2
    assert seen == sorted(seen)
    assert (total(home), total(home, "Petr Novák"), sorted(info(home).lang.split())) == (1500, 1500, ["cs", "pl"])


def test_a_file_that_another_is_just_making_is_waited_for(tmp_path):
    other = sqlite3.connect(tmp_path / "news.db", isolation_level=None, check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    Timer(0.3, other.close).start()
    assert add(tmp_path / "news.db", rows(1)) == 1


def test_a_whole_run_between_anothers_reading_and_saving_of_the_settings(home, monkeypatch):
    real = Analysis.settings

    def overtaken(analysis, codes, before):
        monkeypatch.undo()
        add(home, rows(1, NOVAK, "cs"), lang="cs")
        return real(analysis, codes, before)

    monkeypatch.setattr(Analysis, "settings", overtaken)
    add(home, rows(1))
    assert (sorted(info(home).lang.split()), info(home).is_current) == (["cs", "pl"], True)


def meanwhile(act):
    act()
    yield from rows(1)


def test_a_running_index_does_not_take_away_labels_given_meanwhile(home):
    add(home, meanwhile(lambda: add(home, rows(1, prefix="other"), labels=LABELS)))
    assert (info(home).labels, info(home).is_current) == (1, False)


def test_nor_does_a_running_reindex(home):
    add(home, rows(1))
    pending = [lambda: add(home, rows(1), labels=LABELS)]
    with pytest.raises(odmiana.EngineError, match="other labels meanwhile"):
        odmiana.reindex(home, on_progress=lambda *_: pending and pending.pop()())
    odmiana.reindex(home)
    assert (info(home).labels, info(home).is_current) == (1, True)


def test_two_kinds_never_share_an_index(home):
    with pytest.raises(odmiana.InputError, match="of the kind person"):
        add(home, meanwhile(lambda: add(home, rows(1, "Quercus robur L.", "oak"), kind="taxon")))
    assert (info(home).kind, count(home)) == ("person", 0)


def test_two_reviews_keep_each_others_answers(tmp_path):
    path, together = tmp_path / "labels.jsonl", Barrier(2)
    text = "Kupiono udziały Wedla. Nikt nie pytał o Żurawia. Długi Zelmera rosną. Zarząd Sokoła milczy."
    documents = [odmiana.Document("1", text)]
    reviews = [odmiana.Review(documents, path, lang="pl") for _ in range(2)]
    first = reviews[0].question()
    reviews[1].question()
    reviews[1].skip()
    second = reviews[1].question()
    assert first.text != second.text

    def answer(review):
        together.wait(60)
        for _ in range(20):
            review.answer(True)
            review.undo()
            review.question()
        review.answer(False)

    with ThreadPoolExecutor() as pool:
        list(pool.map(answer, reviews))
    assert {label.text: label.answer for label in read_labels(path)} == {first.text: "no", second.text: "no"}
