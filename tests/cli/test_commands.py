import json
import socket
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from odmiana.cli import main

NEWS = [
    {"id": 1, "title": "Nagroda", "content": "Wręczono ją Janowi Kowalskiemu.", "pub_date": "21 kwietnia 2018 | 14:35"},
    {"id": 2, "content": "Janina Kowalska \x1b[2J wygrała konkurs.", "division": "Kultura"},
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ODMIANA_INDEX", raising=False)
    (tmp_path / "news.jsonl").write_text("".join(json.dumps(row) + "\n" for row in NEWS), encoding="utf-8")
    return lambda *arguments, stdin=None: CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_index_search_delete_info(run, target):
    assert run("index", "news.jsonl", "--index", target).exit_code == 0
    shown = run("search", "jan", "kowalski", "--index", target, "--explain", "--since", "21.04.2018").stdout
    assert "1 hit for person Jan Kowalski" in shown
    assert "Wręczono ją *Janowi Kowalskiemu*." in shown
    assert "same name" in shown
    deleted = rows(run("delete", "1", "7", "--index", target, "--json"))
    assert deleted == [{"id": "1", "deleted": True}, {"id": "7", "deleted": False}]
    assert rows(run("info", "--index", target, "--json"))[0]["documents"] == 1


def test_each_query_of_a_file_gets_its_line(run, tmp_path):
    run("index", "news.jsonl")
    (tmp_path / "queries.txt").write_text(f"Janina Kowalska\n{'a ' * 40}\nPiotr Nowak\n", encoding="utf-8")
    result = run("search", "--queries", "queries.txt", "--all", "--json", "--field", "division=kultura")
    assert [[hit["id"] for hit in row["hits"]] for row in rows(result)] == [["2"], [], []]
    assert (result.exit_code, "queries.txt:2: the query is too long" in result.stderr) == (1, True)


def test_a_document_cannot_drive_the_terminal(run):
    run("index", "news.jsonl")
    shown = CliRunner().invoke(main, ["search", "Janina Kowalska"], color=True).stdout
    assert "wygrała" in shown
    assert "\x1b[2J" not in shown


def test_a_bad_row_is_reported_and_the_rest_indexed(run, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"id": 1, "text": "a"}\n{"id": 2,\n{"id": 3, "text": "c"}\n', encoding="utf-8")
    result = run("index", "bad.jsonl")
    assert result.exit_code == 1
    assert result.stderr.startswith("bad.jsonl:2: ")
    assert rows(run("info", "--json"))[0]["documents"] == 2


def assert_one_line(result, words):
    assert (result.exit_code, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert words in line


def test_a_missing_index_gets_one_line(run, target):
    assert_one_line(run("search", "Jan", "--index", target), "no index")


def test_a_missing_source_gets_one_line_and_makes_no_index(run, tmp_path):
    assert_one_line(run("index", "nothing.jsonl"), "nothing.jsonl")
    assert not (tmp_path / "odmiana.db").exists()


def test_an_unreachable_server_gets_one_line(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert_one_line(run("search", "Jan", "--index", f"http://{address}/news"), address)


def test_a_wrong_password_gets_one_line_that_does_not_show_it(run, secure_server, monkeypatch):
    monkeypatch.setenv("ODMIANA_CA_FILE", secure_server["ca_file"])
    monkeypatch.setenv("ODMIANA_USERNAME", "elastic")
    monkeypatch.setenv("ODMIANA_PASSWORD", "not-the-password")
    result = run("info", "--index", f"https://{secure_server['url'].rpartition('@')[2]}/news")
    assert_one_line(result, "wants valid credentials")
    assert "not-the-password" not in result.stderr


@pytest.mark.parametrize("arguments", [[], ["Jan", "--since", "soon"], ["Jan", "--field", "x"], ["Jan", "--page", "0"]])
def test_misuse_exits_with_2(run, arguments):
    assert run("search", *arguments).exit_code == 2


def test_extract(run):
    first, _ = rows(run("extract", "news.jsonl", "--json"))
    (mention,) = first["mentions"]
    assert first["id"] == "1"
    assert mention.items() >= {"start": 12, "end": 30, "base": "Jan Kowalski", "person": "Jan Kowalski"}.items()


def test_lemmatize_keeps_in_step_with_its_input(run):
    result = run("lemmatize", "--json", stdin="Annie Nowak\n\nMarkowi Belce\n")
    assert (result.exit_code, [row["base"] for row in rows(result)]) == (0, ["Anna Nowak", "", "Marek Belka"])


def test_inflect(run):
    assert rows(run("inflect", "Marek Belka", "--json"))[0]["forms"]["dat"] == "Markowi Belce"


def test_lemmatizing_loads_no_heavy_library():
    program = "import sys, odmiana.cli; odmiana.load().base('Ewy'); print({'numpy', 'rich'} & {*sys.modules})"
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "set()\n"
    )


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_every_command_has_an_example(run, name):
    assert f"odmiana {name}" in run(name, "--help").stdout.partition("Example")[2]


def test_a_query_of_a_file_may_lack_the_chosen_group(run, tmp_path):
    run("index", "news.jsonl")
    (tmp_path / "queries.txt").write_text("Piotr Nowak\nJan Kowalski\n")
    result = run("search", "--queries", "queries.txt", "--in-group", "1")
    assert (result.exit_code, "queries.txt:1: there is no group 1" in result.stderr) == (1, True)
    assert "Only group 1 of 1" in result.stdout


def test_an_import_of_one_person_is_restored_from_utf16(run, tmp_path):
    run("index", "news.jsonl")
    run("index", "news.jsonl", "--index", "other.db")
    (tmp_path / "one.csv").write_text("id,name\n7,Jan Kowalski\n")
    assert "(1 person)" in run("import-people", "one.csv").stdout
    (tmp_path / "log").write_text(run("corrections", "--export").stdout, encoding="utf-16")
    assert run("corrections", "--restore", "log", "--index", "other.db").stdout == "Restored 1 correction.\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_search_body_as_windows_saves_it(run, encoding):
    body = {"query": {"term": {"dział": "Świat"}}}
    assert rows(run("rewrite", "--json", stdin=json.dumps(body, ensure_ascii=False).encode(encoding))) == [body]
