"""What a rebuild needs of an engine: a source to copy from, and a draft to put in the live index's place."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from odmiana.engines.changes import Checkpoint, Slice
from odmiana.engines.protocol import Engine
from odmiana.model import Document


class StoredDocument(NamedTuple):
    """A document as an index holds it, with the language in which it was analysed."""

    document: Document
    lang: str = ""
    """The language's code, which is empty for an application's document."""


class DocumentSource(Protocol):
    """Documents that others may be writing. All reads see at least what the last `mark` covers."""

    def mark(self) -> Checkpoint:
        """Make the latest writes readable, and return the point that they have reached."""

    def changed(self, since: Checkpoint, now: Checkpoint, part: Slice) -> Iterator[StoredDocument]:
        """The documents written after `since`, in bounded memory. An empty checkpoint stands before every write."""

    def present(self, ids: Sequence[str]) -> set[str]:
        """Return those of the ids that the source still holds."""

    def count(self) -> int: ...


@runtime_checkable
class Generation(DocumentSource, Protocol):
    """One build of our own index."""

    @property
    def engine(self) -> Engine: ...

    def ids(self) -> Iterator[str]: ...

    def languages(self) -> list[str]: ...

    def fetch(self, ids: Sequence[str]) -> list[Document]:
        """Return the documents with these ids, skipping any that are missing."""


class Generations(Protocol):
    """The builds behind one target: the live one, the one before it, and a draft of the next."""

    @property
    def live(self) -> Generation:
        """The build that is live at the time of the call. It may not exist yet."""

    def draft(self, plan: str, *, shared: bool) -> Generation:
        """The unfinished draft made by the same `plan`, or an empty one. Only a `shared` one has several writers."""

    def has_previous(self) -> bool: ...

    def previous(self) -> Generation:
        """Turn the build that the last swap replaced into the draft, and return it."""

    def swap(self, finish: Callable[[], None], entries: Sequence[str] = ()) -> None:
        """Hold writers back, call `finish`, and unless that raises make the draft live, all at once for readers.

        `entries` join the index's journal first, so that nobody sees the new documents without their corrections.
        """

    def close(self) -> None: ...
