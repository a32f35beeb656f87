"""The train command."""

from typing import Any

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import warn


@click.command()
@click.argument("pairs", type=click.Path(exists=True, dir_okay=False))
@click.option("--lang", required=True, help="The new language's code.")
@click.option("--texts", type=click.Path(exists=True, dir_okay=False), help="JSON Lines of texts with people marked.")
@click.option(
    "--conventions",
    type=click.Path(exists=True, dir_okay=False),
    help="A TOML file of the language's cases, alphabet, name order, titles, months and so on.",
)
@options.encoding
@click.option("--header", is_flag=True, help="Skip the first row of PAIRS, whatever it calls the columns.")
@click.option("--output", type=click.Path(dir_okay=False), help="Where to write the pack.  [default: LANG.pack]")
def train(pairs: str, lang: str, output: str | None, **others: Any) -> None:
    """Make a pack for a new language. Use it by giving its path to --lang.

    PAIRS has a name's form and its base form on each line, and optionally its case and gender.

    \b
    Example:
      odmiana train pairs.tsv --lang lt --texts news.jsonl
    """
    odmiana.train(pairs, output or f"{lang}.pack", lang=lang, report=warn, **others)
