"""The index that programs hold."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.language import Language
from odmiana.correcting import Corrections
from odmiana.engines import open_engine
from odmiana.engines.journal import open_journal
from odmiana.engines.protocol import Order
from odmiana.engines.query import Filters
from odmiana.errors import InputError
from odmiana.indexer.enriched_reader import EnrichedReader
from odmiana.indexer.jobs.adding import Added, Adding
from odmiana.labels import LabelSource, read_labels
from odmiana.model import Document, Kind, Rejection
from odmiana.namesakes.evidence import Method, Namesakes
from odmiana.people.decisions import DecisionLog
from odmiana.people.listing import people
from odmiana.people.results import Entry
from odmiana.people.rising import Rising, rising
from odmiana.plugin.current import Current
from odmiana.plugin.deciding import with_decided_persons
from odmiana.plugin.exporting import ExportFormat, export_lines
from odmiana.plugin.facets import check_fields
from odmiana.plugin.feeds import FEED_ENTRIES, atom
from odmiana.plugin.filters import read_filters, read_span
from odmiana.plugin.profile import PersonProfile, profile
from odmiana.plugin.results import FoundAs, Hit, NamesakeChoice, Results

DEFAULT_TARGET = "odmiana.db"
LARGEST_PAGE, LAST_PAGE = 1000, 1_000_000


class Info(Struct, frozen=True):
    location: str
    engine: str
    documents: int
    size: int | None
    """In bytes. None where the service does not tell."""
    format_version: int
    lang: str
    """The codes of the documents' languages, with spaces between."""
    is_current: bool
    """False if some documents were analysed with another version of the language pack, or with other labels."""
    kind: Kind
    labels: int


class Index:
    """People and words in a SQLite file, or on Elasticsearch or OpenSearch.

    `target` is a path or a URL, or an index's name if `client` is an application's own client.
    An application's index that `enrich` has run on can be searched, but not written to.
    Only `add` creates an index. It reads documents in `lang`, or else each in its own language.
    `aliases` is a file of lines such as `Szekspir = Shakespeare`; it is read again whenever it changes.
    `kind` and `labels` default to those that the index has saved, and `add` saves them.
    """

    def __init__(
        self,
        target: str | Path = DEFAULT_TARGET,
        *,
        lang: str | Path | None = None,
        kind: Kind | None = None,
        labels: LabelSource = None,
        client: object | None = None,
        aliases: str | Path | None = None,
    ) -> None:
        self._labels = None if labels is None else read_labels(labels)
        self._engine = open_engine(target, client=client, reader=EnrichedReader(detects=lang is None))
        self._log = DecisionLog(open_journal(target, client=client), self._engine.location)
        self._lang, self._kind = lang, kind
        self._current = Current(self._engine, self._log, lang, self._labels, aliases)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        """Release the file or the connections. A client that the application gave stays open."""
        self._engine.close()
        self._log.journal.close()

    @property
    def location(self) -> str:
        """The path or URL, with no secret in it."""
        return self._engine.location

    @property
    def languages(self) -> list[Language]:
        """The languages in which queries are read."""
        return self._current.languages()

    @property
    def analysis(self) -> Analysis:
        """How the documents were read, as far as the index has recorded that."""
        settings, saved = self._current.saved()
        is_sole = len(saved.saved_languages) == 1 and not saved.saved.has_unread
        lang = self._lang or (saved.saved_languages[0].pack.reference if is_sole else None)
        return Analysis(settings, lang=lang, kind=self._kind, labels=self._labels, pack_copies=saved.pack_copies)

    @property
    def language(self) -> Language:
        """The language of the index's first documents."""
        return self.languages[0]

    def add(
        self,
        documents: Iterable[Document | Mapping[str, Any]],
        *,
        on_reject: Callable[[Rejection], None] | None = None,
        workers: int | None = None,
        replace: bool = False,
    ) -> Added:
        """Index documents, or rows such as a JSON Lines file has. A known id replaces its document.

        InputError stops the call before it replaces many unrelated documents, unless `replace` is true.
        A document that cannot be indexed goes to `on_reject`. Without that, the others are indexed
        all the same, and then InputError names the first.
        Many documents are analysed by `workers` processes: by default one for each core, up to four.
        """
        if isinstance(documents, str | Mapping | Document):
            raise InputError("add takes several documents: pass a list, or odmiana.read(path)")
        try:
            return Adding(self._engine, self._lang, self._kind, self._labels, on_reject, replace).run(
                documents, workers
            )
        finally:
            self._current.expire_settings()

    def search(
        self,
        query: str,
        *,
        page: int = 1,
        size: int | None = 10,
        since: date | str | None = None,
        until: date | str | None = None,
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
        only: FoundAs | None = None,
        show: Sequence[str] = (),
        facets: bool = False,
        namesakes: bool = False,
        namesake: str = "",
    ) -> Results:
        """Find the documents that have all the query's persons and topic words. `size=None` returns every hit.

        `since` and `until` are inclusive, and may be spans such as `7d`.
        Each of `fields` maps to a value, or to a list of which any will do.
        Each hit is found as a `person` or as `words`, and `only` keeps to one of the two.
        `exact` takes the words as they are; `eponyms` adds streets and the like named after a person.
        `panel` adds a summary of all the hits, and `form` keeps to one of the forms that it lists.
        `groups` lists the first person's namesakes, and `group` keeps to one of them, counted from 1.
        `namesakes` and `namesake` do the same by keys, which stay valid when filters or words are added.
        `show` names the fields that each hit carries, and `facets` counts their values over all the hits.
        """
        if order not in ("score", "date"):
            raise InputError(f"the order is 'score' or 'date', not {order!r}")
        if not 1 <= page <= LAST_PAGE or not (size is None or 0 <= size <= LARGEST_PAGE):
            raise InputError(
                f"there is no page {page} of size {size}: pages start at 1 and hold {LARGEST_PAGE} at most"
            )
        if only not in (None, "person", "words"):
            raise InputError(f"hits are found as 'person' or as 'words', not as {only!r}")
        planner, show = self._current.planner(), _field_names(show)
        register = planner.register
        filters = read_filters(since, until, fields)
        search = planner.search(query, filters, exact=exact, eponyms=eponyms, form=form, only=only)
        found = search.namesakes(register).groups if groups or group is not None else ()
        if group is not None:
            if not 1 <= group <= len(found):
                raise InputError(f"there is no group {group}: this search has {len(found)}")
            search.narrow(found[group - 1].ids)
        offered: tuple[NamesakeChoice, ...] = ()
        if namesakes or namesake:
            bearers = planner.bearers(search.first_person, eponyms=eponyms)
            offered = search.keep_to_namesake(bearers, namesake, register)
        results = search.results(
            offset=(page - 1) * (size or 0), limit=size, order=order, snippets=snippets, explained=explain, show=show
        )
        if not results.total:
            self.check_fields(fields or ())
        if facets:
            results = replace(results, facets=search.facets(show))
        results = replace(results, groups=tuple(replace(own, ids=()) for own in found), namesakes=offered)
        if panel and results.total:
            results = replace(results, panel=search.panel(results.total, register))
        return with_decided_persons(results, register.decisions)

    def check_fields(self, names: Iterable[str]) -> None:
        """Raise UnknownFieldError if no document has one of these fields."""
        check_fields(self._engine, names)

    def hits(
        self, query: str, *, ids: Container[str] | None = None, show: Sequence[str] = (), **options: Any
    ) -> Iterator[Hit]:
        """Stream every hit with its passages, or those among `ids`. `options` are those of `search`."""
        found = self.search(query, size=None, snippets=False, **options).hits
        reading = {name: options[name] for name in ("exact", "eponyms", "form") if name in options}
        search = self._current.planner().search(query, Filters(), **reading)
        return search.filled([hit for hit in found if ids is None or hit.id in ids], _field_names(show))

    def export(
        self, query: str, format: ExportFormat = "csv", *, show: Sequence[str] = (), **options: Any
    ) -> Iterator[bytes]:
        """Stream every hit as the lines of a file. `options` are those of `search`."""
        return export_lines(self.hits(query, show=show, **options), format, _field_names(show))

    def feed(self, query: str, **options: Any) -> bytes:
        """The newest hits as an Atom feed. `options` are those of `search`, but for the size and the order."""
        results = self.search(query, size=FEED_ENTRIES, order="date", **options)
        return atom(results, repr((query, sorted((name, own) for name, own in options.items() if own))))

    def person(self, person_id: str) -> PersonProfile:
        """All that the archive says of one listed person. Raises UnknownPersonError if the id is nobody's."""
        return profile(self._current.register(), person_id)

    def rising(
        self,
        period: str = "7d",
        *,
        limit: int | None = 20,
        until: date | str | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> Rising:
        """Who gained most against the period before. It ends on `until`, or with the newest document."""
        self.check_fields(fields or ())
        return rising(self._current.register(), read_span(period), read_filters(None, until, fields), limit)

    def namesakes(self, name: str, *, method: Method = "learned") -> Namesakes:
        """The hits for a name, grouped by which of its bearers they are about."""
        planner = self._current.planner()
        return planner.search(name, Filters()).namesakes(planner.register, method)

    @property
    def corrections(self) -> Corrections:
        """Merges, splits, renames and forgets people, and imports lists of them."""
        return Corrections(self._log, self._current.register)

    def people(
        self,
        prefix: str = "",
        *,
        limit: int | None = 20,
        since: date | str | None = None,
        until: date | str | None = None,
        fields: Mapping[str, Any] | None = None,
        brief: bool = False,
    ) -> list[Entry]:
        """The commonest people, or those whose name begins with `prefix` from any of its words on.

        `brief` leaves out their forms and companions, and is fast enough to complete a name as it is typed.
        """
        found = people(self._current.register(), prefix, read_filters(since, until, fields), limit=limit, brief=brief)
        if not found:
            self.check_fields(fields or ())
        return found

    def delete(self, ids: str | int | Iterable[str | int]) -> list[str]:
        """Erase documents from the index and its kept builds, and return the ids that were there.

        A file is rewritten once for each call, so pass many ids together.
        """
        deleted = self._engine.delete([str(ids)] if isinstance(ids, str | int) else list(map(str, ids)))
        self._engine.refresh()
        return deleted

    def info(self) -> Info:
        """Describe the index: its engine, size and languages, and whether today's packs analysed it."""
        self._current.expire_settings()
        found, analysis = self._engine.info(), self._current.saved()[1]
        return Info(
            self.location,
            found.engine,
            found.documents,
            found.size,
            found.format_version,
            " ".join(language.code for language in self.languages) if analysis.kind == "person" else "",
            analysis.is_current,
            analysis.kind,
            len(analysis.labels),
        )

    def documents(self) -> Iterator[Document]:
        """Stream every document of the index, in bounded memory."""
        return self._engine.scan()


def _field_names(show: Sequence[str]) -> Sequence[str]:
    """One name may be given without a list."""
    return [show] if isinstance(show, str) else show
