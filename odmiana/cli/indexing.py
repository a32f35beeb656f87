"""Commands that change or describe an index."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, decoded, plural, print_json, print_table, progress_bar, warn
from odmiana.model import Document, Kind

DRY_RUN_ROWS, DRY_RUN_WIDTH = 5, 100


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@options.target
@options.detected_lang
@options.kind
@options.labels
@options.workers
@click.option("--id-prefix", default="", metavar="TEXT", help="Put this before each id, to keep sources apart.")
@click.option("--replace", is_flag=True, help="Replace documents with the same id even if many are unrelated.")
@click.option("--dry-run", is_flag=True, help="Show how the first rows are understood, and write nothing.")
@options.reading
def index(
    sources: tuple[str, ...],
    target: str,
    lang: str | None,
    kind: Kind | None,
    labels: str | None,
    workers: int | None,
    id_prefix: str,
    replace: bool,
    dry_run: bool,
    reading: dict[str, Any],
) -> None:
    """Add documents to an index, replacing those with the same id.

    A SOURCE is a file, a folder, or - for standard input: JSON, JSON Lines, CSV, xlsx, docx, text, Markdown,
    HTML, RSS, Atom, a WordPress export, NITF, NewsML-G2, WARC or PDF, plain or in zip, tar, gzip, bz2, xz or zstd.
    Bad rows are reported and the rest are indexed; the exit status is then 1.

    \b
    Example:
      odmiana index articles.jsonl.xz --index http://localhost:9200/news
    """
    rejections = Rejections()
    reading |= {"on_reject": rejections, "on_notice": lambda notice: warn(str(notice))}
    reading |= {"lang": lang, "id_prefix": decoded(id_prefix)}
    if dry_run:
        _show_understood(islice(odmiana.read(*sources, **reading), DRY_RUN_ROWS), lang, kind, labels)
        warn("This was a dry run: nothing was written")
        rejections.fail_if_any()
        return
    with odmiana.Index(target, lang=lang, kind=kind, labels=labels) as opened, progress_bar("Indexing") as show:
        documents = odmiana.read(*sources, on_progress=show, **reading)
        added = opened.add(documents, on_reject=rejections, workers=workers, replace=replace)
    if added.without_pack:
        counts = ", ".join(f"{code} {count:,}" for code, count in sorted(added.without_pack.items()))
        warn(
            f"{plural(sum(added.without_pack.values()), 'document')} read with no language pack ({counts}): "
            "names there are found only as written. If the language is wrong, pass --lang."
        )
    parts = f"{added.added:,} added, {added.replaced:,} replaced"
    warn(f"Indexed {plural(added.written, 'document')} into {opened.location}: {parts}")
    rejections.fail_if_any()


def _show_understood(documents: Iterable[Document], lang: str | None, kind: Kind | None, labels: str | None) -> None:
    from odmiana.analyzers.analysis import Analysis

    for document, code, mentions in Analysis(lang=lang, kind=kind, labels=labels).mentions(documents, whole=True):
        parts = {
            "Id": document.id,
            "Title": document.title,
            "Snippet": document.snippet,
            "Text": document.text,
            "Date": str(document.date or ""),
            "URL": document.url,
            "Language": code + " (no pack)" * (mentions is None),
            "Names": ", ".join(dict.fromkeys(mention.base for mention in mentions or ())),
            "Not searched": ", ".join(document.fields),
        }
        print_table((name, _shortened(value) or "-") for name, value in parts.items())
        click.echo()


def _shortened(text: str) -> str:
    return text if len(text) <= DRY_RUN_WIDTH else f"{text[:DRY_RUN_WIDTH]}… ({len(text):,} characters)"


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@options.target
@options.as_json
def delete(ids: tuple[str, ...], target: str, as_json: bool) -> None:
    """Erase documents by their ids, from the index and its kept builds.

    A file is rewritten once for each run, so give many ids together.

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
