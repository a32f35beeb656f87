"""The command that matches two lists of names."""

from functools import partial

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, print_json, print_table, printable


@click.command()
@click.argument("names_file", metavar="NAMES")
@click.argument("candidates_file", metavar="CANDIDATES")
@click.option("--lang", help="The language whose cases the names may be in.  [default: told by their letters]")
@click.option(
    "--method",
    default="readings",
    show_default=True,
    help="Or an algorithm or metric of the paper, such as patterns, context-pmi, jw or me:cp2.",
)
@click.option("--threshold", type=click.FloatRange(0, 1), default=0.5, show_default=True, help="The lowest score.")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="The most matches for a name.")
@click.option("--corpus", "sources", metavar="SOURCE", multiple=True, help="Documents for the context methods.")
@click.option("--name-column", metavar="NAME", help="A table's column with the names.")
@click.option("--id-column", metavar="NAME", help="A table's column with the ids.")
@options.encoding
@options.as_json
def match(
    names_file: str,
    candidates_file: str,
    lang: str | None,
    method: str,
    threshold: float,
    limit: int,
    sources: tuple[str, ...],
    name_column: str | None,
    id_column: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Find each of NAMES among CANDIDATES. Each is a CSV table or a file with a name a line, and either may be -.

    \b
    Example:
      odmiana match mentioned.txt watchlist.csv
    """
    from odmiana.indexer.readers.name_lists import read_name_list
    from odmiana.people.matching_people import match_people

    if [names_file, candidates_file, *sources].count("-") > 1:
        raise click.UsageError("only one input can be standard input")
    names, candidates = (
        read_name_list(file, id_column=id_column, name_column=name_column, encoding=encoding)
        for file in (names_file, candidates_file)
    )
    rejections = Rejections()
    corpus = (d.content for d in odmiana.read(*sources, on_reject=rejections, encoding=encoding)) if sources else None
    matching = partial(odmiana.match, lang=lang, method=method, threshold=threshold, limit=None, corpus=corpus)
    for person, found in zip(names, match_people(names, candidates, matching), strict=True):
        name, matches = person.names[0], found[:limit]
        if as_json:
            print_json({"name": name, "matches": matches} | ({"id": person.id} if person.id else {}))
        elif name.strip():
            click.secho(printable(f"{person.id}  {name}" if person.id else name), bold=True)
            rows = [(f"{m.score:.2f}", *filter(None, [m.id]), m.name, m.reason) for m in matches]
            print_table(rows or [("no match",)], indent="  ")
    rejections.fail_if_any()
