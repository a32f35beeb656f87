"""The index that programs hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from time import monotonic
from types import TracebackType
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from odmiana.analyzers.detection import USUAL
from odmiana.analyzers.language import Language, load
from odmiana.batching import batches
from odmiana.engines import open_engine
from odmiana.engines.protocol import Filters, Order, Record
from odmiana.errors import InputError
from odmiana.indexer.languages import WITHOUT_PACK, custom_languages, references, with_languages
from odmiana.indexer.readers import parse_date, read_lines
from odmiana.indexer.readers.rows import to_document
from odmiana.indexer.records import records
from odmiana.model import Document, Rejection, field_tags
from odmiana.namesakes.evidence import Method, Namesakes
from odmiana.packs import languages as bundled
from odmiana.plugin.aliases import Aliases
from odmiana.plugin.people.listing import people
from odmiana.plugin.people.results import Entry
from odmiana.plugin.results import Results
from odmiana.plugin.search import Search

DEFAULT_TARGET = "odmiana.db"
SETTINGS_SECONDS = 10
BATCH_DOCUMENTS, BATCH_CHARACTERS = 1000, 4_000_000
LARGEST_PAGE, LAST_PAGE = 1000, 1_000_000


class Added(Struct, frozen=True):
    written: int
    rejected: int


class Info(Struct, frozen=True):
    location: str
    engine: str
    documents: int
    size: int
    """In bytes."""
    format_version: int
    lang: str
    """The codes of the documents' languages, with spaces between."""
    pack_is_current: bool
    """False if some documents were analysed with another version of the language pack."""


class Index:
    """People and words in a SQLite file, or on Elasticsearch or OpenSearch.

    `target` is a path or a URL, or an index's name if `client` is an application's own client.
    Only `add` creates an index. It reads documents in `lang`, or else each in its own language.
    `aliases` is a file of lines such as `Szekspir = Shakespeare`; it is read again whenever it changes.
    """

    def __init__(
        self,
        target: str | Path = DEFAULT_TARGET,
        *,
        lang: str | Path | None = None,
        client: object | None = None,
        aliases: str | Path | None = None,
    ) -> None:
        self._engine = open_engine(target, client=client)
        self._lang, self._alias_file = lang, aliases
        self._aliases: tuple[list[str], Aliases] | None = None
        self._languages: list[Language] = []
        self._languages_expire, self._is_mixed = 0.0, False

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    @property
    def location(self) -> str:
        """The path or URL, with no secret in it."""
        return self._engine.location

    @property
    def languages(self) -> list[Language]:
        """Those that queries are read in: the index's, as they were a few seconds ago at most."""
        if monotonic() > self._languages_expire:
            settings = self._engine.settings()
            saved, self._is_mixed = references(settings), WITHOUT_PACK in settings
            self._languages = [load(pack) for pack in saved.values()] or [load(self._lang or USUAL)]
            self._languages_expire = monotonic() + SETTINGS_SECONDS
        return self._languages

    @property
    def language(self) -> Language:
        """The one that came first."""
        return self.languages[0]

    def add(
        self,
        documents: Iterable[Document | Mapping[str, Any]],
        *,
        on_reject: Callable[[Rejection], None] | None = None,
    ) -> Added:
        """Index documents, or rows such as a JSON Lines file has. A known id replaces its document.

        A document that cannot be indexed goes to `on_reject`. Without that, the others are indexed
        all the same, and then InputError names the first.
        """
        if isinstance(documents, str | Mapping | Document):
            raise InputError("add takes several documents: pass a list, or odmiana.read(path)")
        language = load(self._lang) if self._lang else None  # a mistyped one must not leave an empty index behind
        self._engine.create()
        custom = custom_languages(self._engine.settings())
        rejections: list[Rejection] = []
        written = rejected = 0

        def reject(rejection: Rejection) -> None:
            nonlocal rejected
            rejected += 1
            (on_reject or rejections.append)(rejection)

        failures: list[InputError] = []
        stream = records(_documents(documents, reject, failures), language, custom)
        for batch in batches(stream, _size, BATCH_CHARACTERS):
            codes = [code for code in dict.fromkeys(record.lang for record in batch) if code in (*bundled(), *custom)]
            lacks_pack = not language and any(record.lang not in codes for record in batch)
            used = [language] if language else [custom.get(code) or load(code) for code in codes]
            self._save_languages(used, lacks_pack)
            refused = self._engine.write(batch)
            self._save_languages(used, lacks_pack)  # again, in case a reindex swapped the index under this batch
            written += len(batch) - len(refused)
            for rejection in refused:
                reject(rejection)
        self._engine.refresh()
        if failures:
            raise failures[0]
        if rejections:
            raise InputError(f"{rejections[0]} ({rejected} left out, {written} indexed)")
        return Added(written, rejected)

    def _save_languages(self, languages: list[Language], lacks_pack: bool) -> None:
        saved = self._engine.settings()
        settings = with_languages(saved, languages) | ({WITHOUT_PACK: "yes"} if lacks_pack else {})
        if not settings.items() <= saved.items():
            self._engine.save_settings(settings)
            self._languages_expire = 0.0

    def search(
        self,
        query: str,
        *,
        page: int = 1,
        size: int | None = 10,
        since: date | None = None,
        until: date | None = None,
        fields: Mapping[str, Any] | None = None,
        order: Order = "score",
        exact: bool = False,
        eponyms: bool = False,
        snippets: bool = True,
        explain: bool = False,
        panel: bool = False,
        form: str = "",
        groups: bool = False,
        group: int | None = None,
    ) -> Results:
        """Find the documents that have all the query's persons and topic words. `size=None` returns every hit.

        `since` and `until` are inclusive. Each of `fields` maps to a value, or to a list of which any will do.
        `exact` takes the words as they are; `eponyms` adds streets and the like named after a person.
        `panel` adds a summary of all the hits, and `form` keeps to one of the forms that it lists.
        `groups` lists the first person's namesakes, and `group` keeps to one of them, counted from 1.
        """
        if order not in ("score", "date"):
            raise InputError(f"the order is 'score' or 'date', not {order!r}")
        if not 1 <= page <= LAST_PAGE or not (size is None or 0 <= size <= LARGEST_PAGE):
            raise InputError(
                f"there is no page {page} of size {size}: pages start at 1 and hold {LARGEST_PAGE} at most"
            )
        filters = _filters(since, until, fields)
        search = Search(
            self._engine,
            self.languages,
            self._current_aliases(),
            query,
            filters,
            exact=exact,
            eponyms=eponyms,
            form=form,
            is_mixed=self._is_mixed,
        )
        found = search.namesakes().groups if groups or group is not None else ()
        if group is not None:
            if not 1 <= group <= len(found):
                raise InputError(f"there is no group {group}: this search has {len(found)}")
            search.narrow(found[group - 1].ids)
        results = search.results(
            offset=(page - 1) * (size or 0), limit=size, order=order, snippets=snippets, explain=explain
        )
        results = replace(results, groups=tuple(replace(own, ids=()) for own in found))
        return replace(results, panel=search.panel(results.total)) if panel and results.total else results

    def namesakes(self, name: str, *, method: Method = "learned") -> Namesakes:
        """The hits for a name, grouped by which of its bearers they are about."""
        search = Search(
            self._engine,
            self.languages,
            self._current_aliases(),
            name,
            Filters(),
            exact=False,
            eponyms=False,
            is_mixed=self._is_mixed,
        )
        return search.namesakes(method)

    def people(
        self,
        prefix: str = "",
        *,
        limit: int | None = 20,
        since: date | None = None,
        until: date | None = None,
        fields: Mapping[str, Any] | None = None,
        brief: bool = False,
    ) -> list[Entry]:
        """The commonest people, or those whose name begins with `prefix` from any of its words on.

        `brief` leaves out their forms and companions, and is fast enough to complete a name as it is typed.
        """
        return people(self._engine, prefix, _filters(since, until, fields), limit=limit, brief=brief)

    def _current_aliases(self) -> Aliases:
        lines = [] if self._alias_file is None else read_lines(self._alias_file)
        if self._aliases is None or self._aliases[0] != lines:
            self._aliases = lines, Aliases(lines, self.language, str(self._alias_file))
        return self._aliases[1]

    def delete(self, ids: Iterable[str | int]) -> list[str]:
        """Remove documents, and return the ids that were there."""
        deleted = self._engine.delete([ids] if isinstance(ids, str) else list(map(str, ids)))
        self._engine.refresh()
        return deleted

    def info(self) -> Info:
        found, saved = self._engine.info(), self._engine.settings()
        is_current = set(saved.get("fingerprints", "").split()) <= {
            language.pack.manifest.fingerprint for language in self.languages
        }
        return Info(
            self.location,
            found.engine,
            found.documents,
            found.size,
            found.format_version,
            " ".join(language.code for language in self.languages),
            is_current,
        )


def _documents(
    rows: Iterable[Document | Mapping[str, Any]],
    reject: Callable[[Rejection], None],
    failures: list[InputError],
) -> Iterator[Document]:
    """A reader's error ends the stream and waits in `failures`, so that what was read before it is written."""
    try:
        for number, row in enumerate(rows, start=1):
            try:
                yield row if isinstance(row, Document) else to_document(row)
            except InputError as error:
                reject(Rejection(f"row {number}", str(error)))
    except InputError as error:
        failures.append(error)


def _filters(since: date | None, until: date | None, fields: Mapping[str, Any] | None) -> Filters:
    tags = tuple(field_tags({name: wanted}) for name, wanted in (fields or {}).items())
    return Filters(_day(since), _day(until), tags)


def _size(record: Record) -> int:
    return max(len(record.words), BATCH_CHARACTERS // BATCH_DOCUMENTS)


def _day(moment: date | str | None) -> date | None:
    moment = parse_date(moment) if isinstance(moment, str) else moment
    return moment.date() if isinstance(moment, datetime) else moment
