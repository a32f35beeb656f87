"""Opening what a rebuild reads and writes, and reading an application's documents as ours."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from odmiana.engines import is_server
from odmiana.engines.rebuilding import DocumentSource, Generations
from odmiana.errors import InputError
from odmiana.indexer.readers.bodies import likely_body
from odmiana.indexer.readers.dates import parse_date
from odmiana.indexer.readers.fields import ALIASES
from odmiana.indexer.reporting import OnReject
from odmiana.model import Document, Rejection

_DATE_NAMES = (*ALIASES["date"], "@timestamp")


def open_generations(target: str | Path, client: object | None) -> Generations:
    """Open the builds behind a target, which is a file or a server's index."""
    if client is None and not is_server(target):
        from odmiana.engines.sqlite.generations import SqliteGenerations

        return SqliteGenerations(Path(target))

    from odmiana.engines.server.connection import connect
    from odmiana.engines.server.generations import ServerGenerations
    from odmiana.engines.server.sources import check_rebuildable

    connection = connect(str(target), client)
    with ExitStack() as on_refusal:
        on_refusal.callback(connection.sender.close)
        check_rebuildable(connection)
        on_refusal.pop_all()
    return ServerGenerations(connection)


def open_source(
    source: str | Path,
    client: object | None,
    fields: Sequence[str],
    reject: OnReject,
    opened: ExitStack,
) -> tuple[DocumentSource, dict[str, str]]:
    """Open our own index or an application's for copying, and return it with its saved settings."""
    if client is not None or is_server(source):
        found = _open_foreign(str(source), client, fields, reject, opened)
        if found:
            return found, {}
    own = opened.enter_context(closing(open_generations(source, client))).live
    settings = own.engine.settings()
    if fields:
        raise InputError(f"{own.engine.location} is Odmiana's own index, which is copied whole: name no fields")
    return own, settings


def _open_foreign(
    source: str, client: object | None, fields: Sequence[str], reject: OnReject, opened: ExitStack
) -> DocumentSource | None:
    from odmiana.engines.server import enriched, foreign, shards
    from odmiana.engines.server.connection import connect
    from odmiana.engines.server.sources import ForeignSource, check_rebuildable
    from odmiana.indexer.jobs.enriching.fields import read_text, role_of

    connection = connect(source, client)
    opened.callback(connection.sender.close)
    indexes, location = shards.indexes_behind(connection), connection.location
    if any(map(foreign.is_ours, indexes)):
        return None
    check_rebuildable(connection)
    enrichment = next(filter(None, (enriched.enrichment_of(index.mappings, location) for index in indexes)), None)
    texts = foreign.text_fields(indexes)
    names = fields or (
        enrichment.fields if enrichment else [name for name in texts if "." not in name and role_of(name)]
    )
    if not names:
        raise InputError(f"name the fields to read; {location} has {', '.join(texts[:20]) or 'no text'}")
    paths = foreign.source_paths(indexes, names, location)
    for index in indexes:
        foreign.check_readable(index, paths)

    # Fields that the user chose, now or for `enrich`, are not doubted.
    is_body_unknown = not (fields or enrichment or any(role_of(name) in ("text", "html") for name in names))

    def convert(document_id: str, row: Mapping[str, Any]) -> Document | None:
        try:
            document = read_text(document_id, row, paths)
        except InputError as error:
            reject(Rejection(document_id, str(error)))
            return None
        others = {name: value for name, value in row.items() if name not in (*paths, enriched.FIELD)}
        if is_body_unknown and (body := likely_body(others)):
            raise InputError(
                f"{location} has no text field that we know, but {body[:50]!r} looks like the article; "
                f"name each field to read with --field, such as {', '.join([*names, body[:50]])}"
            )
        return replace(document, url=_url(others), date=_date(others), fields=others)

    return ForeignSource(connection, paths, convert)


def _url(row: Mapping[str, Any]) -> str:
    return next((row[name] for name in ALIASES["url"] if isinstance(row.get(name), str)), "")


def _date(row: Mapping[str, Any]) -> datetime | None:
    """An unclear date loses nothing, since it stays among the fields."""
    for name in _DATE_NAMES:
        if name in row:
            with suppress(InputError):
                return parse_date(str(row[name]))
    return None
