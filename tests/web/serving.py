"""The real command, on a free port."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def serving(target, *options) -> Iterator[str]:
    command = [sys.executable, "-m", "odmiana", "serve", "--index", str(target), "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            announcement = server.stderr.readline()
            address = re.search(r" at (http://127\.0\.0\.1:\d+/) ", announcement)
            assert address, announcement
            yield address[1]
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
