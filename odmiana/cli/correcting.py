"""The commands that correct who is who, and import lists of people."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import decoded, plural, print_table, printable, warn

if TYPE_CHECKING:
    from odmiana.correcting import Corrections
    from odmiana.people.corrections import Correction


def _correct(target: str, make: Callable[["Corrections"], "Correction"]) -> None:
    with odmiana.Index(target) as index:
        made = make(index.corrections)
    click.echo(printable(f"Done: {made}. To take it back: odmiana undo {made.id}"))


@click.command()
@click.argument("person")
@click.argument("into")
@options.target
def merge(person: str, into: str, target: str) -> None:
    """Make two people one, under the name of the second.

    \b
    Example:
      odmiana merge "Aleksander Głowacki" "Bolesław Prus"
    """
    _correct(target, lambda corrections: corrections.merge(person, into))


@click.command()
@click.argument("person")
@click.argument("spelling", required=False)
@click.option("--document", "documents", metavar="ID", multiple=True, help="A document that is about the namesake.")
@click.option("--label", default="", help="What tells the namesake apart, such as an occupation.")
@options.target
def split(person: str, spelling: str | None, documents: tuple[str, ...], label: str, target: str) -> None:
    """Take a wrongly joined spelling from a person, or give some documents to a namesake.

    \b
    Examples:
      odmiana split "Jerzy Nowak" "Jurek Nowak"
      odmiana split "Piotr Nowak" --label matematyk --document a17 --document a52
    """
    ids = list(map(decoded, documents))
    _correct(target, lambda corrections: corrections.split(person, spelling, documents=ids, label=label))


@click.command()
@click.argument("person")
@click.argument("name")
@options.target
def rename(person: str, name: str, target: str) -> None:
    """List a person under another name.

    \b
    Example:
      odmiana rename "Jurek Owsiak" "Jerzy Owsiak"
    """
    _correct(target, lambda corrections: corrections.rename(person, name))


@click.command("not-a-person")
@click.argument("name")
@options.target
def not_a_person(name: str, target: str) -> None:
    """Stop listing a name as a person's. A search still finds it as words.

    \b
    Example:
      odmiana not-a-person "Hugo Boss"
    """
    _correct(target, lambda corrections: corrections.not_a_person(name))


@click.command()
@click.argument("person")
@options.target
def forget(person: str, target: str) -> None:
    """Make a name find nothing and be listed nowhere. The articles stay.

    \b
    Example:
      odmiana forget "Jan Kowalski"
    """
    _correct(target, lambda corrections: corrections.forget(person))


@click.command()
@click.argument("correction_id", metavar="[ID]", required=False)
@options.target
def undo(correction_id: str | None, target: str) -> None:
    """Take back a correction or an import: the latest, or the one with this id.

    \b
    Example:
      odmiana undo 3fa94c01
    """
    with odmiana.Index(target) as index:
        click.echo(printable(f"Undone: {index.corrections.undo(correction_id)}."))


@click.command()
@click.option("--export", is_flag=True, help="Print the whole log as JSON Lines.")
@click.option("--restore", metavar="FILE", help="Add the corrections of an exported log.")
@options.target
def corrections(export: bool, restore: str | None, target: str) -> None:
    """List, export or restore an index's corrections.

    \b
    Examples:
      odmiana corrections
      odmiana corrections --export > corrections.jsonl
      odmiana corrections --restore corrections.jsonl --index other.db
    """
    if export and restore:
        raise click.UsageError("Choose --export or --restore.")
    with odmiana.Index(target) as index:
        if restore:
            click.echo(f"Restored {plural(index.corrections.restore(restore), 'correction')}.")
        elif export:
            for line in index.corrections.export():
                click.echo(line)
        elif rows := [(own.id, f"{own.made:%Y-%m-%d %H:%M}", own) for own in index.corrections]:
            print_table([("ID", "MADE (UTC)", "CORRECTION"), *rows])
        else:
            warn("This index has no corrections.")


@click.command("import-people")
@click.argument("source", metavar="FILE")
@click.option("--title", help="A list replaces an earlier one of the same title.  [default: the file's name]")
@click.option("--id-column", metavar="NAME", help="The column with the ids.")
@click.option("--name-column", metavar="NAME", help="The column with the full names.")
@options.encoding
@options.target
def import_people(source: str, target: str, **reading: str | None) -> None:
    """Import people's ids and other names from a table, a Wikidata query's CSV or FollowTheMoney.

    \b
    Example:
      odmiana import-people deputies.csv
    """
    _correct(target, lambda corrections: corrections.import_people(source, **reading))


COMMANDS = (merge, split, rename, not_a_person, forget, undo, corrections, import_people)
