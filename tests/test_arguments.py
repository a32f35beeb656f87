"""Arguments as programs pass them, in types that are near the documented ones. The articles are model-written."""

import pytest

import odmiana

TEXT = "Radny Jan Kowalski poparł budżet."


@pytest.fixture
def index(target):
    with odmiana.Index(target, lang="pl") as opened:
        opened.add(
            [
                odmiana.Document(7, TEXT, fields={"dział": "Miasto", "strona": 5.0}),
                {"id": "8", "text": TEXT, "strona": 5},
                {"id": "9", "text": TEXT, "strona": 5.5},
            ]
        )
        yield opened


@pytest.mark.parametrize("wanted", [5, 5.0, "5", "5.0", [5]])
def test_a_whole_number_is_found_however_it_was_exported(index, wanted):
    assert {hit.id for hit in index.search("Kowalski", fields={"strona": wanted}).hits} == {"7", "8"}


def test_one_field_or_id_needs_no_list(index):
    assert [hit.fields for hit in index.search("Kowalski", show="dział").hits if hit.fields] == [{"dział": ("Miasto",)}]
    assert b'"as","dzia' in b"".join(index.export("Kowalski", show="dział"))
    assert index.delete(7) == ["7"]


@pytest.mark.parametrize("field", [{"text": None}, {"title": 5}, {"date": "2020-01-01"}, {"fields": None}])
def test_a_document_of_wrong_types_is_rejected_and_the_rest_are_kept(index, field):
    rejections = []
    added = index.add([odmiana.Document("a", **field), odmiana.Document("b", TEXT)], on_reject=rejections.append)
    assert added.written == 1
    assert [str(own).split(" must")[0] for own in rejections] == [f"row 1: a Document's {next(iter(field))}"]


def test_an_unknown_format_is_refused(index):
    with pytest.raises(odmiana.InputError, match="not as 'xlsx'"):
        index.export("Kowalski", "xlsx")


def test_rows_in_the_place_of_documents_are_refused():
    with pytest.raises(odmiana.InputError, match="among Documents"):
        odmiana.group_namesakes("Jan Kowalski", [{"id": "1", "text": TEXT}])
