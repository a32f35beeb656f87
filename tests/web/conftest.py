from pathlib import Path

import pytest

import odmiana
from tests.web.browsing import browser, visit  # noqa: F401
from tests.web.serving import serving

DEMO = Path(__file__).parents[2] / "demo" / "articles.jsonl"
MARKUP = {
    "id": "markup",
    "title": "😀 <img src=x onerror=alert(1)> Zenon Czapla",
    "text": "😀😀 <script>alert(2)</script> Rozmowa z Zenonem Czaplą &amp; nic więcej.",
    "url": " JavaScript:alert(3)",
}
LINKED = {"id": "linked", "title": "Zenon Czapla wraca", "url": "https://www.example.org/a?b=1"}


@pytest.fixture(scope="session")
def site_index(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "index.db"
    with odmiana.Index(path) as index:
        index.add([*odmiana.read(DEMO), odmiana.Document(**MARKUP), LINKED])
    return path


@pytest.fixture(scope="session")
def site(site_index):
    """The address of a server with the demo's articles."""
    with serving(site_index, "--allow-host", "Search.Example.org", "--show", "section") as address:
        yield address
