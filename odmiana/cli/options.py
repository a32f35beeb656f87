"""Options that several commands share."""

import click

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
encoding = click.option("--encoding", help="For files that are not UTF-8 or UTF-16, such as windows-1250.")
aliases = click.option(
    "--aliases",
    type=click.Path(exists=True, dir_okay=False),
    envvar="ODMIANA_ALIASES",
    help="A file of lines such as: Szekspir = Shakespeare",
)
