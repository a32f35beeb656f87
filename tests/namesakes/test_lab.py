import json
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from odmiana.lab.namesakes.cases import SHARED_NAME, LabelledName
from odmiana.lab.namesakes.measures import score
from odmiana.namesakes import learned
from odmiana.namesakes.evidence import Evidence
from tests.namesakes.articles import ENGLISH, people_in, rows

GROUPS = st.lists(st.sets(st.sampled_from("abcdef"), min_size=1), min_size=1, max_size=4)


def test_figures_of_a_worked_example():
    figures = score(["abcx"], ["ab", "cd"])  # x is not judged, and d is left alone
    assert figures == pytest.approx(
        {"purity": 75, "inverse_purity": 75, "f": 75, "f_0.2": 75}
        | {"bcubed_precision": 200 / 3, "bcubed_recall": 75, "bcubed": 1200 / 17}
    )
    assert score(["abcd"], ["ab", "cd"])["f_0.2"] == pytest.approx(100 / 1.2)


@given(GROUPS, GROUPS)
def test_bcubed_follows_its_definition(found, truth):
    truth = [*truth, set().union(*found)]
    found = [*found, set().union(*truth)]

    def shared(groups, ours, theirs):
        return sum(ours in group and theirs in group for group in groups)

    everyone = found[-1]
    precision = mean(min(1, shared(truth, a, b) / shared(found, a, b)) for a in everyone for b in everyone)
    assert score(found, truth)["bcubed_precision"] == pytest.approx(100 * precision)
    assert set(score(truth, truth).values()) == {100}


def test_training_gives_weights_that_part_namesakes(tmp_path, monkeypatch, pytorch):
    from odmiana.lab.namesakes import training

    monkeypatch.setattr(training, "NEWS_CASES", 4)
    monkeypatch.setattr(training, "FITS", 2)
    found, corpus = rows(ENGLISH, 16), tmp_path / "news.jsonl"
    with corpus.open("w") as lines:
        for at, row in enumerate(found + [{**row, "entities": [row["id"]]} for row in found]):
            start = row["text"].index("Mark")
            entity = {"start": start, "end": start + len("Mark Johnson"), "id": f"PER-{row['entities'][0]}"}
            print(json.dumps({"id": at, "text": row["text"], "entities": [entity]}), file=lines)
    news = training.news_cases([corpus])
    assert {own.text[slice(*own.spans[0])] for case in news for own in case.documents} == {SHARED_NAME}

    documents = [Evidence(row["id"], row["text"]) for row in found]
    people = [[row["id"] for row in found if row["entities"] == [person]] for person in ENGLISH]
    weights = training.train([LabelledName("Mark Johnson", documents, people)], news)
    assert people_in(learned.group("Mark Johnson", documents, weights)) == [["drummer"], ["geologist"]]
