"""Every page's examples run, and print what the page shows. `reader.py` says how to write one."""

import re
from itertools import takewhile

import pytest

from tests.conftest import call_server
from tests.maintenance.sites import fresh_names, name_of
from tests.manual.pages import PAGES, ROOT, Block, blocks, examples, read, section
from tests.manual.reader import Reader
from tests.rewriting.site import on_servers_with

# One page is generated, and the others hold the figures of long benchmarks.
WITHOUT_EXAMPLES = ("commands.md", "accuracy.md", "speed.md")
# What an `sh` block may hold: Docker, installing, the test suite itself, and training a network.
UNRUNNABLE = r"^(docker|make|pip) |scripts/servers\.py|^tests/|^python -m odmiana\.lab|^odmiana train .*--texts"
# The test server has no `synonym_graph`. tests/rewriting takes these steps on the servers that do.
UNRUNNABLE += r"|^curl .*\$INDEX/"


def pages(wanted=lambda found: True):
    chosen = [page for page in PAGES if page.name not in WITHOUT_EXAMPLES and wanted(examples(read(page)))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def _in_a_clone(tmp_path, monkeypatch):
    for folder in ("demo", "odmiana"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "*")
    for name in ("INDEX", "LABELS", "ALIASES"):
        monkeypatch.delenv(f"ODMIANA_{name}", raising=False)


@pytest.fixture
def stand_ins(server_url):
    """The test server for the examples' nodes, and names of this test's own for their indexes."""
    for url in fresh_names(server_url):
        yield {
            r"(?:http://)?localhost:920[01]": server_url,
            r"(?<![\w-])(news|posts)(?![\w-]|\.db)": rf"{name_of(url)}-\1",
        }
        for template in call_server("GET", f"{server_url}/_cat/templates/{name_of(url)}*?format=json"):
            call_server("DELETE", f"{server_url}/_index_template/{template['name']}")


def assert_followed(found, stand_ins=None):
    with Reader(stand_ins) as reader:
        faults = reader.follow(found)
    assert not faults, "\n\n".join(faults)


@pages(lambda found: not (found and found[0].needs_server))
def test_the_examples_before_any_server_is_needed(page):
    found = list(takewhile(lambda block: not block.needs_server, examples(read(page))))
    assert found, "the page has no example that runs"
    assert_followed(found)


@on_servers_with("elasticsearch 9")  # the examples use its client
@pages(lambda found: any(block.needs_server for block in found))
def test_the_examples_with_a_server(page, stand_ins):
    found = examples(read(page))
    if "existing-site.md#a-practice-index" in read(page):
        found = examples(section(ROOT / "docs/existing-site.md", "A practice index")) + found
    assert_followed(found, stand_ins)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name not in WITHOUT_EXAMPLES], ids=lambda p: p.name)
def test_only_what_cannot_run_escapes_the_tests(page):
    unrun = [text for language, text in blocks(read(page)) if language in ("sh", "bash", "shell", "py", "")]
    assert [line for text in unrun for line in text.splitlines() if not re.search(UNRUNNABLE, line)] == []


@pytest.mark.parametrize(
    "example",
    [
        Block("console", "$ odmiana lemmatize Janowi\nJanowi → Piotr\n...\n"),
        Block("console", "$ echo unshown\n"),
        Block("console", "$ odmiana info\n...\n"),
        Block("console", "$ false\n$ echo $?\n0\n"),
        Block("console", "odmiana info\n"),
        Block("pycon", ">>> 1 + 1\n3\n"),
        Block("pycon", "1 + 1\n"),
        Block("python", "print('unshown')\n"),
    ],
)
def test_a_wrong_example_is_noticed(example):
    with Reader() as reader:
        assert len(reader.follow([example])) == 1
