import json
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.analyzers import analysis
from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.folding import article_words
from odmiana.indexer import processes, workers
from odmiana.indexer.jobs.extracting import extracted
from odmiana.indexer.processes import WorkerProcess
from odmiana.indexer.workers import Workers, lots
from odmiana.text import folded_words

ARTICLES = [json.loads(line) for line in (Path(__file__).parents[1] / "demo/articles.jsonl").read_text().splitlines()]


def test_workers_make_the_same_records_in_the_same_order(monkeypatch):
    monkeypatch.setattr(analysis, "BATCH_CHARACTERS", 10_000)
    documents = [odmiana.Document(str(at), row["text"], fields={"n": at}) for at, row in enumerate(ARTICLES)]
    documents += [odmiana.Document("cs", "Setkal se s Andrejem Babišem.", fields={"lang": "cs"})]
    chosen = Analysis(labels=[odmiana.Label("Andrejem Babišem", "no")])
    monkeypatch.setattr(workers, "LOT_DOCUMENTS", 7)

    def analysed(count):
        work = ((lot, {"": lot}) for lot in lots(documents, lambda document: document))
        with closing(Workers(chosen, count)) as analysts:
            done = list(analysts.analyse(work))
        assert all(lot == [record.document for record in records] for lot, records in done)
        return [record for _, records in done for record in records]

    alone, together = analysed(0), analysed(2)
    assert alone == together
    assert (together[-1].lang, together[-1].mentions) == ("cs", ())
    assert sum(len(record.mentions) for record in together) > len(ARTICLES)


def test_extraction_on_two_cores_gives_what_one_does_and_then_the_readers_error(monkeypatch):
    monkeypatch.setattr(analysis, "BATCH_CHARACTERS", 1000)

    def documents():
        yield from (odmiana.Document(str(at), row["text"]) for at, row in enumerate(ARTICLES))
        raise odmiana.InputError("line 41 is broken")

    def before_the_error(count):
        found = []
        with pytest.raises(odmiana.InputError, match="line 41"):
            found.extend(extracted(documents(), Analysis(lang="pl"), count))
        return [(record.document.id, record.mentions) for record in found]

    alone = before_the_error(1)
    assert len(alone) == len(ARTICLES)
    assert before_the_error(2) == alone


def test_lots_with_little_to_analyse_are_not_read_far_ahead():
    read = []

    def work():
        for number in range(100):
            read.append(number)
            yield number, {"pl": [odmiana.Document("1", "Jan Kowalski")] * (number % 30 == 0)}

    with closing(Workers(Analysis(lang="pl"), 2)) as analysts:
        assert max(len(read) - number for number, _ in analysts.analyse(work())) <= workers.WORTH_STARTING + 1


def test_workers_start_when_each_lot_is_a_little_over_one_batch(monkeypatch):
    def refuse(own):
        raise InterruptedError

    monkeypatch.setattr(Workers, "_start", refuse)
    lot = [odmiana.Document("1", "a" * 4100)] * 250
    with pytest.raises(InterruptedError):
        next(Workers(Analysis(lang="pl"), 2).analyse([(None, {"": lot})] * 20))


def test_no_workers_is_refused(tmp_path):
    with pytest.raises(odmiana.InputError, match="1 or more"), odmiana.Index(tmp_path / "index.db") as index:
        index.add([], workers=0)


@given(st.text() | st.text("aeZłŁßæǅİ йЙїЁоo'’-_\u00ad\u0301\u00a0\n1½ﬁ", max_size=12))
def test_folding_by_table_is_folding_by_words(text):
    assert article_words(text) == folded_words(text)


def test_any_long_run_of_capitals_has_a_reading():
    polish = odmiana.load("pl")
    words = [word for row in ARTICLES for word in row["text"].split() if word.istitle() and word.isalpha()]
    assert all(polish.reader.parse(" ".join(words[at : at + 8])) for at in range(0, len(words) - 8, 3))


def test_an_error_in_a_worker_reaches_the_caller_and_the_worker_goes_on():
    with closing(WorkerProcess(partial(partial, bytes.fromhex))) as worker:
        bad, good = worker.submit("no"), worker.submit("6f6b")
        assert isinstance(bad.exception(), ValueError)
        assert good.result() == b"ok"


@pytest.mark.parametrize(("quota", "is_limited"), [("50000 100000", True), ("max 100000", False)])
def test_a_containers_quota_limits_the_cores(monkeypatch, tmp_path, quota, is_limited):
    monkeypatch.setattr(processes, "_CGROUP", tmp_path)
    unlimited = processes.usable_cores()
    (tmp_path / "cpu.max").write_text(quota)
    assert processes.usable_cores() == (1 if is_limited else unlimited)
