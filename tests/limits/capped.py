"""Code in a process of its own, under caps that tell a refusal or linear work from a hang."""

import os
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")

MEMORY, CPU_SECONDS = 2 << 30, 60


def capped(code, *arguments):
    """Returns the lines that the code prints."""
    caps = f"import resource; resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS},) * 2)\n"
    if sys.platform == "linux":  # macOS refuses this cap
        caps += f"resource.setrlimit(resource.RLIMIT_AS, ({MEMORY},) * 2)\n"
    done = subprocess.run(
        [sys.executable, "-c", caps + code, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=5 * CPU_SECONDS,
        # Each thread reserves address space, so their number must not follow the machine's cores.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"},
    )
    assert done.returncode == 0, (done.stdout[-300:], done.stderr[-2000:])
    return done.stdout.splitlines()
