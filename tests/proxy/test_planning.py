"""The proxy asks for corrections beside the search, and no answer by older ones may get out."""

import pytest

import odmiana
from tests.conftest import call_server
from tests.faults.relay import Relay, refusal
from tests.proxy.conftest import running
from tests.rewriting import site

TEXTS = {"named": "Nagrodę wręczono Janowi Kowalskiemu.", "other": "Rozmawiamy z Anną Nowak."}


@pytest.fixture
def enriched(server_url):
    with site.site_index(server_url, {key: {"text": text} for key, text in TEXTS.items()}) as name:
        odmiana.enrich(f"{server_url}/{name}", ["text"], lang="pl")
        yield name
        call_server("DELETE", f"{server_url}/{name}.odmiana-corrections?ignore_unavailable=true")


def finding(proxy, index):
    return site.ids(site.search(f"{proxy}/{index}", site.match("Jan Kowalski")))


def test_the_first_search_after_a_correction_follows_it(server_url, enriched):
    with running(server_url) as proxy, odmiana.Index(f"{server_url}/{enriched}") as index:
        assert finding(proxy, enriched) == finding(proxy, enriched) == {"named"}
        index.corrections.forget("Jan Kowalski")
        assert finding(proxy, enriched) == set()


def test_a_failed_check_is_repeated_before_the_answer(server_url, enriched):
    with Relay(server_url) as relay, running(relay.before(server_url)) as proxy:
        assert finding(proxy, enriched) == {"named"}
        with odmiana.Index(f"{server_url}/{enriched}") as index:
            index.corrections.forget("Jan Kowalski")
        relay.faults["/_mget"] = [refusal(503, "master_not_discovered_exception", "no master")]
        assert finding(proxy, enriched) == set()
        assert not relay.faults["/_mget"]
