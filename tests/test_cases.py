"""Small hard cases, of kinds that other tools get wrong. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

import odmiana
from odmiana.text import folded_words

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "data/cases.jsonl").read_text(encoding="utf-8").splitlines()
]
KNOWN_FAULTS = {
    "РУМЕН РАДЕВ ПРИСТИГНА ВЪВ ВАРНА": "the name is missed in a Bulgarian headline",
}


def of_kind(kind, key):
    return [
        pytest.param(
            case,
            id=case[key],
            marks=[pytest.mark.xfail(reason=KNOWN_FAULTS[case[key]], strict=True)] if case[key] in KNOWN_FAULTS else [],
        )
        for case in CASES
        if case["kind"] == kind
    ]


@pytest.mark.parametrize("case", of_kind("lemma", "name"))
def test_lemma(case):
    assert odmiana.load(case["lang"]).base(case["name"]) in case["accept"]


@pytest.mark.parametrize("case", of_kind("extract", "text"))
def test_extract(case):
    mentions = odmiana.load(case["lang"]).extract(case["text"])
    assert {frozenset(mention.person.split()) for mention in mentions} == {frozenset(n.split()) for n in case["people"]}
    assert len(mentions) == case.get("mentions", len(case["people"]))


@pytest.mark.parametrize("case", of_kind("search", "query"))
def test_search(case, tmp_path):
    with odmiana.Index(tmp_path / "cases.db", lang=case["lang"]) as index:
        index.add({"id": text, "text": text} for text in case["match"] + case["no_match"])
        hits = index.search(case["query"]).hits
    # A text that is not about the person is still found as words if it has the query as typed.
    typed = f" {folded_words(case['query'])} "
    unwanted = [hit for hit in hits if hit.id not in case["match"]]
    assert all(hit.found_as == "words" and typed in f" {folded_words(hit.id)} " for hit in unwanted)
    assert {hit.id for hit in hits} >= set(case["match"])


@pytest.mark.parametrize("case", of_kind("match", "name"))
def test_match(case):
    assert bool(odmiana.match([case["name"]], [case["candidate"]], case["lang"])[0]) is case["expect"]
