import json

import pytest

import odmiana


def gold(tmp_path, *rows):
    path = tmp_path / "gold.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def entity(text, name, **more):
    return {"start": text.index(name), "end": text.index(name) + len(name), **more}


def test_spans_and_base_forms_are_counted_apart(tmp_path):
    text = "Rozmawiał z Janem Kowalskim, potem z Anną Nowak i z Piotrem Zielińskim o psie."
    entities = [
        entity(text, "Janem Kowalskim", base="Jan Kowalski"),
        entity(text, "Anną Nowak", base="Anno Nowak"),
        entity(text, "psie"),
    ]
    result = odmiana.evaluate(gold(tmp_path, {"id": 1, "text": text, "entities": entities}))
    expected = {"precision": 200 / 3, "recall": 200 / 3, "span": 200 / 3, "full": 100 / 3, "inflected": 50}
    assert {name: result.figures[name] for name in expected} == pytest.approx(expected)
    assert [mistake.fault for mistake in result.mistakes[:3]] == [
        "Anna Nowak for Anno Nowak",
        "not in the gold",
        "missed",
    ]


def test_a_gold_base_form_that_completes_the_name_is_not_judged(tmp_path):
    rows = {"name": "Kowalskiego", "base": "Jan Kowalski"}, {"name": "Anna Nowak", "base": "ANNA NOWAK"}
    assert odmiana.evaluate(gold(tmp_path, *rows)).figures == {"kept": 100}


@pytest.mark.parametrize(
    ("row", "cause"),
    [({"text": "abc", "entities": [{"start": 1, "end": 9}]}, "not inside"), ({"name": "Jan"}, "needs"), ([], "object")],
)
def test_bad_gold_is_refused_with_its_line(tmp_path, row, cause):
    with pytest.raises(odmiana.InputError, match=rf"gold\.jsonl:2: .*{cause}"):
        odmiana.evaluate(gold(tmp_path, {"name": "Jan", "base": "Jan"}, row))
