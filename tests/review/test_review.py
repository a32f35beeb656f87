import json
import os
import pty
import select
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from odmiana.labels import read_labels
from tests.review.texts import PERSONS, TAXA


def questions(review):
    while question := review.question():
        yield question
        review.skip()


def test_the_commonest_doubt_comes_first_and_an_answer_settles_its_like(tmp_path):
    review = odmiana.Review(TAXA, tmp_path / "labels.jsonl", kind="taxon")
    question = review.question()
    assert (question.text, question.occurrences) == ("Quercus robur", 3)
    assert [context.document for context in question.contexts] == ["a", "b", "b"]
    review.answer(True)
    assert "Quercus robur" not in [own.text for own in questions(review)]
    (mention,) = odmiana.Taxa(labels=tmp_path / "labels.jsonl").extract("The genus Quercus: Q. robur is tall.")
    assert (mention.base, mention.stage) == ("Quercus robur", "lexicon")


@pytest.mark.parametrize("is_name", [True, False])
def test_an_answer_about_a_person_settles_it_for_later_reviews(is_name):
    review = odmiana.Review(PERSONS, [], lang="pl")
    asked = review.question().text
    review.answer(is_name)
    assert asked not in [own.text for own in questions(odmiana.Review(PERSONS, review.labels, lang="pl"))]
    found = odmiana.load("pl", labels=review.labels).extract_many(document.text for document in PERSONS)
    assert (asked in [mention.text for mentions in found for mention in mentions]) == is_name


def test_undo_goes_back_through_answers_and_skips(tmp_path):
    everything = list(questions(odmiana.Review(PERSONS, [], lang="pl")))
    review = odmiana.Review(PERSONS, path := tmp_path / "labels.jsonl", lang="pl")
    review.answer(True)
    review.skip()
    review.answer(False)
    assert [review.undo() for _ in range(4)] == [True, True, True, False]
    assert read_labels(path) == ()
    assert len(everything) > 2
    assert list(questions(review)) == everything


class Terminal:
    def __init__(self, *arguments):
        self.screen, its_end = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
        self.process = subprocess.Popen([sys.executable, "-m", "odmiana", *arguments], **streams)
        os.close(its_end)
        self.shown = ""

    def wait_for(self, text):
        """What was shown up to the text."""
        seen, deadline = b"", time.monotonic() + 60
        while text.encode() not in seen:
            assert select.select([self.screen], [], [], deadline - time.monotonic())[0], seen
            seen += os.read(self.screen, 4096)
        self.shown += seen.decode(errors="replace")
        return seen.decode(errors="replace")

    def press(self, keys, then="quit > "):
        time.sleep(0.2)  # what is typed before the terminal goes raw is dropped
        os.write(self.screen, keys.encode())
        return self.wait_for(then)

    def exit_code(self):
        code = self.process.wait(60)
        os.close(self.screen)
        return code


@pytest.fixture
def terminal(tmp_path):
    rows = [{"id": own.id, "text": own.text.replace("Górnika", "Górnika \x1b[2J")} for own in PERSONS]
    (tmp_path / "news.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    terminal = Terminal("review", str(tmp_path / "news.jsonl"), "--lang", "pl", "--labels", str(tmp_path / "labels"))
    terminal.wait_for("quit > ")
    return terminal


def test_every_key_in_a_terminal(terminal, tmp_path):
    terminal.press("n")
    assert [label.answer for label in read_labels(tmp_path / "labels")] == ["no"]
    assert "Taken back" in terminal.press("u")
    terminal.press("s")
    terminal.press("Y")
    terminal.press("b", then="Base form")
    assert "is no name" in terminal.press("123\r")
    terminal.press("b", then="Base form")
    terminal.press("Łoś\r")
    terminal.press("q", then="Saved 2 answers")
    assert terminal.exit_code() == 0
    assert sorted((label.answer, label.base) for label in read_labels(tmp_path / "labels")) == [
        ("yes", ""),
        ("yes", "Łoś"),
    ]
    assert "\x1b[2J" not in terminal.shown


@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_a_stopped_review_keeps_its_answers(terminal, tmp_path, stop):
    terminal.press("y")
    if stop == "kill":
        terminal.process.kill()
    else:
        assert "Traceback" not in terminal.press("\x03", then="Saved 1 answer")
    assert terminal.exit_code() == (-signal.SIGKILL if stop == "kill" else 0)
    assert len(read_labels(tmp_path / "labels")) == 1


def test_an_index_is_reviewed_in_its_own_kind_with_answers_from_a_pipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with odmiana.Index(kind="taxon") as index:
        index.add(TAXA)
    result = CliRunner().invoke(main, ["review"], input="yes\n")
    assert result.exit_code == 0
    assert read_labels("labels.jsonl") == (odmiana.Label("Quercus robur", "yes", kind="taxon"),)


def test_gold_answers_raise_the_score(tmp_path):
    text = "Quercus robur shades the plot. Warszawa stolica is far off."
    (gold := tmp_path / "gold.jsonl").write_text(json.dumps({"text": text, "names": [{"start": 0, "end": 13}]}))
    alone, answered = (odmiana.evaluate(gold, kind="taxon", answers=answers).figures for answers in (0, 10))
    assert alone["span"] < answered["span"] == 100
    assert (answered["questions"], answered["answers"], answered["coverage"], answered["quality"]) == (2, 2, 60, 60)


def test_a_review_of_an_index_keeps_its_labels_and_its_language(tmp_path):
    earlier = [odmiana.Label("Jan Kowalski", "no")]
    with odmiana.Index(tmp_path / "news.db", lang="pl", labels=earlier) as index:
        index.add([{"id": 1, "text": "Akcje Sokoła tanieją.", "lang": "en"}])
    with odmiana.Index(tmp_path / "news.db") as index:
        odmiana.Review(index, tmp_path / "labels.jsonl").answer(False)
    assert [label.text for label in read_labels(tmp_path / "labels.jsonl")] == ["Jan Kowalski", "Sokoła"]


def test_a_labels_file_that_cannot_be_written_is_refused_before_any_question(tmp_path):
    with pytest.raises(odmiana.InputError, match="cannot save answers"):
        odmiana.Review([{"text": "Akcje Kmity tanieją."}], tmp_path / "missing" / "labels.jsonl")


def test_a_path_is_no_list_of_documents():
    with pytest.raises(odmiana.InputError, match=r"odmiana\.read"):
        odmiana.Review("news.jsonl", [])
