"""The search command."""

import sys
from typing import TYPE_CHECKING, Literal

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.namesakes import show_groups
from odmiana.cli.output import Rejections, decoded, plural, print_json, print_table, printable
from odmiana.errors import InputError
from odmiana.model import Rejection

if TYPE_CHECKING:
    from odmiana.plugin.results import Hit, Passage, Results


@click.command()
@click.argument("words", metavar="[QUERY]...", nargs=-1)
@options.target
@click.option("--queries", metavar="FILE", help="Run a query for each line of this file.")
@click.option("--page", type=click.IntRange(1), default=1, help="Which page of hits to show.")
@click.option("--size", type=click.IntRange(0, 1000), default=10, show_default=True, help="Hits on a page.")
@click.option("--all", "every_hit", is_flag=True, help="Every hit; with --json, only ids and scores.")
@options.since
@options.until
@options.fields
@options.show
@click.option("--facets", is_flag=True, help="Count the values of the shown fields over all the hits.")
@options.order
@options.only
@options.exact
@options.eponyms
@click.option("--group", "groups", is_flag=True, help="Also list the people who may share the first person's name.")
@click.option("--in-group", "group", metavar="N", type=click.IntRange(1), help="Only the hits of that list's Nth.")
@options.aliases
@click.option("--explain", is_flag=True, help="Show the accepted spellings, and each hit's score in parts.")
@options.as_json
def search(
    words: tuple[str, ...],
    target: str,
    queries: str | None,
    page: int,
    size: int,
    every_hit: bool,
    since: str | None,
    until: str | None,
    fields: dict[str, list[str]],
    show: tuple[str, ...],
    facets: bool,
    order: Literal["score", "date"],
    only: Literal["person", "words"] | None,
    exact: bool,
    eponyms: bool,
    groups: bool,
    group: int | None,
    aliases: str | None,
    explain: bool,
    as_json: bool,
) -> None:
    """Find the documents that have all the persons and topic words of a query.

    \b
    Examples:
      odmiana search Jan Kowalski
      odmiana search "tusk merkel budżet" --since 2018-01-01 --field division=Świat --explain
    """
    from odmiana.indexer.readers import read_lines

    if bool(words) == (queries is not None):
        raise click.UsageError("Give either a query or --queries FILE.")
    if every_hit and page > 1:
        raise click.UsageError("--all has no pages.")
    if facets and not show:
        raise click.UsageError("--facets counts the fields that --show names.")
    rejections = Rejections()
    with odmiana.Index(target, aliases=aliases) as index:
        index.check_fields(show)
        for number, query in enumerate([decoded(" ".join(words))] if queries is None else read_lines(queries), start=1):
            try:
                results = index.search(
                    query,
                    page=page,
                    size=None if every_hit else size,
                    since=since,
                    until=until,
                    fields=fields,
                    order=order,
                    exact=exact,
                    eponyms=eponyms,
                    snippets=not (every_hit and as_json),
                    explain=explain,
                    groups=groups,
                    group=group,
                    only=only,
                    show=show,
                    facets=facets,
                )
            except InputError as error:
                if queries is None:
                    raise
                rejections(Rejection(f"{queries}:{number}", str(error)))
                results = odmiana.Results(query, 0, [])
            if as_json:
                print_json(results)
            else:
                _show(results, first=(page - 1) * size + 1, explain=explain, group=group)
    rejections.fail_if_any()


def _show(results: "Results", *, first: int, explain: bool, group: int | None) -> None:
    understood = [f"{person.kind} {person.name}" for person in results.persons] + [
        f"word {topic.typed}" for topic in results.topics
    ]
    query = (" or " if results.either else " + ").join(understood) or repr(results.query)
    query += "".join(f", without {label}" for label in results.excluded)
    shown = f", showing {first}–{first + len(results.hits) - 1}" if 0 < len(results.hits) < results.total else ""
    click.secho(printable(f"{plural(results.total, 'hit')} for {query}{shown}"), bold=True)
    counts = results.found_as
    if results.scattered:
        click.echo("No document has this name. These have all its words, anywhere in the text.")
    elif counts.person and counts.words:
        click.echo(f"{counts.person:,} as a {results.kind} and {counts.words:,} as words; choose with --only.")
    for person in results.persons:
        if person.imported_ids:
            click.echo(printable(f"{person.name} is listed as {', '.join(person.imported_ids)}."))
        if person.corrected:
            click.echo(printable(f"Nobody is called {person.typed}; this is the nearest spelling."))
        if person.taken_for:
            click.echo(printable(f"{person.typed} was taken for {person.taken_for}."))
        if person.titles:
            click.echo(printable(f"Hits with {' '.join(person.titles)} come first, but none needs it."))
        if explain:
            print_table(
                ((m.name, m.gender, plural(m.documents, "document"), m.score, m.reason) for m in person.matches),
                indent="  ",
            )
    if group and results.groups:  # A query that was refused has none.
        click.echo(printable(f"Only group {group} of {len(results.groups)}: {results.groups[group - 1].label}"))
    elif results.groups:
        click.echo("Who it may be; choose with --in-group N:")
        show_groups(results.groups)
    for facet in results.facets:
        click.echo(printable(f"{facet.field}: {', '.join(f'{own.value} ({own.documents})' for own in facet.values)}"))
    for rank, hit in enumerate(results.hits, start=first):
        show_hit(f"{rank}.", hit, is_mixed=bool(results.persons))
    click.echo()


def show_hit(label: str, hit: "Hit", *, is_mixed: bool) -> None:
    """Print a hit for a person to read, after a label such as its rank."""
    click.echo(f"\n{printable(label)} {_highlighted(hit.title) if hit.title else printable(hit.id)}")
    day = f"{hit.date:%Y-%m-%d}" if hit.date else ""
    found_as = "found as words" if is_mixed and hit.found_as == "words" else ""
    shown = map(", ".join, hit.fields.values())
    if facts := " · ".join(filter(None, (day, *shown, hit.id if hit.title else "", hit.url, found_as))):
        click.secho(f"   {printable(facts)}", dim=True)
    for snippet in hit.snippets:
        click.echo(f"   {_highlighted(snippet)}")
    print_table(((f"{reason.score:+.2f}", reason.detail) for reason in hit.explanation), indent="   ")


def _highlighted(passage: "Passage") -> str:
    """Show a passage with its matches in colour on a terminal, and between asterisks elsewhere."""
    text, pieces, done = printable(passage.text), [], 0
    in_colour = sys.stdout.isatty()
    for start, end in passage.highlights:
        marked = text[start:end]
        pieces += [
            text[done:start],
            click.style(marked, fg="yellow", bold=True) if in_colour else f"*{marked}*",
        ]
        done = end
    return "".join(pieces) + text[done:]
