"""The command that lists the names in documents."""

from typing import Any

import click

import odmiana
from odmiana.analyzers.finder import UNCERTAIN
from odmiana.cli import options
from odmiana.cli.output import Rejections, print_json, print_table, printable, warn
from odmiana.model import Kind, Mention


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@options.detected_lang
@options.kind
@options.labels
@options.reading
@options.workers
@options.as_json
def extract(
    sources: tuple[str, ...],
    lang: str | None,
    kind: Kind | None,
    labels: str | None,
    reading: dict[str, Any],
    workers: int | None,
    as_json: bool,
) -> None:
    """List the people in each document's text, with their base forms, or its taxa, with their parts.

    \b
    Example:
      echo "Nagrodę wręczono Janowi Kowalskiemu." | odmiana extract -
      odmiana extract paper.pdf --kind taxon
    """
    from odmiana.analyzers.analysis import Analysis
    from odmiana.indexer.jobs.extracting import extracted

    rejections, analysis = Rejections(), Analysis(lang=lang, kind=kind, labels=labels)
    documents = odmiana.read(
        *sources, on_reject=rejections, on_duplicate=lambda clash: warn(str(clash)), keep_text=True, **reading
    )
    for record in extracted(documents, analysis, workers):
        document, code, mentions = record.document, record.lang, record.mentions
        if not mentions and not analysis.analyzer_of(code):
            warn(f"{document.id}: no pack for its language, {code!r}")
        if as_json:
            own = [_described(mention) for mention in mentions if not (mention.eponym or mention.cited)]
            aside = [_described(mention) for mention in mentions if mention.eponym or mention.cited]
            others = {"cited": aside} if kind == "taxon" else {"lang": code, "eponyms": aside}
            print_json({"id": document.id, "mentions": own, **others})
        else:
            click.secho(printable(document.id), bold=True)
            print_table(((f"{m.start}–{m.end}", m.text, _meaning(m)) for m in mentions), indent="  ")
    rejections.fail_if_any()


def _meaning(mention: Mention) -> str:
    if mention.eponym:
        return "(a thing named after them)"
    stage = f" ({UNCERTAIN})" if mention.stage == UNCERTAIN else ""
    return f"→ {mention.person}{stage}{' (in a cited title)' * mention.cited}"


def _described(mention: Mention) -> dict[str, object]:
    described: dict[str, object] = {
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "base": mention.base,
        "person": mention.person,
        "stage": mention.stage,
    }
    return described | {"parts": mention.parts} if mention.parts else described
