"""What long jobs over a whole index share: telling what has changed, and splitting the work."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from msgspec import Struct

from odmiana.errors import InputError

T = TypeVar("T")

# The default of `index.max_slices_per_scroll`.
MAX_SLICES = 1024


class Checkpoint(Struct, frozen=True):
    """A point in an index's history, for each of its shards."""

    stored: dict[str, int] = {}
    """For each shard, the number up to which every write can be read."""
    begun: dict[str, int] = {}
    """For each shard, a value that changes with every write and delete."""
    settled: bool = True
    """True if no write was under way at that point."""


class Slice(NamedTuple):
    """One of several equal shares of the documents, counted from 1."""

    number: int = 1
    of: int = 1


def parse_slice(text: str | None) -> Slice:
    """Read a slice as the command line gives it. None stands for all the documents.

    >>> parse_slice("2/4")
    Slice(number=2, of=4)
    """
    if text is None:
        return Slice()
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not (match and 1 <= int(match[1]) <= int(match[2]) <= MAX_SLICES):
        raise InputError(f"a slice is I/N, from 1/N to N/N with N up to {MAX_SLICES}; got {text!r}")
    return Slice(int(match[1]), int(match[2]))


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Cut a stream into lists of `size` items.

    >>> list(chunks(range(5), 2))
    [[0, 1], [2, 3], [4]]
    """
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
