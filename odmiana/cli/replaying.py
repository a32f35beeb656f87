"""The command that shows a site what it would gain."""

from pathlib import Path
from typing import IO, Any

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, print_json, print_table, progress_bar, warn
from odmiana.cli.rewriting import build_rewriter, read_body, rewriter_options
from odmiana.errors import InputError


@click.command()
@click.argument("log", required=False)
@click.option("--index", metavar="URL", required=True, help="The site's index, such as http://localhost:9200/posts.")
@click.option(
    "--html", "page", type=click.Path(dir_okay=False, path_type=Path), help="The page to write.  [default: replay.html]"
)
@click.option(
    "--json", "as_json", is_flag=True, help="Print the whole report as JSON. No page, unless --html is given."
)
@click.option("--template", type=click.File("rb"), help="The site's own search body, with {{query}} for the words.")
@click.option("--limit", type=click.IntRange(min=1), help="Distinct searches to send.  [default: 1000, or 100 names]")
@click.option("--column", metavar="NAME", help="The log's column or key with the queries.")
@options.encoding
@click.option("--rerank/--no-rerank", default=True, show_default=True, help="As for the proxy.")
@rewriter_options
def replay(
    log: str | None,
    index: str,
    page: Path | None,
    as_json: bool,
    template: IO[bytes] | None,
    aliases: str | None,
    **settings: Any,
) -> None:
    """Show what a site would gain: send its searches as they are and as rewritten. The server is only read.

    LOG has a query a line, or is a table of queries, or what `proxy --record` wrote. With no LOG, names are drawn
    from the index.

    \b
    Example:
      odmiana replay queries.csv --index http://localhost:9200/posts --html gain.html
    """
    page = page or (None if as_json else Path("replay.html"))
    if page and not page.parent.is_dir():
        raise InputError(f"cannot write {page}: there is no such folder")
    if page and log and page.resolve() == Path(log).resolve():
        raise InputError(f"the page would overwrite the log, {log}")
    own = {name: settings.pop(name) for name in ("limit", "column", "encoding", "rerank")}
    rejections = Rejections()
    with progress_bar("Replaying") as show:
        report = odmiana.replay(
            index,
            log,
            lang=build_rewriter(aliases, settings),
            fields=settings["fields"],
            template=read_body(template) if template else None,
            on_reject=rejections,
            on_progress=show,
            **own,
        )
    if as_json:
        print_json(report)
    else:
        _print_summary(report)
    if page:
        page.write_text(report.html(), encoding="utf-8")
        warn(f"Wrote {page}")
    rejections.fail_if_any()


def _print_summary(report: "odmiana.ReplayReport") -> None:
    own = report.summary
    rows = [
        ("Searches rewritten", f"{own.rewritten:,} of {own.searches:,} ({own.share_rewritten:.0%})"),
        ("Empty searches rescued", f"{own.rescued:,} of {own.empty_before:,}"),
        ("Hits gained", f"{own.gained:,}, on top of {own.hits_before:,}"),
        ("Hits lost", f"{own.lost:,}"),
        ("First pages changed", f"{own.first_pages_changed:,}"),
        ("Time added", f"median {own.median_ms_added:.0f} ms, 95th percentile {own.p95_ms_added:.0f} ms"),
    ]
    print_table(rows + [(what, f"{count:,}") for what, count in own.caveats.items() if count])
