"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest

from odmiana.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/search.md", "docs/names.md", "docs/review.md", "docs/taxa.md"])
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("command", main.commands)
def test_every_command_is_in_the_manual(command):
    assert any(
        re.search(f"`{command}`|odmiana {command}", page.read_text(encoding="utf-8"))
        for page in PAGES
        if page.stem != "commands"
    )


def test_the_readmes_figures_are_the_manuals():
    table = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Figures")[2].partition("## ")[0]
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES[1:])
    figures = re.findall(r"\| (\d[\d.]*×?)", table)
    assert len(figures) >= 8
    assert [figure for figure in figures if figure not in manual] == []


def test_the_reference_is_the_commands_help(capsys):
    runpy.run_path(str(ROOT / "scripts/commands.py"))
    assert capsys.readouterr().out == (ROOT / "docs/commands.md").read_text(encoding="utf-8")
