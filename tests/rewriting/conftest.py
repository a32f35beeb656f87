import pytest

import odmiana
from tests.rewriting.site import site_index


@pytest.fixture(scope="session")
def rewriter():
    return odmiana.Rewriter("pl", surname_alone=True)


@pytest.fixture(scope="module")
def site(server_url):
    with site_index(server_url) as name:
        yield f"{server_url}/{name}"
