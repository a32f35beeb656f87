"""An application's own index, as the tests of rewriting and of the proxy share it."""

import uuid
from contextlib import contextmanager
from functools import cache
from urllib.error import HTTPError

import pytest

from tests.conftest import SERVERS, call_server

TEXTS = {
    "nominative": "Wczoraj Jan Kowalski przedstawił budżet miasta.",
    "dative": "Radni przyznali Janowi Kowalskiemu nagrodę za budżet.",
    "instrumental": "Rozmowa z Janem Kowalskim o piłce nożnej.",
    "surname": "Zdaniem Kowalskiego podatki wzrosną.",
    "namesake": "Piotr Kowalski wygrał wyścig.",
    "apart": "Jan Nowak i Piotr Kowalski otworzyli sklep.",
    "woman": "Janina Kowalska napisała książkę.",
    "accented": "Spotkanie z Lechem Wałęsą w Gdańsku.",
    "curly": "Krytykowano Tony’ego Blaira i Michaela O’Leary’ego.",
    "fox": "Rudy lis biega po lesie.",
    "nobody": "Pogoda na jutro: budżet deszczu wyczerpany.",
}
JAN = {"nominative", "dative", "instrumental"}
KOWALSKI = JAN | {"surname", "namesake", "apart"}
MAPPING = {
    "properties": {
        "text": {"type": "text", "fields": {"analyzed": {"type": "text"}}},
        "title": {"type": "text"},
        "author": {"type": "text"},
        "label": {"type": "text", "index_options": "freqs"},
        "status": {"type": "keyword"},
        "rank": {"type": "integer"},
        "comments": {"type": "nested", "properties": {"text": {"type": "text"}}},
    }
}
DOCUMENTS = {
    name: {"text": text, "title": "Wiadomości", "status": "draft" if name == "instrumental" else "public", "rank": rank}
    for rank, (name, text) in enumerate(TEXTS.items())
}
DOCUMENTS["nobody"] |= {"comments": [{"text": "Pozdrowienia dla Jana Kowalskiego"}], "author": "Jan Kowalski"}
DOCUMENTS["fox"] |= {"label": "Kowalski Jan"}


@contextmanager
def site_index(server_url, documents=DOCUMENTS, mapping=MAPPING, settings=None):
    """Yields the name of a new index."""
    name = f"odmiana-test-{uuid.uuid4().hex}"
    settings = {"number_of_replicas": 0} | (settings or {})
    call_server("PUT", f"{server_url}/{name}", {"mappings": mapping, "settings": settings})
    try:
        add(f"{server_url}/{name}", documents)
        yield name
    finally:
        call_server("DELETE", f"{server_url}/{name}")


def add(url, documents):
    for name, document in documents.items():
        call_server("PUT", f"{url}/_doc/{name}", document)
    call_server("POST", f"{url}/_refresh")


def search(url, body):
    return call_server("POST", f"{url}/_search", {"size": 50} | body)


def ranked(response):
    return [hit["_id"] for hit in response["hits"]["hits"]]


def ids(response):
    return set(ranked(response))


def match(text, field="text", **options):
    return {"query": {"match": {field: {"query": text, "operator": "and", **options}}}}


@cache
def _traits(server):
    if server == "docker":
        return {"synonyms", "scripts", "reindex", "elasticsearch 9"}
    (node,) = call_server("GET", f"{server.rstrip('/')}/_nodes/_local")["nodes"].values()
    modules = {module["name"] for module in node["modules"]}
    traits = {"synonyms"} if "analysis-common" in modules else set()
    traits |= {"scripts"} if "lang-painless" in modules else set()
    traits |= {"reindex"} & modules
    traits |= {"opensearch 3"} if node["version"].startswith("3.") else set()
    return traits | ({"elasticsearch 9"} if node["version"].startswith("9.") else set())


def on_servers_with(trait):
    """Runs a test on those servers only that it can fit."""
    try:
        chosen = [server for server in SERVERS if trait in _traits(server)]
    except (HTTPError, OSError):  # the test itself will say that the server is down
        chosen = SERVERS
    return pytest.mark.parametrize("server_url", chosen, indirect=True)
