import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import odmiana
from odmiana.namesakes import learned
from odmiana.namesakes.bags import Bags
from odmiana.namesakes.evidence import METHODS, Evidence
from odmiana.namesakes.grouping import group
from odmiana.namesakes.markup import parse_page
from odmiana.namesakes.tokens import Words
from odmiana.people.bearers import LONGEST_TEXT, gather
from tests.namesakes.articles import ENGLISH, POLISH, people_in, rows


def documents(found):
    return [odmiana.Document(row["id"], row["text"]) for row in found]


def test_inflected_namesakes_are_parted_and_labelled():
    found = odmiana.group_namesakes("Jan Kowalski", documents(rows(POLISH)))
    assert people_in(found.groups) == [["doctor"], ["keeper"]]
    doctor, keeper = found.groups
    assert (doctor.size, keeper.size) == (8, 8)
    assert "kardiolog" in doctor.label.lower()
    assert "bramkarz" in keeper.label.lower()
    assert doctor.people == ("Ewa Malinowska",)


def test_an_article_that_names_somebody_else_is_in_no_group():
    other = {"id": "other", "text": "Kardiolog Janina Kowalska przeszczepiła serce."}
    assert odmiana.group_namesakes("Jan Kowalski", documents([*rows(POLISH), other])).ungrouped == ("other",)


def test_a_language_with_no_pack_is_grouped_too():
    found = odmiana.group_namesakes("Mark Johnson", documents(rows(ENGLISH)))
    assert people_in(found.groups) == [["drummer"], ["geologist"]]


def test_given_names_part_the_bearers_of_a_surname_however_alike_their_articles():
    keeper = {"keeper": POLISH["keeper"]}
    twins = rows(keeper) + rows({"twin": POLISH["keeper"]}, given="Adam")
    groups = odmiana.group_namesakes("Kowalski", documents(twins), lang="pl").groups
    assert people_in(groups) == [["keeper"], ["twin"]]
    assert [own.label.split(" · ")[0] for own in groups] == ["Jan", "Adam"]


@pytest.mark.parametrize(("people", "name"), [(POLISH, "Jan Kowalski"), (ENGLISH, "Mark Johnson")])
def test_documents_beyond_the_sample_join_its_groups(people, name):
    found = odmiana.group_namesakes(name, documents(rows(people, each=learned.SAMPLE)))
    assert people_in(found.groups) == [[person] for person in sorted(people)]
    assert [own.size for own in found.groups] == [learned.SAMPLE] * 2


def test_memory_does_not_grow_with_the_square_of_the_hits():
    peaks = []
    for each in (1000, 4000):
        evidence = [Evidence(row["id"], row["text"]) for row in rows(ENGLISH, each)]
        tracemalloc.start()
        group("Mark Johnson", evidence)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]


def test_a_page_on_two_people_is_in_both_groups_and_an_empty_one_in_none():
    both = " ".join(f"{leads[0]} {facts}" for leads, facts in ENGLISH.values())
    found = odmiana.group_namesakes(
        "Mark Johnson", documents([*rows(ENGLISH, 20), {"id": "both", "text": both}, {"id": "empty", "text": " "}])
    )
    assert ["both" in own.ids for own in found.groups] == [True, True]
    assert found.ungrouped == ("empty",)


PIECES = [
    "Mark",
    "Johnson",
    "M.",
    "jazz",
    "Łódź",
    "1984",
    ",",
    "\n",
    "—",
    "😀",
    "\u0301",
    "\u00ad",
    "\ud800",
    "\0",
    "ß",
]


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), max_size=7), st.sampled_from(METHODS))
def test_any_documents_are_all_accounted_for_in_any_order(texts, method):
    evidence = [Evidence(str(at), text, title=text) for at, text in enumerate(texts)]
    found, backwards = (group("Mark Johnson", own, method) for own in (evidence, evidence[::-1]))
    placed = {own for each in found.groups for own in each.ids}
    assert sorted([*placed, *found.ungrouped]) == [own.id for own in evidence]
    assert all(each.label and each.size == len(set(each.ids)) for each in found.groups)
    assert [set(each.ids) for each in found.groups] == [set(each.ids) for each in backwards.groups]


def test_spellings_of_a_word_have_one_key():
    words = Words(["Prezydent prezy\u00addentowi", "Z\u0307ÓŁW żółw zolw"])
    assert [words.written(at) for at in (1, 2)] == ["prezy\u00addentowi", "Z\u0307ÓŁW"]
    assert len(set(words.keys[:2])) == len(set(words.keys[2:])) == 1
    assert words.owners.tolist() == [0, 0, 1, 1, 1]


def test_occupations_are_found_beside_the_name_in_its_own_sentence():
    texts = [
        "It rained. Surgeon Mark T. Johnson left",
        "Mark Johnson, a pilot. Later",
        "Yes, it is – says Mark Johnson",
    ]
    bags = Bags("Mark Johnson", [Evidence(text, text) for text in texts])
    assert [bags.words.written(at) for at in bags.is_occupation.nonzero()[0]] == ["Surgeon", "pilot"]


def test_a_long_text_keeps_its_mentions():
    text = "Padał deszcz. " * 2000 + "Mówił o tym Jan Kowalski. " + "Wiał wiatr. " * 900 + "List do Jana Kowalskiego."
    (evidence,) = gather("Jan Kowalski", [odmiana.Document("1", text)], "pl")
    assert len(evidence.text) < LONGEST_TEXT < len(text)
    assert [evidence.text[start:end] for start, end in evidence.spans] == ["Jan Kowalski", "Jana Kowalskiego"]


def test_a_page_gives_its_parts():
    page = parse_page(
        '<title>Home</title><meta name="Keywords" content="jazz"><script>x</script>'
        '<p>A <b>drummer</b> here</p><p><a href="mailto:m@example.org">Write</a>'
    )
    assert page == ("A drummer here\nWrite", "Home", "jazz", "drummer", ("mailto:m@example.org",))
    assert parse_page("<!-- -->").text == ""


def test_bad_arguments_are_refused():
    with pytest.raises(odmiana.InputError, match="is not a name"):
        odmiana.group_namesakes("?", [])
    with pytest.raises(odmiana.InputError, match="unknown method"):
        odmiana.group_namesakes("Jan Kowalski", [], method="best")
