"""What a rebuild needs of an engine: a source to copy from, and a draft to put in the live index's place."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from odmiana.engines.changes import Mark, Slice
from odmiana.engines.protocol import Engine
from odmiana.model import Document


class Stored(NamedTuple):
    document: Document
    lang: str = ""
    """Empty for an application's document."""


class Source(Protocol):
    """Documents that others may be writing. All reads see at least what the last `mark` covers."""

    def mark(self) -> Mark: ...

    def changed(self, since: Mark, now: Mark, part: Slice) -> Iterator[Stored]:
        """The documents written after `since`, in bounded memory. An empty mark stands before every write."""

    def present(self, ids: Sequence[str]) -> set[str]: ...

    def count(self) -> int: ...


class Generation(Source, Protocol):
    """One build of our own index."""

    @property
    def engine(self) -> Engine: ...

    def ids(self) -> Iterator[str]: ...

    def languages(self) -> list[str]: ...

    def fetch(self, ids: Sequence[str]) -> list[Document]:
        """Those that are there."""


class Generations(Protocol):
    """The builds behind one target: the live one, the one before it, and a draft of the next."""

    @property
    def live(self) -> Generation:
        """Whichever is live at each call. It may not exist yet."""

    def draft(self, plan: str, *, shared: bool) -> Generation:
        """The unfinished draft made by the same `plan`, or an empty one. Only a `shared` one has several writers."""

    def has_previous(self) -> bool: ...

    def previous(self) -> Generation:
        """The build that the last swap replaced, made the draft."""

    def swap(self, finish: Callable[[], None]) -> None:
        """Hold writers back, call `finish`, and unless that raises make the draft live, all at once for readers."""

    def close(self) -> None: ...
