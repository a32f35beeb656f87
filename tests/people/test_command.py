import csv
import io
import json

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from odmiana.people.results import Entry, Form


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("people") / "index.db")
    with odmiana.Index(path) as index:
        index.add([{"id": 1, "text": "Poseł Jan Kowalski rozmawiał z Ewą Żółtowską.", "date": "2020-01-01"}])
    return lambda *arguments: CliRunner().invoke(main, ["people", "--index", path, *arguments], catch_exceptions=False)


def cells(result):
    assert result.stdout_bytes.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))


def test_table_json_and_csv(run):
    assert run("ewa").stdout.splitlines()[1].split("  ")[-3:] == [
        "Ewą Żółtowską (1)",
        "Jan Kowalski (1, PMI 0.0)",
        "ewa-zoltowska",
    ]
    assert json.loads(run("jan", "kow", "--json").stdout) == {
        "id": "jan-kowalski",
        "name": "Jan Kowalski",
        "documents": 1,
        "forms": [{"text": "Jan Kowalski", "documents": 1}],
        "companions": [{"id": "ewa-zoltowska", "name": "Ewa Żółtowska", "documents": 1, "pmi": 0.0}],
    }
    rows = cells(run("--all", "--brief", "--csv"))
    assert rows == [
        ["name", "documents", "id"],
        ["Ewa Żółtowska", "1", "ewa-zoltowska"],
        ["Jan Kowalski", "1", "jan-kowalski"],
    ]


def test_names_stay_text(run, monkeypatch):
    monkeypatch.setattr(
        odmiana.Index, "people", lambda *_, **__: [Entry("x", "\t=1+1\x1b[2J", 1, (Form("@A1", 1),), ())]
    )
    assert cells(run("--csv"))[1] == ["' =1+1 [2J", "1", "'@A1 (1)", "", "x"]
    assert "=1+1 [2J" in run().stdout


def test_nobody_and_misuse(run):
    nobody = run("--since", "2021-01-01")
    assert (nobody.exit_code, nobody.stdout, nobody.stderr) == (0, "", "Nobody is named in these documents.\n")
    assert run("--json", "--csv").exit_code == 2
