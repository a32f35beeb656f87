import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana import Label

taxa = odmiana.Taxa()


def bases(text, finder=taxa):
    return [mention.base for mention in finder.extract(text)]


def test_every_part_of_the_papers_long_example():
    name = "Prenolepis (Nylanderia) vividula Erin subsp. guatemalensis Forel var. itinerans Forel"
    first, second = taxa.extract(f"Both {name} and Dolichoderus decollatus are taxonomic names.")
    assert (first.text, first.stage, second.text) == (name, "subspecies", "Dolichoderus decollatus")
    assert [(part.role, part.text) for part in first.parts] == [
        ("genus", "Prenolepis"),
        ("subgenus", "Nylanderia"),
        ("species", "vividula"),
        ("author", "Erin"),
        ("subspecies", "guatemalensis"),
        ("author", "Forel"),
        ("variety", "itinerans"),
        ("author", "Forel"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We found Pseudomyrma arboris-sanctae Emery, latinoda Mayr and tachigalide Forel.",
            ["Pseudomyrma arboris-sanctae", "Pseudomyrma latinoda", "Pseudomyrma tachigalide"],
        ),
        ("Pseudomyrma (Minimyrma) arboris-sanctae Emery", ["Pseudomyrma arboris-sanctae"]),
        ("Additional evidence results from an additional advantage.", []),
        ("It is Lasius niger Forel, 1900, and Forel further concludes nothing.", ["Lasius niger"]),
        ("In the genus Dolichoderus only D. decollatus stings.", ["Dolichoderus decollatus"]),
        ("Only D. decollatus Smith, 1858 stings.", ["D. decollatus"]),
        (
            "Of Lasius flavus and Leptothorax acervorum, L. flavus is the smaller.",
            ["Lasius flavus", "Leptothorax acervorum", "Lasius flavus"],
        ),
        ("See Camponotus lateralis candiotes Emery, 1894 and C. l. candiotes.", ["Camponotus lateralis candiotes"] * 2),
        (
            "See Prenolepis (Nylanderia) vividula, also written Prenolepis Nylanderia vividula.",
            ["Prenolepis vividula"] * 2,
        ),
        ("LASIUS FLAVUS\nWe studied Lasius flavus (Fabricius, 1782).", ["Lasius flavus"] * 2),
        ("Both Homo sapiens and Gorilla gorilla sleep.", ["Homo sapiens", "Gorilla gorilla"]),
        ("W lesie rośnie Pinus sylvestris oraz Betula pendula.", ["Pinus sylvestris", "Betula pendula"]),
        ("Quercus robur Linnaeus, 1753 is an oak.", ["Quercus robur"]),
        ("Gorilla gorilla gorilla Savage, 1847", ["Gorilla gorilla gorilla"]),
        (
            "Unlike F. fusca, it was first recorded in 1999. It is no Formica rufa Linnaeus, 1761.",
            ["Formica fusca", "Formica rufa"],
        ),
        ("Maria visited London yesterday. The data show media bias. A. lateral view; B. dorsal view.", []),
    ],
)
def test_names(text, expected):
    assert bases(text) == expected


@pytest.mark.parametrize(
    ("text", "start", "rule"),
    [
        ("Formica rufa Linnaeus, 1761 digs.", "Formica", "dated author"),
        ("Formica (Serviformica) fusca digs.", "Formica", "subgenus"),
        ("Formica rufa Linnaeus, 1761 digs. A queen of Formica rufa flies.", "Formica rufa f", "lexicon"),
        ("The nests are deep.", "The", "known negative"),
        ("Formica rufa Linnaeus, 1761 digs. Linnaeus pratensis is none.", "Linnaeus p", "scientist"),
        (
            "Formica rufa Linnaeus, 1761 has a carina. The carina, a carina. Formica carina is low.",
            "Formica c",
            "sure negative",
        ),
        ("Formica rufa Linnaeus, 1761 lives near Formica cinerensis.", "Formica c", "classifier"),
        ("It grows by Quercus robur.", "Quercus", "uncertain"),
    ],
)
def test_each_decision_names_its_rule(text, start, rule):
    rules = {own.start: own.reason for own in taxa.propose([text], doubted=True)[0]}
    assert rules[text.index(start)] == rule


def test_a_name_in_the_bibliography_is_set_aside():
    text = "We studied Lasius flavus.\nSeifert, B. 2018. On Formica rufa Linnaeus. Ant Notes 3: 1-9."
    assert bases(text) == ["Lasius flavus"]
    assert [(m.base, m.cited) for m in taxa.extract(text, cited=True)][1] == ("Formica rufa", True)


def test_invisible_marks_and_wrapped_lines_change_no_name():
    text = "We saw Dolicho\u00adderus\u00a0decol\u00adlatus Guérin, 1858 and D.\ndecollatus."
    for variant in text, unicodedata.normalize("NFD", text):
        first, second = taxa.extract(variant)
        assert (first.base, second.base) == ("Dolichoderus decollatus",) * 2
        assert first.text.endswith("1858")


def test_a_label_beats_a_precision_rule_and_a_known_negative():
    labels = [Label("Formica rufa", "no", kind="taxon"), Label("Agelaia constructor", "yes", kind="taxon")]
    text = "Formica rufa Linnaeus, 1761 is no constructor, no constructor at all. Agelaia constructor is."
    assert bases(text) == ["Formica rufa"]
    assert bases(text, odmiana.Taxa(labels=labels)) == ["Agelaia constructor"]


def test_labels_teach_the_classifier_about_other_words():
    def chance(labels):
        finder = odmiana.Taxa(labels=labels)
        text = "It is near Bombus kowalskyx, among many other words that are plainly common ones."
        return max(own.chance for own in finder.propose([text], doubted=True)[0])

    alike = [f"Z. {stem}skyx" for stem in ("nowa", "bel", "mal", "pol", "dun", "kar", "lew", "wil")]
    assert chance([Label(text, "yes", kind="taxon") for text in alike]) > chance([]) + 0.05


PIECES = ["Lasius", "L.", "niger", "flavus", "(Lasius)", "Forel", "1900", "subsp.", "var.", "and", ",", "l.", "LASIUS"]


@given(st.lists(st.sampled_from([*PIECES, "NIGER", "\n", "\u00ad", "e\u0301", "cf.", "(", ")"]), max_size=25))
def test_offsets_cut_out_names_that_never_overlap(pieces):
    text, done = " ".join(pieces), 0
    for mention in taxa.extract(text, cited=True):
        assert done <= mention.start < mention.end
        assert text[mention.start : mention.end] == mention.text
        assert [part.role for part in mention.parts].count("species") == 1
        done = mention.end


def test_a_full_name_finds_its_abbreviation(target):
    rows = [
        {"id": "short", "text": "In the genus Dolichoderus only D. decollatus stings."},
        {"id": "below", "text": "We saw Dolichoderus decollatus subsp. cristatus Forel by a river."},
        {"id": "other", "text": "Both Dolichoderus bispinosus and Rumina decollatus Linnaeus, 1758 live here."},
    ]
    with odmiana.Index(target, kind="taxon") as index:
        index.add(rows)
    with odmiana.Index(target) as index:

        def ids(query):
            return [hit.id for hit in index.search(query).hits]

        assert ids("Dolichoderus decollatus") == ids("dolichoderus decollatus Smith, 1858") == ["short", "below"]
        assert sorted(ids("D. decollatus")) == ["below", "short"]
        assert ids("Dolichoderus decollatus subsp. cristatus") == ids("Dolichoderus decollatus river") == ["below"]
        assert (
            ids("Dolichoderus decollatus de Geer") == ids("Dolichoderus decollatus Smith et al.") == ["short", "below"]
        )
        assert ids("Dolichoderus decollatus River") == ["below"]
        assert ids("Dolichoderus decollatus 2020") == []
        (snippet,) = index.search("Dolichoderus decollatus").hits[0].snippets
        assert [snippet.text[start:end] for start, end in snippet.highlights] == ["D. decollatus"]
        index.add([{"id": "later", "text": "Lasius flavus (Fabricius, 1782) digs."}])
        assert [entry.name for entry in index.people("las")] == ["Lasius flavus"]
        assert (index.info().kind, index.info().is_current) == ("taxon", True)
    with (
        pytest.raises(odmiana.InputError, match="holds names of the kind taxon"),
        odmiana.Index(target, kind="person") as index,
    ):
        index.add(rows)


@pytest.mark.parametrize(
    ("refused", "text", "left"),
    [
        ("Lasius niger", "Lasius (Lasius) niger Linnaeus, 1758 or L. niger Linnaeus, 1758", []),
        ("Lasius niger subsp. alienus", "Lasius niger subsp. alienus or Lasius niger Forel, 1900", ["Lasius niger"]),
    ],
)
def test_a_no_holds_however_the_name_is_written(refused, text, left):
    assert bases(text, odmiana.Taxa(labels=[Label(refused, "no", kind="taxon")])) == left


def test_a_yes_holds_in_capitals():
    assert bases("ON LASIUS NIGER", odmiana.Taxa(labels=[Label("Lasius niger", "yes", kind="taxon")])) == [
        "Lasius niger"
    ]


def test_linnaeus_is_told_from_an_abbreviated_genus():
    text = "Fagus sylvatica L. occurs with Lasius flavus L. brunneus and others."
    assert [mention.text for mention in taxa.extract(text)] == ["Fagus sylvatica L.", "Lasius flavus", "L. brunneus"]
