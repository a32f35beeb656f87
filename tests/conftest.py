"""Fixtures that run one test on every engine.

Servers are the URLs in ODMIANA_TEST_SERVERS (`scripts/servers.py` starts some). With none, Elasticsearch is
started in Docker. With no Docker either, server tests are skipped, or fail where CI=true.
"""

import json
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from hypothesis import HealthCheck, settings

SERVERS = os.environ.get("ODMIANA_TEST_SERVERS", "").replace(",", " ").split() or ["docker"]
DOCKER_IMAGE = "elasticsearch:9.1.5"

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=1000)
settings.load_profile("quick")


def call_server(method: str, url: str, body: object = None) -> Any:
    """A request that goes around the code under test."""
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"}, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response)


def lacking(what: str, manual: str = "docs/engines.md") -> NoReturn:
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI must run this test, and has no {what}", pytrace=False)
    pytest.skip(f"no {what}: see {manual}")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if {"server_url", "secure_server"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("server")
        if "pytorch" in getattr(item, "fixturenames", ()):
            item.add_marker("torch")


@pytest.fixture(scope="session")
def pytorch() -> None:
    """For a test that trains a network."""
    if not find_spec("torch"):
        lacking("PyTorch", "docs/packs.md")


@pytest.fixture(autouse=True, scope="session")
def _no_user_credentials() -> Iterator[None]:
    """A developer's own credentials must never go to a test's server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("API_KEY", "USERNAME", "PASSWORD", "CA_FILE", "CLOUD_ID"):
            patch.delenv(f"ODMIANA_{name}", raising=False)
        yield


@pytest.fixture(scope="session")
def docker_server() -> Iterator[str]:
    import docker

    try:
        client = docker.from_env()
        client.ping()
    except (docker.errors.DockerException, OSError):
        client = None
    if client is None:
        lacking("server in ODMIANA_TEST_SERVERS, nor a Docker engine")
    container = client.containers.run(
        DOCKER_IMAGE,
        detach=True,
        ports={"9200/tcp": ("127.0.0.1", None)},
        environment={
            "discovery.type": "single-node",
            "xpack.security.enabled": "false",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
            "ES_JAVA_OPTS": "-Xms512m -Xmx512m",
        },
    )
    try:
        for _ in range(180):
            container.reload()
            with suppress(OSError, LookupError, TypeError):  # the port is published, and answers, only later
                url = f"http://127.0.0.1:{container.ports['9200/tcp'][0]['HostPort']}"
                call_server("GET", f"{url}/_cluster/health?wait_for_status=yellow")
                break
            time.sleep(1)
        else:
            pytest.fail(f"{DOCKER_IMAGE} did not start:\n{container.logs(tail=30).decode()}")
        yield url
    finally:
        container.remove(force=True, v=True)
        client.close()


@pytest.fixture(scope="session")
def secure_server() -> dict[str, str]:
    """An Elasticsearch with TLS and passwords: its `url` (with the superuser's password) and `ca_file`."""
    url, ca_file = os.environ.get("ODMIANA_TEST_SECURE_SERVER"), os.environ.get("ODMIANA_TEST_CA_FILE")
    if not (url and ca_file):
        lacking("server in ODMIANA_TEST_SECURE_SERVER")
    return {"url": url, "ca_file": ca_file}


@pytest.fixture(scope="session", params=SERVERS)
def server_url(request: pytest.FixtureRequest) -> str:
    """Each server's root URL."""
    return _root_url(request)


@pytest.fixture
def server_target(server_url: str) -> Iterator[str]:
    """The URL of an index that does not exist yet, on each server."""
    yield from _fresh_index(server_url)


_ENGINES = ["sqlite", *(pytest.param(server, marks=pytest.mark.server) for server in SERVERS)]


@pytest.fixture(params=_ENGINES)
def target(request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[str]:
    """A target that does not exist yet, on each engine."""
    yield from _fresh_target(request, tmp_path)


@pytest.fixture(scope="module", params=_ENGINES)
def module_target(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """Like `target`, for an index that a module's tests share."""
    yield from _fresh_target(request, tmp_path_factory.mktemp("index"))


def _root_url(request: pytest.FixtureRequest) -> str:
    return request.getfixturevalue("docker_server") if request.param == "docker" else request.param.rstrip("/")


def _fresh_target(request: pytest.FixtureRequest, folder: Path) -> Iterator[str]:
    if request.param == "sqlite":
        yield str(folder / "index.db")
    else:
        yield from _fresh_index(_root_url(request))


def _fresh_index(server_url: str) -> Iterator[str]:
    url = f"{server_url}/odmiana-test-{uuid.uuid4().hex}"
    yield url
    try:
        call_server(
            "DELETE", f"{url}.odmiana-corrections,{url.rpartition('/')[2]}.odmiana-files?ignore_unavailable=true"
        )
        call_server("DELETE", url)
    except HTTPError as error:
        if error.code != 404:
            raise
