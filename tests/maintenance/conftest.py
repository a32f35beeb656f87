import uuid

import pytest

from odmiana.engines.server import connection
from odmiana.engines.server.senders import DirectSender
from tests.conftest import call_server


@pytest.fixture
def site(server_url):
    """The URL of an index that does not exist yet. Others may be made by adding to its name."""
    url = f"{server_url}/odmiana-test-{uuid.uuid4().hex}"
    yield url
    if names := list(call_server("GET", f"{url}*/_alias?expand_wildcards=all")):
        call_server("DELETE", f"{server_url}/{','.join(names)}")


@pytest.fixture
def intercept(monkeypatch):
    """Put `fault(send, body)` in the way of the paths that hold `endpoint`, and return the bodies that reach it."""
    monkeypatch.setattr(connection, "BACKOFF_SECONDS", (0.01, 0.05, 0.2))

    def install(endpoint, fault):
        real, bodies = DirectSender.send, []

        def send(sender, method, path, body, headers):
            if endpoint not in path:
                return real(sender, method, path, body, headers)
            bodies.append(body)
            return fault(lambda sent=body: real(sender, method, path, sent, headers), body)

        monkeypatch.setattr(DirectSender, "send", send)
        return bodies

    return install
