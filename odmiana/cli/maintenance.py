"""Commands that go over a whole index: enriching an application's, and rebuilding our own."""

import sys
from typing import TYPE_CHECKING

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, plural, print_json, progress_bar, warn

if TYPE_CHECKING:
    from odmiana.indexer.jobs.enriching import Enriched

_POSITIVE = click.FloatRange(min=0, min_open=True)


def _checked_slice(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    from odmiana.engines.changes import parse_slice

    try:
        parse_slice(text)
    except odmiana.InputError as error:
        raise click.BadParameter(str(error)) from None
    return text


_lang = click.option("--lang", help="A language's code, or the path of a pack.  [default: as before, or detected]")
_dry_run = click.option("--dry-run", is_flag=True, help="Check and count, and change nothing.")
_slice = click.option(
    "--slice", "part", metavar="I/N", callback=_checked_slice, help="Do one of N shares; run each of 1/N to N/N."
)


@click.command()
@click.option(
    "--index", "target", metavar="URL", required=True, envvar="ODMIANA_INDEX", help="The application's index or alias."
)
@click.option(
    "--field", "fields", metavar="NAME", multiple=True, help="A field to read; repeatable.  [default: the last run's]"
)
@_lang
@options.labels
@click.option("--follow", is_flag=True, help="Keep running, and enrich what the application writes.")
@click.option("--interval", type=_POSITIVE, default=5, show_default=True, help="Seconds between looks, with --follow.")
@click.option("--rate", type=_POSITIVE, help="The most documents to write a second.")
@click.option("--remove", is_flag=True, help="Take our fields out again.")
@click.option("--raise-versions", is_flag=True, help="Go on where our writes must raise the documents' versions.")
@_dry_run
@_slice
@options.workers
@options.as_json
def enrich(
    target: str,
    fields: tuple[str, ...],
    lang: str | None,
    labels: str | None,
    follow: bool,
    interval: float,
    rate: float | None,
    remove: bool,
    raise_versions: bool,
    dry_run: bool,
    part: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Add name fields to an application's own index, in place.

    Only new and changed documents are written, so run it again to resume or to catch up.

    \b
    Example:
      odmiana enrich --index http://localhost:9200/posts --field title --field body --lang pl
    """
    if follow and (remove or dry_run):
        raise click.UsageError("--follow goes with neither --remove nor --dry-run")
    rejections, passes = Rejections(), 0

    def report(done: "Enriched") -> None:
        nonlocal passes
        passes += 1
        if passes > 1 and not done.changed:
            return
        if as_json:
            print_json(done)
            sys.stdout.flush()
        verbs = ("Took our fields out of", "Would take our fields out of") if remove else ("Enriched", "Would enrich")
        read = f", reading {', '.join(done.fields)}" if done.fields else ""
        warn(f"{verbs[dry_run]} {done.changed:,} of {plural(done.read, 'document')} in {done.location}{read}")

    with progress_bar("Enriching") as show:
        odmiana.enrich(
            target,
            fields,
            lang=lang,
            labels=labels,
            remove=remove,
            raise_versions=raise_versions,
            dry_run=dry_run,
            rate=rate,
            follow=interval if follow else None,
            slice=part,
            workers=workers,
            on_reject=rejections,
            on_progress=show,
            on_pass=report,
        )
    rejections.fail_if_any()


@click.command()
@options.target
@click.option("--from", "source", metavar="TARGET", help="Replace the documents with those of this index, ours or not.")
@click.option("--field", "fields", metavar="NAME", multiple=True, help="A field to read in an application's index.")
@_lang
@options.labels
@click.option("--rollback", is_flag=True, help="Go back to the index that the last run replaced.")
@click.option("--discard-writes", is_flag=True, help="Let a rollback after --from drop what was written since.")
@click.option(
    "--allow-fewer", is_flag=True, help="Accept a --from source that is empty, or under half the index's size."
)
@_dry_run
@_slice
@options.workers
@options.as_json
def reindex(
    target: str,
    source: str | None,
    fields: tuple[str, ...],
    lang: str | None,
    labels: str | None,
    rollback: bool,
    discard_writes: bool,
    allow_fewer: bool,
    dry_run: bool,
    part: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Build an index anew, and swap it in while searches and writes go on.

    Run it again to resume. After the runs with --slice, run it once without to swap.

    \b
    Example:
      odmiana reindex --index http://localhost:9200/news
      odmiana reindex --index http://localhost:9200/news --from news.db
    """
    if rollback and (source or fields or lang or part):
        raise click.UsageError("--rollback goes with none of --from, --field, --lang and --slice")
    if (discard_writes and not rollback) or (fields and not source):
        raise click.UsageError("--discard-writes goes with --rollback, and --field with --from")
    with progress_bar("Reindexing") as show:
        done = odmiana.reindex(
            target,
            source,
            fields=fields,
            lang=lang,
            labels=None if rollback else labels,  # the environment may name some
            dry_run=dry_run,
            rollback=rollback,
            discard_writes=discard_writes,
            allow_fewer=allow_fewer,
            slice=part,
            workers=workers,
            on_reject=Rejections(),
            on_progress=show,
        )
    if as_json:
        print_json(done)
    documents = plural(done.documents, "document")
    if dry_run:
        warn(f"Would roll {done.location} back" if rollback else f"Would rebuild {done.location} from {documents}")
    elif done.swapped:
        warn(f"{'Rolled back' if rollback else 'Rebuilt'} {done.location}: {documents}, {done.written:,} analysed now")
    else:
        warn(f"Copied slice {part}: {documents}. When all slices are done, run this without --slice to swap")
