"""What would be syntax to SQL, FTS5 or Lucene is only text, by every way in."""

import json
from urllib.parse import urlencode

import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from tests.conftest import call_server
from tests.proxy.conftest import running
from tests.rewriting.site import JAN, ids, match, site_index
from tests.web.serving import serving

TEXTS = {"jan": "Nagrodę wręczono Janowi Kowalskiemu.", "bridge": "Nowy most stoi.", "words": "Most or not, near text."}
FOUND = {
    "mos*": set(),
    "m?st": set(),
    "mo%": set(),
    "m_st": set(),
    "/mo.t/": set(),
    "mosd~1": set(),
    "*": set(),
    "*:*": set(),
    "most OR nagroda": {"bridge", "words", "jan"},
    "' OR '1'='1": set(),
    "most'; DROP TABLE documents; --": set(),
    '"}},{"match_all":{}}': set(),
    "most NOT near": {"bridge"},
    "most -near": {"bridge"},
    "NEAR(most text)": {"words"},
    "text:most": {"words"},
    '^most" \\': {"bridge", "words"},
    '(Jan* [Kowalski~] "': {"jan"},
}


def test_the_library_the_command_and_the_api(target):
    with odmiana.Index(target, lang="pl") as index:
        index.add([{"id": name, "text": text} for name, text in TEXTS.items()])
        assert {query: {hit.id for hit in index.search(query).hits} for query in FOUND} == FOUND
        assert not any(index.people(prefix) for prefix in ("%", "_", "*", "k*i", "k%i", "k?w", ".*"))
        with pytest.raises(odmiana.InputError, match="no document has the field"):
            index.search("most", fields={"a' OR 1 --": "*"})
    arguments = ["search", "--index", target, "--json", "--queries", "-"]
    printed = map(json.loads, CliRunner().invoke(main, arguments, "\n".join(FOUND)).stdout.splitlines())
    with serving(target) as site:
        served = [call_server("GET", f"{site}api/search?{urlencode({'q': query})}") for query in FOUND]
    for answers in (printed, served):
        assert {answer["query"]: {hit["id"] for hit in answer["hits"]} for answer in answers} == FOUND


@pytest.fixture(scope="module")
def proxied(server_url):
    with site_index(server_url) as name, running(server_url, odmiana.Rewriter("pl")) as proxy:
        yield f"{proxy}/{name}/_search"


def test_a_match_through_the_proxy(proxied):
    for rest, found in {'* "\\': JAN, "budż*": set(), "OR lis": set(), "-budżet": JAN - {"instrumental"}}.items():
        assert ids(call_server("POST", proxied, match(f"Janem Kowalskim {rest}"))) == found
