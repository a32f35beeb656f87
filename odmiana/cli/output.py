"""Printing. Text from documents stays text: it cannot drive the terminal."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import click
import msgspec

from odmiana.model import Rejection
from odmiana.text import SURROGATE
from odmiana.text import plural as plural
from odmiana.text import printable as printable

_CLEAR_LINE = "\r\x1b[K"
_BAR_WIDTH, _REDRAW_SECONDS = 20, 0.1
_encode = msgspec.json.Encoder().encode


def decoded(argument: str) -> str:
    """A command-line argument, which must be valid in the locale's encoding."""
    if SURROGATE.search(argument):
        raise click.UsageError(
            f"{argument!a} is not valid {sys.getfilesystemencoding()}: check the terminal's encoding"
        )
    return argument


def print_json(value: object) -> None:
    sys.stdout.write(_encode(value).decode() + "\n")


def print_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


def warn(message: str) -> None:
    """Print a line to standard error, over the progress bar if one is showing."""
    click.echo(_CLEAR_LINE * sys.stderr.isatty() + printable(message), err=True)


class Rejections:
    """Reports each bad row as it comes, and makes the command fail at its end."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, rejection: Rejection) -> None:
        self.count += 1
        warn(str(rejection))

    def fail_if_any(self) -> None:
        if self.count:
            raise click.ClickException(f"{plural(self.count, 'input')} left out, as listed above")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int | None], None] | None]:
    """Yield a function to call with the work done and the total, or None where standard error is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    started, drawn = time.monotonic(), 0.0

    def show(done: int, total: int | None) -> None:
        nonlocal drawn
        if (now := time.monotonic()) - drawn >= _REDRAW_SECONDS:
            drawn = now
            click.echo(_CLEAR_LINE + progress_line(title, done, total, now - started), err=True, nl=False)

    show(0, None)
    try:
        yield show
    finally:
        click.echo(_CLEAR_LINE, err=True, nl=False)


def progress_line(title: str, done: int, total: int | None, seconds: float) -> str:
    """Draw the bar with the time left, or give the time spent where the total is unknown.

    >>> progress_line("Indexing", 1, 4, 30)
    'Indexing [#####---------------] 25%, 0:01:30 left'
    >>> progress_line("Indexing", 1, None, 30)
    'Indexing, 0:00:30 so far'
    """
    if not (done and total):
        return f"{title}, {timedelta(seconds=round(seconds))} so far"
    share = min(done / total, 1)
    bar = ("#" * int(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, "-")
    return f"{title} [{bar}] {share:.0%}, {timedelta(seconds=round(seconds / share - seconds))} left"
