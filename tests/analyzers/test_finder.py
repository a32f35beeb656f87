import gc
import json
from pathlib import Path

import pytest

import odmiana
from odmiana import Label
from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.finder import Proposal
from odmiana.analyzers.persons.extraction import Persons
from odmiana.analyzers.settings import IndexSettings
from odmiana.analyzers.tagger.extraction import Tagger

ROOT = Path(__file__).parents[2]
ARTICLES = [json.loads(line)["text"] for line in (ROOT / "demo/articles.jsonl").read_bytes().splitlines()]
polish = odmiana.load("pl")


class ListFinder:
    """A finder that knows only spans and chances."""

    def __init__(self, *names):
        self.names = names

    def propose(self, texts, *, doubted=False):
        assert gc.isenabled(), "extraction must leave the host's garbage collector running"
        return [
            [Proposal(at, at + len(name), 0.8, "list") for name in self.names if (at := text.find(name)) >= 0]
            for text in texts
        ]


def test_another_finders_names_are_read_linked_and_overruled():
    text = "Rozmowa z Markiem Belką trwa. Zdaniem Belki myli się Anna Nowak."
    persons = Persons(
        polish.pack, polish.reader, (Label("Anna Nowak", "no"),), ListFinder("Markiem Belką", "Belki", "Anna Nowak")
    )
    found, nothing = persons.analyse([text, ""])
    assert [(own.person, own.stage) for own in found] == [("Marek Belka", "list")] * 2
    assert nothing == []


def test_cases_are_predicted_for_another_finder_as_for_the_tagger():
    tagger = Tagger(polish.pack, polish.declension)
    text = "\n".join(ARTICLES[:20])
    (own,) = tagger.propose([text])
    bare = tagger.with_contexts(text, [Proposal(span.start, span.end) for span in own])
    assert len(own) > 20
    assert [span.context for span in bare] == [pytest.approx(span.context, abs=1e-5) for span in own]


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_an_irrelevant_label_changes_no_mention(answer):
    plain = list(polish.analyse(ARTICLES))
    assert "document" in {mention.stage for mentions in plain for mention in mentions}
    assert list(odmiana.load("pl", labels=[Label("Xyzzy Qwrt", answer)]).analyse(ARTICLES)) == plain


def test_a_smaller_cache_belongs_to_one_analysis():
    usual = Analysis(lang="pl")
    small = usual.with_cache(7)
    assert small.chosen.reader.parse.cache_info().maxsize == 7
    assert usual.chosen.reader is polish.reader is not small.chosen.reader


def test_the_settings_of_format_1_are_written_back_unchanged():
    head = json.loads((ROOT / "tests/formats/index-1.ndjson").read_bytes().splitlines()[0])
    stored = head["mappings"]["_meta"]["odmiana"]["settings"]
    settings = IndexSettings.from_stored(stored)
    assert (settings.packs, len(settings.fingerprints)) == ({"pl": "pl", "cs": "cs"}, 2)
    assert settings.stored() == stored | {"pack_digests": ""}
