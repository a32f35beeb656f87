"""The evaluate command."""

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import print_json, print_table, printable


@click.command()
@click.argument("files", metavar="GOLD...", nargs=-1, required=True)
@options.lang
@click.option("--errors", is_flag=True, help="List each mistake.")
@options.as_json
def evaluate(files: tuple[str, ...], lang: str, errors: bool, as_json: bool) -> None:
    """Score extraction and base forms against your own gold data.

    \b
    Each JSON Lines row is one of:
      {"text": "List do Jana Nowaka.", "entities": [{"start": 8, "end": 19, "base": "Jan Nowak"}]}
      {"name": "Janowi Nowakowi", "base": "Jan Nowak"}

    \b
    Example:
      odmiana evaluate gold.jsonl --errors
    """
    for file in files:
        result = odmiana.evaluate(file, lang)
        if as_json:
            print_json(
                {
                    "file": file,
                    **result.figures,
                    "counts": result.counts,
                    **({"mistakes": result.mistakes} if errors else {}),
                }
            )
            continue
        click.secho(printable(file), bold=True)
        print_table(((name, f"{value:.1f}") for name, value in result.figures.items()), indent="  ")
        if errors:
            print_table(((mistake.place, mistake.text, mistake.fault) for mistake in result.mistakes), indent="  ")
