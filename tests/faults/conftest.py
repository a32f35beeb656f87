import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.conftest import SERVERS
from tests.faults.relay import Relay
from tests.maintenance.sites import fresh_home, fresh_names


@pytest.fixture(scope="session", params=SERVERS[:1])
def server_url(request):
    """One server is enough here, since these faults are on our side of it."""
    return request.getfixturevalue("docker_server") if request.param == "docker" else request.param.rstrip("/")


@pytest.fixture
def site(server_url):
    yield from fresh_names(server_url)


@pytest.fixture(params=["sqlite", pytest.param(SERVERS[0], marks=pytest.mark.server)])
def home(request, tmp_path):
    yield from fresh_home(request, tmp_path)


@pytest.fixture
def relay(server_url):
    with Relay(server_url) as running:
        yield running


@pytest.fixture
def start():
    """Runs the command as a terminal does: in a process group of its own, with Ctrl-C and buffering on."""
    started = []

    def run(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
        try:
            process = subprocess.Popen(
                [sys.executable, "-m", "odmiana", *map(str, arguments)],
                env=os.environ | {"PYTHONUNBUFFERED": ""},
                start_new_session=True,
                encoding="utf-8",
                **pipes | options,
            )
        finally:
            signal.signal(signal.SIGINT, before)
        started.append(process)
        return process

    yield run
    for process in started:
        with suppress(BrokenPipeError), process:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
