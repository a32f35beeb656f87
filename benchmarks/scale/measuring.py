"""Timing calls and commands, and printing a figure beside its baseline."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from statistics import median, quantiles
from time import perf_counter
from typing import NamedTuple

import psutil

ODMIANA = (sys.executable, "-m", "odmiana")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the process and its children together, with shared pages counted once."""


def seconds(call: Callable[..., object], *arguments: object, **options: object) -> float:
    start = perf_counter()
    call(*arguments, **options)
    return perf_counter() - start


def run(*command: str | os.PathLike, stdin: str = "") -> Run:
    start, peak, ended = perf_counter(), [0], threading.Event()
    process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    def watch() -> None:
        while not ended.wait(1):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                memory = (own.memory_full_info() for own in family)
                peak.append(sum(getattr(own, "pss", own.rss) for own in memory))

    threading.Thread(target=watch, daemon=True).start()
    complaint = process.communicate(stdin)[1]
    ended.set()
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))}: {complaint}")
    return Run(perf_counter() - start, max(peak) / 1e6)


@contextmanager
def serving(*arguments: str) -> Iterator[str]:
    """The address of one of our servers."""
    with subprocess.Popen([*ODMIANA, *arguments, "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(
                word
                for word in process.stderr.readline().split()
                if word.startswith("http://") and word not in arguments
            ).rstrip("/")
        finally:
            process.terminate()


def show(title: str, ours: float, baseline: float, unit: str, remark: str = "") -> None:
    print(f"  {title:44} {ours:10.2f} {unit:2} {baseline:10.2f} {unit:2} {ours / baseline:7.2f}×  {remark}", flush=True)


def show_spread(title: str, ours: Sequence[float], baseline: Sequence[float]) -> None:
    (own_median, own_tail), (base_median, base_tail) = (
        (1000 * median(times), 1000 * quantiles(times, n=20)[-1]) for times in (ours, baseline)
    )
    tail = f"95th percentile {own_tail:6.1f} ms, {base_tail:6.1f} ms, {own_tail / base_tail:5.2f}×"
    show(title, own_median, base_median, "ms", tail)
