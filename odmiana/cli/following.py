"""Commands that take hits elsewhere: to a spreadsheet, a feed reader or a mailbox."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, decoded, print_json
from odmiana.cli.searching import show_hit

if TYPE_CHECKING:
    from odmiana.plugin.exporting import ExportFormat


def _one_search(command: Callable[..., None]) -> Callable[..., None]:
    """Add a query and what narrows it. All but `words`, `target` and `aliases` are arguments of `Index.search`."""
    words = click.argument("words", metavar="QUERY...", nargs=-1, required=True)
    shared = (options.since, options.until, options.fields, options.show, options.only, options.exact, options.eponyms)
    for option in reversed((words, options.target, *shared, options.aliases)):
        command = option(command)
    return command


@click.command()
@_one_search
@options.order
@click.option("--format", "file_format", type=click.Choice(["csv", "jsonl"]), default="csv", show_default=True)
def export(words: tuple[str, ...], target: str, aliases: str | None, file_format: "ExportFormat", **asked: Any) -> None:
    """Print every hit of a query as CSV or JSON Lines, with its date, title, address and snippet.

    \b
    Example:
      odmiana export Jan Kowalski --since 30d --show section > kowalski.csv
    """
    with odmiana.Index(target, aliases=aliases) as index:
        index.check_fields(asked["show"])
        sys.stdout.buffer.writelines(index.export(decoded(" ".join(words)), file_format, **asked))


@click.command()
@_one_search
def feed(words: tuple[str, ...], target: str, aliases: str | None, **asked: Any) -> None:
    """Print the newest hits of a query as an Atom feed.

    \b
    Example:
      odmiana feed Jan Kowalski > kowalski.xml
    """
    with odmiana.Index(target, aliases=aliases) as index:
        index.check_fields(asked["show"])
        sys.stdout.buffer.write(index.feed(decoded(" ".join(words)), **asked))


@click.command()
@click.argument("watch_list", metavar="LIST", type=click.Path(exists=True, dir_okay=False))
@options.target
@click.option("--state", type=click.Path(dir_okay=False), help="Where to note what was told.  [default: LIST.seen]")
@options.day("--start", "On a query's first run, print its hits from this day on.  [default: none]")
@options.fields
@options.show
@options.only
@options.aliases
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one for each article.")
def watch(watch_list: str, target: str, state: str | None, aliases: str | None, as_json: bool, **asked: Any) -> None:
    """Print the articles that are new since the last run, each once. LIST has a query on each line.

    With no news it prints nothing, so cron sends no mail.

    \b
    Example:
      odmiana watch people.txt --start 7d
    """
    from odmiana.indexer.readers import read_lines

    queries = [line for line in map(str.strip, read_lines(watch_list)) if line and not line.startswith("#")]
    rejections = Rejections()
    with odmiana.Index(target, aliases=aliases) as index:
        index.check_fields(asked["show"])
        found = odmiana.watch(index, queries, state or f"{watch_list}.seen", on_reject=rejections, **asked)
        for news in found:
            if as_json:
                print_json(news)
            else:
                show_hit(f"[{'; '.join(news.queries)}]", news.hit, is_mixed=False)
            sys.stdout.flush()  # An article counts as told only once it has left this process.
    rejections.fail_if_any()


COMMANDS = (export, feed, watch)
