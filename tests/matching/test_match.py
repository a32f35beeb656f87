"""`odmiana.match` and its command, with the bundled Polish pack."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import odmiana
from odmiana.cli import main


def found(name, *candidates, **options):
    return [match.name for match in odmiana.match([name], candidates, **options)[0]]


def test_the_base_form_comes_before_the_name_itself_and_its_other_cases():
    expected = ["Jan Kowalski", "Kowalski Jan", "Jana Kowalskiego", "Janem Kowalskim", "J. Kowalski", "Kowalski"]
    assert found("Jana Kowalskiego", *sorted(expected), "Janina Kowalska", "Piotr Kowalski") == expected


@pytest.mark.parametrize(
    ("name", "candidate", "reason"),
    [
        ("Markowi Belce", "Marek Belka", "same name"),
        ("Krwawego Orła", "Krwawy Orzeł", "same name"),
        ("Belki Marka", "Marek Belka", "another order"),
        ("Marek Belka", "BELKA, Marek", "another order"),
        ("lecha walesy", "Lech Wałęsa", "diacritics"),
        ("Kasi Nowak", "Katarzyna Nowak", "diminutive"),
        ("Aleksandry Nowak", "Ola Nowak", "diminutive"),
        ("Anny Nowak", "Anna Lis-Nowak", "half"),
        ("Anny Lis-Nowak", "Anna Nowak", "half"),
        ("Zbigniewa Brzezinksiego", "Zbigniew Brzeziński", "near spelling"),
        ("Kowalskiego", "Jan Kowalski", "surname alone"),
    ],
)
def test_matches_say_why(name, candidate, reason):
    [[match]] = odmiana.match([name], [candidate])
    assert reason in match.reason


@pytest.mark.parametrize(
    ("name", "stranger"),
    [
        ("Marka Kubiaka", "Marek Kubisz"),
        ("Aleksandra Nowak", "Aleksander Nowak"),
        ("Stanisława Polaka", "Stanisława Polak"),
        ("Jana Kowalskiego", "Janina Kowalska"),
        ("Jarosława Pawłowskiego", "Jana Pawłowskiego"),
        ("Jamesa Marsha", "Jamesa Mattisa"),
    ],
)
def test_strangers_do_not_match(name, stranger):
    assert found(name, stranger) == []


@given(st.lists(st.text("aJnkI'.- ,ß1İ\u0301Я\x00", max_size=14), max_size=4))
def test_any_text_gets_ordered_scores_in_range(names):
    answers = odmiana.match(names, names, threshold=0)
    assert len(answers) == len(names)
    for matches in answers:
        scores = [match.score for match in matches]
        assert scores == sorted(scores, reverse=True)
        assert all(0 < score <= 1 for score in scores)


def test_threshold_limit_and_repeats():
    candidates = ["Jan Nowak", "Jan Nowak", "Janem Nowakiem", "Nowak"]
    assert found("Jan Nowak", *candidates, threshold=0.8) == ["Jan Nowak", "Janem Nowakiem"]
    assert found("Jan Nowak", *candidates, limit=1) == ["Jan Nowak"]
    with pytest.raises(odmiana.InputError, match="not one string"):
        odmiana.match("Jan Nowak", candidates)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "names").write_text(f"Jana Nowaka\n\n???\n{'a ' * 500}\nEwa\x1b[2J Lis\n", encoding="utf-8")
    (tmp_path / "list").write_text("Jan Nowak\n\nPiotr Kubiak\n", encoding="utf-8")
    (tmp_path / "news.txt").write_text("Poseł Jan Nowak wygrał. Wybrano Jana Nowaka.", encoding="utf-8")
    return lambda line: CliRunner().invoke(main, ["match", *line.split()])


@pytest.mark.parametrize("options", ["", "--method me:cp2", "--method context-pmi --corpus news.txt"])
def test_a_json_line_for_each_input_line(run, options):
    result = run(f"names list --lang pl --json {options}")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert [[match["name"] for match in row["matches"]] for row in rows] == [["Jan Nowak"], [], [], [], []]
    assert rows[0]["matches"][0].keys() == {"name", "score", "reason"}


def test_the_readable_form(run):
    output = run("names list").stdout
    assert output.startswith("Jana Nowaka\n  1.00  Jan Nowak  same name\n???\n  no match\n")
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("names missing", 1, "missing"),
        ("- -", 2, "standard input"),
        ("names list --method soundex", 1, "choose among"),
        ("names list --method context-pmi", 1, "needs a corpus"),
        ("names list --corpus news.txt", 1, "only the context methods"),
    ],
)
def test_bad_input_gets_a_message(run, line, code, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (code, "")
    assert message in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("table", "options", "ids"),
    [
        ('id,name,alias\n7,"Nowak, Jan",Ян Новак\n8,Jan Nowak,\n9,Ewa Lis,\n', "", ["7", "8"]),
        ("Posłowie\n\nimię;nazwisko;klub\nJan;Nowak;A\n", "", ["4"]),
        ("nr\tkto\nA1\tdr Jan Nowak (poseł)\n", "--id-column nr --name-column kto", ["A1"]),
        ("Jan Nowak\nEwa Lis\n", "", [None]),
    ],
)
def test_a_table_lends_its_ids(run, tmp_path, table, options, ids):
    (tmp_path / "list.csv").write_text(table, encoding="utf-8")
    first = json.loads(run(f"names list.csv --json {options}").stdout.splitlines()[0])
    assert [match.get("id") for match in first["matches"]] == ids
    assert json.loads(run(f"list.csv list --json {options}").stdout.splitlines()[0]).get("id") == ids[0]


def test_a_table_with_no_name_column_is_refused(run, tmp_path):
    (tmp_path / "list.csv").write_text("nr,kto\n1,Jan Nowak\n", encoding="utf-8")
    result = run("names list.csv")
    assert result.exit_code == 1
    assert "--name-column" in result.stderr
