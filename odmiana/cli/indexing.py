"""Commands that change or describe an index."""

from typing import Any

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, decoded, plural, print_json, print_table, progress_bar, warn
from odmiana.model import Kind


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@options.target
@options.detected_lang
@options.kind
@options.labels
@click.option("--workers", type=click.IntRange(min=1), help="Processes that analyse.  [default: the cores, up to 4]")
@options.reading
def index(
    sources: tuple[str, ...],
    target: str,
    lang: str | None,
    kind: Kind | None,
    labels: str | None,
    workers: int | None,
    reading: dict[str, Any],
) -> None:
    """Add documents to an index, replacing those with the same id.

    A SOURCE is a file, a folder, or - for standard input: JSON, JSON Lines, CSV, xlsx, text, Markdown,
    HTML, RSS, Atom, a WordPress export, WARC or PDF, plain or in zip, gzip or xz.
    Bad rows are reported and the rest are indexed; the exit status is then 1.

    \b
    Example:
      odmiana index articles.jsonl.xz --index http://localhost:9200/news
    """
    rejections = Rejections()
    with odmiana.Index(target, lang=lang, kind=kind, labels=labels) as opened, progress_bar("Indexing") as show:
        documents = odmiana.read(*sources, on_reject=rejections, on_progress=show, lang=lang, **reading)
        added = opened.add(documents, on_reject=rejections, workers=workers)
    warn(f"Indexed {plural(added.written, 'document')} into {opened.location}")
    rejections.fail_if_any()


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@options.target
@options.as_json
def delete(ids: tuple[str, ...], target: str, as_json: bool) -> None:
    """Remove documents by their ids.

    \b
    Example:
      odmiana delete 20697401 21316107
    """
    with odmiana.Index(target) as opened:
        deleted = set(opened.delete(list(map(decoded, ids))))
    for given in ids:
        if as_json:
            print_json({"id": given, "deleted": given in deleted})
        elif given not in deleted:
            warn(f"No document has the id {given!r}")
    warn(f"Deleted {plural(len(deleted), 'document')} from {opened.location}")


@click.command()
@options.target
@options.as_json
def info(target: str, as_json: bool) -> None:
    """Describe an index.

    \b
    Example:
      odmiana info --index news.db
    """
    with odmiana.Index(target) as opened:
        found = opened.info()
    if as_json:
        print_json(found)
        return
    print_table(
        [
            ("Index", found.location),
            ("Engine", found.engine),
            ("Documents", f"{found.documents:,}"),
            ("Size", "unknown" if found.size is None else f"{found.size / 1e6:,.1f} MB"),
            ("Language", found.lang) if found.kind == "person" else ("Kind", found.kind),
            ("Labels", f"{found.labels:,}"),
            ("Format", found.format_version),
        ]
    )
    if not found.is_current:
        warn("An older release, pack or set of labels analysed some documents. `odmiana reindex` improves them.")
