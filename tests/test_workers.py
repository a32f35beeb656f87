import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.analyzers import analysis
from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.folding import article_words
from odmiana.indexer.workers import parallel_records
from odmiana.text import folded_words

ARTICLES = [json.loads(line) for line in (Path(__file__).parents[1] / "demo/articles.jsonl").read_text().splitlines()]


def test_workers_make_the_same_records_in_the_same_order(monkeypatch):
    monkeypatch.setattr(analysis, "BATCH_CHARACTERS", 10_000)
    documents = [odmiana.Document(str(at), row["text"], fields={"n": at}) for at, row in enumerate(ARTICLES)]
    documents += [odmiana.Document("cs", "Setkal se s Andrejem Babišem.", fields={"lang": "cs"})]
    chosen = Analysis(labels=[odmiana.Label("Andrejem Babišem", "no")])
    alone, together = (list(parallel_records(documents, chosen, workers)) for workers in (1, 2))
    assert alone == together
    assert (together[-1].lang, together[-1].mentions) == ("cs", ())
    assert sum(len(record.mentions) for record in together) > len(ARTICLES)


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
