"""Real Django projects build their index and search it through the proxy, and then search it directly."""

import json
import os
import subprocess
import uuid
from pathlib import Path

import pytest

import odmiana
from tests.conftest import SERVERS, call_server, lacking
from tests.proxy.conftest import running

MANUAL = "docs/frameworks.md"
ENVIRONMENTS = Path(__file__).parents[2] / ".venv-frameworks"
# The articles are model-written.
ARTICLES = [
    {"title": "A", "body": "Jan Kowalski przyjechał do Gdańska.", "division": "Polityka"},
    {"title": "B", "body": "Rozmowa z Janem Kowalskim o budżecie.", "division": "Polityka"},
    {"title": "C", "body": "Medal wręczono Janowi Kowalskiemu.", "division": "Sport"},
    {"title": "D", "body": "Janina Kowalska mówi o budżecie.", "division": "Polityka"},
]
SEARCHES = [("Jan Kowalski", None), ("Jan Kowalski", "Polityka"), ("Jan Kowalski budżecie", None), ("budżecie", None)]


def server_of(product):
    for url in SERVERS:
        # The tests' build of Elasticsearch has no page at its root, and no major version is both products'.
        nodes = call_server("GET", f"{url.rstrip('/')}/_nodes/_local/os")["nodes"] if url != "docker" else {}
        if any(node["version"].startswith(f"{product.split()[1]}.") for node in nodes.values()):
            return url.rstrip("/")
    return lacking(f"{product} in ODMIANA_TEST_SERVERS", MANUAL)


# Wagtail and Haystack need analyzers that the tests' small build of Elasticsearch lacks.
@pytest.mark.server
@pytest.mark.parametrize(
    ("project", "product"), [("wagtail", "opensearch 3"), ("haystack", "opensearch 3"), ("dsl", "elasticsearch 9")]
)
def test_a_project_finds_every_case_form_by_changing_one_url(project, product, tmp_path):
    if not (ENVIRONMENTS / project / "installed").exists():
        lacking(f"environment for {project}", MANUAL)
    server, prefix, recording = server_of(product), f"odmiana-test-{uuid.uuid4().hex}", tmp_path / "searches.jsonl"
    try:
        with running(server, odmiana.Rewriter("pl"), record=recording) as proxy:
            run = subprocess.run(
                [ENVIRONMENTS / project / "bin/python", Path(__file__).parent / "projects/manage.py", project],
                input=json.dumps({"articles": ARTICLES, "searches": SEARCHES}),
                env=os.environ | {"PROXY_URL": proxy, "SERVER_URL": server, "INDEX": prefix},
                capture_output=True,
                text=True,
                timeout=180,
            )
        assert run.returncode == 0, run.stderr
        found = json.loads(run.stdout.splitlines()[-1])
        assert found["direct"] == [["A"], ["A"], [], ["B", "D"]]
        assert found["default"] == [["A", "B", "C"], ["A", "B"], ["B"], ["B", "D"]]

        index = json.loads(recording.read_text(encoding="utf-8").splitlines()[0])["index"]
        summary = odmiana.replay(f"{server}/{index}", recording).summary
        assert summary.rescued >= 1
        assert (summary.lost, summary.refused) == (0, 0)
    finally:
        for name in call_server("GET", f"{server}/{prefix}*"):
            call_server("DELETE", f"{server}/{name}")
