"""Printing. Text from documents stays text: it cannot drive the terminal."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
import msgspec

from odmiana.model import Rejection
from odmiana.text import SURROGATE

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_encode = msgspec.json.Encoder().encode


def printable(text: str) -> str:
    """Of the same length, so that offsets still hold."""
    return _CONTROL.sub(" ", text)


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
    click.echo(printable(message), err=True)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Rejections:
    """Reports each bad row as it comes, and makes the command fail at its end."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, rejection: Rejection) -> None:
        self.count += 1
        print(printable(str(rejection)), file=sys.stderr)  # a progress bar redirects this stream

    def fail_if_any(self) -> None:
        if self.count:
            raise click.ClickException(f"{plural(self.count, 'input')} left out, as listed above")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int | None], None] | None]:
    """A function to call with the work done and in all, or None where nobody is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(title, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
