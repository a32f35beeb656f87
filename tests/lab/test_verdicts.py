"""What the teacher's verdicts add to a training text."""

import pytest

from odmiana.lab.packs.material import LabelledSpan, LabelledText, Material, Recipe
from odmiana.lab.tagger.offices import tag_offices
from odmiana.lab.tagger.verdicts import WordVerdict, with_verdicts

TEXT = "Wczoraj J. Wrona spotkał Sowę w Kaliszu."
FIRST, LATER, TOWN = [0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0.1, 0, 0, 0.9, 0]


def labels(chances, spans=()):
    verdicts = [WordVerdict(at := TEXT.index(word), at + len(word), own) for word, own in chances.items()]
    text = with_verdicts(LabelledText(TEXT, list(spans), "news", "birds"), verdicts)
    return [(TEXT[span.start : span.end], span.label) for span in text.spans]


def test_words_are_joined_into_names():
    found = labels({"J": FIRST, "Wrona": LATER, "Sowę": FIRST, "Kaliszu": TOWN})
    assert found == [("J. Wrona", "person"), ("Sowę", "person"), ("Kaliszu", "place")]


def test_one_doubtful_word_keeps_its_whole_name_out_of_training():
    assert labels({"J": FIRST, "Wrona": [0.5, 0, 0.5, 0, 0]}) == [("J. Wrona", "unsure")]


def test_a_later_word_with_no_first_one_is_not_taught():
    assert labels({"Wrona": LATER}) == [("Wrona", "unsure")]


def test_peoples_labels_stay():
    assert labels({"Kaliszu": FIRST}, [LabelledSpan(32, 39, "place")]) == [("Kaliszu", "place")]


@pytest.mark.parametrize(("spans", "label"), [([], "person"), ([LabelledSpan(32, 39, "place")], "unsure")])
def test_it_takes_more_to_add_a_name_to_a_text_that_people_labelled(spans, label):
    assert labels({"Sowę": [0.2, 0.8, 0, 0, 0]}, spans)[-1] == ("Sowę", label)


def test_offices_are_tagged_in_every_case():
    material = Material(Recipe.bundled("cs"))
    for word in ("prezident", "prezidentem", "prezidentského", "prof", "profil"):
        material.tags[word].add("common")
    tag_offices(material)
    assert [word for word, tags in material.tags.items() if "office" in tags] == ["prezident", "prezidentem", "prof"]
