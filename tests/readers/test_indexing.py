"""What `index` stops for and reports."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.analyzers.detection import language_code
from odmiana.cli.indexing import index as index_command
from odmiana.errors import InputError
from odmiana.model import Document
from tests.readers.files import write

FIRST = "id,text\n1,Bibliotekę otworzyła Ewa Wójcik.\n2,Konkurs wygrał Adam Wiśniewski.\n"
SECOND = "id,text\n1,Budżet przedstawił Piotr Lis.\n2,Wystawę przygotowała Olga Bem.\n"
POLISH = "Medal wręczono Adamowi Wiśniewskiemu, który od dawna uczy w naszej szkole. "
ENGLISH = "The council met on Monday to discuss the budget and the future of the old library. "


def index(*arguments):
    result = CliRunner().invoke(index_command, [*arguments, "--index", "a.db"])
    return result.exit_code, result.output + str(result.exception or "")


def test_unrelated_documents_are_not_erased(target):
    first, second = (list(odmiana.read(write("a.csv", table))) for table in (FIRST, SECOND))
    with odmiana.Index(target, lang="pl") as opened:
        opened.add(first)
        with pytest.raises(InputError, match=r"2 unrelated.*--id-prefix.*--replace"):
            opened.add(second)
        assert opened.search("Ewa Wójcik").total == 1
        edited = opened.add([*(Document(own.id, own.text + " Koniec.") for own in first), Document("3")])
        assert (edited.added, edited.replaced) == (1, 2)
        assert opened.add(second, replace=True).replaced == 2


def test_the_ways_on_from_a_clash_in_one_run():
    write("a.csv", FIRST), write("b.csv", SECOND)
    assert "stopped before replacing 2" in index("a.csv", "b.csv")[1]
    assert index("a.csv")[1].endswith("2 added, 0 replaced\n")
    assert index("b.csv", "--id-prefix", "b-")[1].endswith("2 added, 0 replaced\n")
    assert index("b.csv", "--replace")[1].endswith("0 added, 2 replaced\n")


def test_a_dry_run_shows_the_rows_and_writes_nothing():
    status, output = index(write("a.csv", FIRST), "--dry-run")
    assert (status, Path("a.db").exists()) == (0, False)
    assert ["Names", "Ewa", "Wójcik"] in [line.split() for line in output.splitlines()]


def test_documents_with_no_pack_are_reported():
    assert "1 document read with no language pack (en 1)" in index(write("a.txt", ENGLISH))[1]


@pytest.mark.parametrize(
    ("text", "declared", "code"),
    [
        (POLISH, "en-US", "pl"),
        (POLISH, "cs", "pl"),
        (ENGLISH * 4 + POLISH * 4, "", "pl"),
        (ENGLISH * 20 + POLISH + ENGLISH * 20, "", "en"),
        (ENGLISH, "pl", "pl"),
        ("Adam Lis", "cs", "cs"),
    ],
    ids=range(6),
)
def test_the_text_outweighs_a_declared_language(text, declared, code):
    assert language_code(Document("1", text, fields={"lang": declared}), ["pl", "cs"]) == code
