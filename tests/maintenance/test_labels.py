import json

import pytest

import odmiana
from odmiana import Label
from odmiana.labels import append_labels, read_labels
from tests.maintenance.sites import create, naming

TEXT = "Nagrodę wręczono Janowi Kowalskiemu. Na Ratuszu czekała Anna Nowak. Rozmawiano z Markiem Belką."
LABELS = [Label("Anna Nowak", "no"), Label("Ratuszu", "yes", "Ratusz"), Label("Markiem Belką", "yes", "Mark Belka")]


def people(text, labels):
    return [(mention.base, mention.stage) for mention in odmiana.load("pl", labels=labels).extract(text)]


def test_a_label_beats_the_model_however_sure():
    assert [base for base, _ in people(TEXT, [])] == ["Jan Kowalski", "Anna Nowak", "Marek Belka"]
    assert people(TEXT, LABELS)[1:] == [("Ratusz", "label"), ("Mark Belka", "label")]


def test_a_base_form_that_no_reading_has_is_kept():
    polish = odmiana.load("pl", labels=[Label("Chue Guevarze", "yes", "Che Guevara")])
    assert polish.base("CHUE GUEVARZE") == polish.extract("Film o Chue Guevarze.")[0].person == "Che Guevara"


def test_a_no_about_one_word_leaves_the_names_that_hold_it():
    found = people("Marek Kałuża strzelił gola. Marek się cieszył.", [Label("Marek", "no")])
    assert [base for base, _ in found] == ["Marek Kałuża"]


def test_a_yes_does_not_cut_a_longer_name_or_take_a_common_word_or_a_street():
    found = people(
        "Jan Wilk mieszka przy ul. Wilka, gdzie wilk nie chodzi.", [Label("Wilk", "yes"), Label("Wilka", "yes")]
    )
    assert [base for base, _ in found] == ["Jan Wilk"]


def test_a_label_keeps_to_its_language_and_kind():
    assert people(TEXT, [Label("Anna Nowak", "no", lang="cs"), Label("Anna Nowak", "no", kind="taxon")]) == people(
        TEXT, []
    )


def test_the_last_row_counts_and_a_file_may_be_edited(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text('\ufeff{"text": "Lis", "answer": "no"}\r\n\r\n{"text": "Kot", "answer": "no"}', encoding="utf-8")
    append_labels(path, (Label("LIS", "yes"),))
    append_labels(path, (Label("Kot", "undone"),))
    assert read_labels(path) == (Label("LIS", "yes"),)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"text": "Lis", "answer": "maybe"}', ":2: not a label"),
        ('{"text": "Lis", "answer": "yes", "bsae": "Lis"}', ":2: not a label.*bsae"),
        ('{"text": "12", "answer": "yes"}', ":2: '12' is no name"),
        ('{"text": "Lis", "answer": "no", "base": "Lis"}', ":2: a base form goes only with a yes"),
        ('{"format": 2, "span": "Lis"}', ":2: the label has format 2"),
    ],
)
def test_a_bad_row_is_named_and_the_file_is_left_alone(tmp_path, row, message):
    path = tmp_path / "labels.jsonl"
    path.write_text(text := f'{{"text": "Kot", "answer": "no"}}\n{row}\n')
    with pytest.raises(odmiana.InputError, match=message):
        odmiana.Review([], path)
    assert path.read_text() == text


def test_an_index_keeps_its_labels_for_later_runs(home):
    def listed():
        with odmiana.Index(home) as index:
            return {entry.name: entry.documents for entry in index.people(brief=True)}, index.info().is_current

    with odmiana.Index(home, lang="pl") as index:
        index.add([{"id": 1, "text": TEXT}])
    with odmiana.Index(home, lang="pl", labels=LABELS) as index:
        index.add([{"id": 2, "text": TEXT}])
    with odmiana.Index(home, lang="pl") as index:
        index.add([{"id": 3, "text": TEXT}])
        assert index.search("Ratusz").persons[0].name == "Ratusz"
    # The register already applies the labels to the first document, though its record is not current.
    assert listed() == ({"Jan Kowalski": 3, "Mark Belka": 3, "Ratusz": 3}, False)
    odmiana.reindex(home)
    assert listed() == ({"Jan Kowalski": 3, "Mark Belka": 3, "Ratusz": 3}, True)
    odmiana.reindex(home, labels=[])
    assert listed() == ({"Jan Kowalski": 3, "Anna Nowak": 3, "Marek Belka": 3}, True)


def test_reindex_keeps_the_kind(home):
    with odmiana.Index(home, kind="taxon") as index:
        index.add([{"id": 1, "text": "Lasius flavus (Fabricius, 1782) and Formica rufa Linnaeus, 1761 dig."}])
    odmiana.reindex(home, labels=[Label("Formica rufa", "no", kind="taxon")])
    with odmiana.Index(home) as index:
        assert [entry.name for entry in index.people()] == ["Lasius flavus"]


def test_enrich_applies_new_labels_and_keeps_them(site):
    create(site, {"a": {"text": TEXT}})
    odmiana.enrich(site, "text", lang="pl")
    assert naming(site, "Anna Nowak") == ["a"]
    assert odmiana.enrich(site, labels=LABELS).changed == 1
    assert odmiana.enrich(site).changed == 0
    assert (naming(site, "Anna Nowak"), naming(site, "Mark Belka")) == ([], ["a"])


def test_the_rewriter_takes_the_labels():
    def rewritten(text, labels):
        return json.dumps(
            odmiana.Rewriter(labels=labels).rewrite({"query": {"match": {"text": text}}}), ensure_ascii=False
        )

    assert "Anny Nowak" in rewritten("Anna Nowak", [])
    assert "Anny Nowak" not in rewritten("Anna Nowak", LABELS)
    assert "Ratuszem" not in rewritten("ratusz", [])
    assert "Ratuszem" in rewritten("ratusz", LABELS)
    assert "Marek" not in rewritten("Markiem Belką", LABELS)


@pytest.mark.parametrize(
    ("answers", "is_found"),
    [
        ([("yes", "pl"), ("no", "")], False),
        ([("yes", ""), ("no", "pl")], False),
        ([("no", "pl"), ("undone", "")], True),
        ([("no", ""), ("yes", "cs")], False),
    ],
)
def test_the_last_row_counts_across_languages(answers, is_found):
    labels = [Label("Anna Nowak", answer, lang=lang) for answer, lang in answers]
    assert ("Anna Nowak" in [base for base, _ in people(TEXT, labels)]) == is_found


@pytest.mark.parametrize(
    "label", [Label("Lis", "maybe"), Label("Lis\ud800", "no"), Label("Lis", "no", lang="polish"), "Lis"]
)
def test_a_programs_labels_are_checked_like_a_files(label):
    with pytest.raises(odmiana.InputError):
        odmiana.load("pl", labels=[label])


def test_an_index_with_no_documents_yet_keeps_its_kind_and_labels(home):
    with odmiana.Index(home, kind="taxon", labels=LABELS) as index:
        index.add([])
    with odmiana.Index(home) as index:
        assert (index.info().kind, index.info().labels) == ("taxon", 3)


@pytest.mark.parametrize(
    ("label", "text", "found"),
    [
        ("Ratusz", "Firma Ratusz-Trans.", []),
        ("Ratusz Wieża", "Ratusz\n\nWieża", []),
        ("Straß", "Dom Straß.", ["Straß"]),
    ],
)
def test_a_yes_finds_whole_names_only(label, text, found):
    assert [base for base, stage in people(text, [Label(label, "yes", label)]) if stage == "label"] == found


def test_a_corrected_reading_gives_the_label_as_its_reason():
    (reading,) = odmiana.load("pl", labels=[Label("Kmity", "yes", "Sokół")]).lemmatize("Kmity")
    assert (reading.base, reading.reason, len(reading.cases)) == ("Sokół", "label", 7)
