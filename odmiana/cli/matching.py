"""The command that matches two lists of names."""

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
    encoding: str | None,
    as_json: bool,
) -> None:
    """Find each of NAMES among CANDIDATES. Both are files with a name a line, and either may be -.

    \b
    Example:
      odmiana match mentioned.txt watchlist.txt
    """
    from odmiana.indexer.readers import read_lines

    if [names_file, candidates_file, *sources].count("-") > 1:
        raise click.UsageError("only one input can be standard input")
    names, candidates = (read_lines(file, encoding=encoding) for file in (names_file, candidates_file))
    rejections = Rejections()
    corpus = (d.content for d in odmiana.read(*sources, on_reject=rejections, encoding=encoding)) if sources else None
    found = odmiana.match(names, candidates, lang, method=method, threshold=threshold, limit=limit, corpus=corpus)
    for name, matches in zip(names, found, strict=True):
        if as_json:
            print_json({"name": name, "matches": matches})
        elif name.strip():
            click.secho(printable(name), bold=True)
            print_table([(f"{m.score:.2f}", m.name, m.reason) for m in matches] or [("no match",)], indent="  ")
    rejections.fail_if_any()
