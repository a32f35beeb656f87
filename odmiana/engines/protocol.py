"""What an engine must do. Engines know no linguistics: names, keys, words and tags are opaque strings."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from odmiana.engines.query import Clause, Filters, Query
from odmiana.model import Document, Mention, Rejection

FORMAT_VERSION = 2
"""Format 2 keeps the user's packs, and on a server all of a document's fields in `_source`."""


class IndexedName(Struct, frozen=True, gc=False):
    """One spelling of a person in one document."""

    name: str
    keys: tuple[str, ...]
    """What the name is looked up by. The same name always comes with the same keys."""
    prominence: int
    """From 1 to MAX_PROMINENCE."""
    forms: tuple[str, ...] = ()
    """How the document writes the name, each way once. No form holds a tab."""
    qualifiers: tuple[str, ...] = ()
    """Keys that only narrow a look-up by others. None of them is any name's key."""


class Record(Struct, frozen=True):
    """A document with all that analysis found in it."""

    document: Document
    lang: str
    words: str
    """The content's words, folded and joined by single spaces. Searched, never returned."""
    names: tuple[IndexedName, ...] = ()
    mentions: tuple[Mention, ...] = ()
    """Offsets point into `document.content`."""
    tags: tuple[str, ...] = ()
    """What field filters match, such as `division=kultura`."""


Detail = Literal["id", "names", "document"]
Order = Literal["score", "date"]


class EngineHit(Struct, frozen=True):
    id: str
    score: float
    names: Mapping[str, int] = {}
    """The document's names with their prominence; filled from the detail `names` up."""
    document: Document | None = None
    mentions: tuple[Mention, ...] = ()
    is_marked: bool = False


class EnginePage(Struct, frozen=True):
    total: int
    """Exact, however many documents match."""
    hits: list[EngineHit]
    marked: int = 0
    unmarked: int = 0
    """These two count the matches whichever of them the query's marking keeps."""


class Counts(Struct, frozen=True):
    total: int
    parts: list[int]


class Survey(Struct, frozen=True):
    """Numbers of matching documents."""

    days: dict[int, int]
    """By the ordinal of the day that a document's own date shows."""
    names: dict[str, int]
    forms: dict[str, int]


class EngineInfo(Struct, frozen=True):
    engine: str
    """Product and version, such as `SQLite 3.40.1`."""
    documents: int
    size: int | None
    """In bytes. None where the service does not tell."""
    format_version: int


SettingsChange = Callable[[dict[str, str], Sequence[str]], Mapping[str, str]]
"""Takes the saved settings, and the languages of documents whose writers' settings may have been overwritten."""


class Attachments(Protocol):
    """The files that an index keeps, which are opaque here."""

    def attach(self, digest: str, content: bytes) -> None:
        """Keep a file with the index, under its content's digest."""

    def attachment(self, digest: str) -> bytes | None:
        """The file that `attach` kept under this digest, if there is one."""


class SourceReader(Protocol):
    """Reads an application's documents, since an enriched index stores neither our plain text nor our mentions."""

    def document(self, document_id: str, source: Mapping[str, Any], paths: Sequence[str]) -> Document:
        """The text at these paths of the application's document."""

    def mentions(
        self, documents: Sequence[Document], settings: Mapping[str, str], files: Attachments
    ) -> list[tuple[Mention, ...]]:
        """Each document's mentions, as an index with these settings and files reads them."""

    def completed(self, settings: Mapping[str, str], sample: Callable[[], Sequence[Document]]) -> dict[str, str]:
        """The settings, with the languages of a sample of the documents where they record none."""


class Engine(Attachments, Protocol):
    """One index. Nothing but `create` makes one: the other calls raise MissingIndexError without it."""

    @property
    def location(self) -> str:
        """The path or URL, with no secret in it."""

    def create(self) -> None:
        """Make the index unless it exists. One that is not ours, or newer, is refused and left untouched."""

    def settings(self) -> dict[str, str]:
        """What the layers above saved with the index."""

    def save_settings(self, settings: Mapping[str, str]) -> None:
        """Add or overwrite these settings, and keep the others."""

    def update_settings(self, change: SettingsChange) -> bool:
        """Save what `change` makes of the settings, beside other writers that do so too. False if nothing changed."""

    def write(self, records: Sequence[Record]) -> list[Rejection]:
        """Store the records durably, replacing by id (the last wins), and return the refused ones."""

    def delete(self, ids: Sequence[str]) -> list[str]:
        """Erase documents from the index and from its other builds, and return the ids that were there."""

    def refresh(self) -> None:
        """Make all writes and deletes visible to searches."""

    def revision(self) -> Hashable:
        """A value that is quick to get, and changes whenever the searchable documents do."""

    def names(self, keys: Sequence[str], filters: Filters, *, prefix: bool = False) -> dict[str, int]:
        """Every name under one of the keys, with its exact number of live documents within the filters."""

    def names_with_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        """Those that have one of the keys and one of the qualifiers, and perhaps some others, with wrong counts."""

    def count_names(self, queries: Sequence[Query], limit: int) -> list[dict[str, int]]:
        """For each query, the commonest names in the matching documents, with their numbers of documents."""

    def commonest_under(self, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
        """The commonest names with a key that begins so, in order, with their numbers of documents."""

    def count(self, query: Query, parts: Sequence[Clause]) -> Counts:
        """How many documents match, and how many of those match each of the clauses too."""

    def count_values(self, query: Query, fields: Sequence[str], limit: int) -> list[dict[str, int]]:
        """For each field, its commonest values in the matching documents, as one of them writes each."""

    def survey(self, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
        """The matching documents by day, by their `limit` commonest names, and by the forms of some names."""

    def search(
        self, query: Query, *, offset: int, limit: int | None, detail: Detail, order: Order = "score"
    ) -> EnginePage:
        """A page at any depth, or with no limit every hit. Ties go to the newer date, then the lower id."""

    def scan(self) -> Iterator[Document]:
        """Every document, in bounded memory."""

    def info(self) -> EngineInfo: ...

    def close(self) -> None: ...
