"""The manual's links lead somewhere, and it keeps up with the commands and the figures."""

import re
import subprocess
import sys

import pytest

from odmiana.cli import main
from tests.manual.pages import PAGES, ROOT, read


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("command", main.commands)
def test_every_command_is_in_the_manual(command):
    assert any(re.search(f"`{command}`|odmiana {command}", read(page)) for page in PAGES if page.stem != "commands")


def test_the_readmes_figures_are_the_manuals():
    table = read(ROOT / "README.md").partition("## Figures")[2].partition("## ")[0]
    manual = "".join(read(page) for page in PAGES[1:])
    figures = re.findall(r"\| (\d[\d.]*×?)", table)
    assert len(figures) >= 8
    assert [figure for figure in figures if figure not in manual] == []


def test_the_reference_is_the_commands_help():
    # click remembers a command's help option from its first use, which another test may have been.
    written = subprocess.check_output([sys.executable, ROOT / "scripts/commands.py"], encoding="utf-8")
    assert written == read(ROOT / "docs/commands.md")
