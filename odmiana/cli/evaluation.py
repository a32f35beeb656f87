"""The evaluate command."""

import click

import odmiana
from odmiana.cli import namesakes, options
from odmiana.cli.output import print_json, print_table, printable
from odmiana.model import Kind
from odmiana.namesakes.evidence import Method


@click.command()
@click.argument("files", metavar="GOLD...", nargs=-1, required=True)
@click.option("--lang", help="A language's code, or the path of a pack.  [default: pl; detected for namesakes]")
@click.option("--namesakes", "of_namesakes", is_flag=True, help="Score the grouping of namesakes instead.")
@namesakes.method
@options.kind
@options.labels
@click.option("--answers", type=click.IntRange(min=0), default=0, help="Let the gold answer so many questions a text.")
@click.option("--errors", is_flag=True, help="List each mistake.")
@options.as_json
def evaluate(
    files: tuple[str, ...],
    lang: str | None,
    of_namesakes: bool,
    method: Method,
    kind: Kind | None,
    labels: str | None,
    answers: int,
    errors: bool,
    as_json: bool,
) -> None:
    """Score extraction and base forms against your own gold data.

    \b
    Each JSON Lines row is one of:
      {"text": "List do Jana Nowaka.", "entities": [{"start": 8, "end": 19, "base": "Jan Nowak"}]}
      {"name": "Janowi Nowakowi", "base": "Jan Nowak"}
      {"text": "Lasius niger nests here.", "names": [{"start": 0, "end": 12}]}    with --kind taxon

    \b
    With --namesakes, GOLD is a file such as Jan_Nowak.jsonl, or a folder of them, with rows like:
      {"id": 1, "text": "Bramkarz Jan Nowak obronił karnego.", "entities": ["goalkeeper"]}

    \b
    Example:
      odmiana evaluate gold.jsonl --errors
    """
    if of_namesakes and (kind or answers):
        raise click.UsageError("--namesakes goes with neither --kind nor --answers")
    for file in files:
        if of_namesakes:
            result = odmiana.evaluate_namesakes(file, lang, method=method)
        else:
            result = odmiana.evaluate(file, lang or "pl", kind=kind or "person", labels=labels, answers=answers)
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
