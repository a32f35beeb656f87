"""Options that several commands share."""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from odmiana.cli.output import decoded
from odmiana.errors import InputError
from odmiana.model import KINDS

target = click.option(
    "--index",
    "target",
    metavar="TARGET",
    default="odmiana.db",
    show_default=True,
    envvar="ODMIANA_INDEX",
    help="A file, or a URL such as http://localhost:9200/news.",
)
lang = click.option("--lang", default="pl", show_default=True, help="A language's code, or the path of a pack.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one for each input.")
encoding = click.option("--encoding", help="Such as windows-1250.  [default: detected]")
aliases = click.option(
    "--aliases",
    type=click.Path(exists=True, dir_okay=False),
    envvar="ODMIANA_ALIASES",
    help="A file of lines such as: Szekspir = Shakespeare",
)
labels = click.option(
    "--labels",
    type=click.Path(exists=True, dir_okay=False),
    envvar="ODMIANA_LABELS",
    help="The answers that `odmiana review` saved.",
)
workers = click.option(
    "--workers", type=click.IntRange(min=1), help="Processes that analyse.  [default: the cores, up to 4]"
)
kind = click.option("--kind", type=click.Choice(KINDS), help="What to find.  [default: as the index has it, or person]")


def _day(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    """Check a date, but leave it as written, so that a feed with `--since 7d` keeps its id from day to day."""
    from odmiana.plugin.filters import read_day

    try:
        read_day(text)
    except InputError as error:
        raise click.BadParameter(str(error)) from error
    return text


def day(name: str, description: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """An option that takes a date, or a span back from today."""
    return click.option(name, metavar="DATE", callback=_day, help=description)


def _fields(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[str]]:
    fields = defaultdict(list)
    for pair in pairs:
        name, equals, value = decoded(pair).partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
        fields[name].append(value)
    return dict(fields)


since = day("--since", "From this day on, such as 2026-04-21, or 7d for a week ago.")
until = day("--until", "Up to and including this day.")
fields = click.option(
    "--field", "fields", metavar="NAME=VALUE", multiple=True, callback=_fields, help="Filter by a field."
)
order = click.option("--order", type=click.Choice(["score", "date"]), default="score", help="Best or newest first.")
only = click.option("--only", type=click.Choice(["person", "words"]), help="Keep to the hits that are found so.")
exact = click.option("--exact", is_flag=True, help="Search for the words as they are.")
eponyms = click.option("--eponyms", is_flag=True, help="Also find streets, prizes and the like named after a person.")
show = click.option("--show", metavar="FIELD", multiple=True, help="Give this field with each hit.")

_ROW_FIELDS = ("id", "text", "html", "title", "snippet", "url", "date", "lang")


def reading(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the readers' options. The command gets them as `reading`, the keyword arguments of `odmiana.read`."""

    @wraps(command)
    def with_reading(*, encoding: str | None, date_order: str | None, **others: Any) -> None:
        fields = {field: name for field in _ROW_FIELDS if (name := others.pop(f"{field}_field"))}
        command(reading={"encoding": encoding, "date_order": date_order, "fields": fields}, **others)

    added = [
        encoding,
        click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read dates like 01/02/2024."),
        *(click.option(f"--{f}-field", metavar="NAME", help=f"The key or column with the {f}.") for f in _ROW_FIELDS),
    ]
    decorated: Callable[..., None] = with_reading
    for option in reversed(added):
        decorated = option(decorated)
    return decorated


detected_lang = click.option("--lang", help="A language's code, or the path of a pack.  [default: each document's own]")
