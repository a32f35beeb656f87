"""A child process that applies one function to whatever it is sent.

The standard library's pools fork, or run the caller's script again, and a library may do neither. Pools also share
one pipe among their workers, and hang when one is killed halfway through an answer. Here each child has its own pipes,
so either side sees at once that the other has ended.
"""

import math
import os
import pickle
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Generic, TypeVar, cast

from odmiana.errors import OdmianaError

Task = TypeVar("Task")

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
"""Our matrices are small, so the further threads of numpy's libraries would only spin."""
_PIPE_CLOSED = (EOFError, OSError, pickle.UnpicklingError)
_PIPE_BYTES = 1 << 20
_CGROUP = Path("/sys/fs/cgroup")
_CPU_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


class WorkerProcess(Generic[Task]):
    """The child calls `prepare` once, and applies the function that it returns to each task, in order."""

    def __init__(self, prepare: Callable[[], Callable[[Task], bytes]]) -> None:
        first_message = pickle.dumps(pickle.dumps(prepare))  # The child unpacks the inner layer with its first task.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is the parent's to handle, so the child is kept out of the terminal's process group.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._tasks, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        _enlarge(self._answers)
        self._unanswered: deque[Future[bytes]] = deque()
        # A thread for each pipe keeps the child busy while the caller does something else.
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._sender.submit(_write, self._tasks, first_message)

    def submit(self, task: Task) -> Future[bytes]:
        """The future raises what the function raised, or OdmianaError if the child has died."""
        self._forget_answered()
        self._sender.submit(_write, self._tasks, pickle.dumps(task))
        self._unanswered.append(self._receiver.submit(self._receive))
        return self._unanswered[-1]

    def backlog(self) -> int:
        """How many of the tasks still wait for their answers."""
        self._forget_answered()
        return len(self._unanswered)

    def _forget_answered(self) -> None:
        while self._unanswered and self._unanswered[0].done():
            self._unanswered.popleft()

    def close(self) -> None:
        """End the child at once, and drop the tasks that it has not finished."""
        self._process.kill()
        for thread in (self._sender, self._receiver):
            thread.shutdown(cancel_futures=True)
        with suppress(OSError):  # Closing tries to send what is still in the buffer.
            self._tasks.close()
        self._answers.close()
        self._process.wait()

    def _receive(self) -> bytes:
        try:
            answer: bytes | Exception = pickle.load(self._answers)
        except _PIPE_CLOSED as error:
            self._process.kill()
            raise OdmianaError(
                "a worker was killed, perhaps for lack of memory: run again with fewer workers"
            ) from error
        if isinstance(answer, Exception):
            raise answer
        return answer


def usable_cores() -> int:
    """The cores that this process may use, within its container's quota if it has one."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _CPU_QUOTA_FILES:
        with suppress(OSError, ValueError):  # No quota is written as "max" or -1.
            quota, period = (int(word) for name in names for word in (_CGROUP / name).read_text().split())
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores


def _enlarge(pipe: IO[bytes]) -> None:
    """Make room for a whole answer, so that the child goes on with its next task while the parent is busy."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # The system may allow less.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _write(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(message)
    pipe.flush()


def _work() -> None:
    tasks, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Anything that the function prints must stay out of the answers.
    with suppress(*_PIPE_CLOSED):
        prepare, function = pickle.load(tasks), None
        while True:
            task = pickle.load(tasks)
            try:
                # Both happen here, so that a failure to load a pack reaches the parent as any other does.
                function = function or pickle.loads(prepare)()
                answer = function(task)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                answer = error
            _write(answers, pickle.dumps(answer))
    os._exit(0)  # The parent has gone, and a normal exit would complain of the broken pipe.


if __name__ == "__main__":
    _work()
