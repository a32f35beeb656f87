"""The people command."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import decoded, print_json, print_table, warn

if TYPE_CHECKING:
    from odmiana.people.results import Entry

SHOWN_IN_TABLE = 3
COLUMNS = ("name", "documents", "forms", "mentioned with")


@click.command()
@click.argument("words", metavar="[PREFIX]...", nargs=-1)
@options.target
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=20, show_default=True, help="How many to list.")
@click.option("--all", "everyone", is_flag=True, help="List everyone. On a large index, add --brief.")
@click.option("--brief", is_flag=True, help="Only names and counts.")
@options.since
@options.until
@options.fields
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one for each person.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
def people(
    words: tuple[str, ...],
    target: str,
    limit: int,
    everyone: bool,
    brief: bool,
    since: datetime | None,
    until: datetime | None,
    fields: dict[str, list[str]],
    as_json: bool,
    as_csv: bool,
) -> None:
    """List the people in an index, or those whose name begins so, with their forms and companions.

    \b
    Examples:
      odmiana people
      odmiana people kowal --since 2018-01-01
      odmiana people --all --brief --csv > people.csv
    """
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv.")
    prefix = decoded(" ".join(words))
    with odmiana.Index(target) as index:
        entries = index.people(
            prefix, limit=None if everyone else limit, since=since, until=until, fields=fields, brief=brief
        )
    header = (*COLUMNS[: 2 if brief else None], "id", *["imported ids"] * any(entry.imported_ids for entry in entries))
    if as_json:
        for entry in entries:
            print_json(entry)
    elif as_csv:
        from odmiana.plugin.exporting import csv_lines

        sys.stdout.buffer.writelines(csv_lines([header, *(_cells(entry, None)[: len(header)] for entry in entries)]))
    elif entries:
        print_table(
            [tuple(map(str.upper, header)), *(_cells(entry, SHOWN_IN_TABLE)[: len(header)] for entry in entries)]
        )
    else:
        warn(f"Nobody's name begins with {prefix!r}." if prefix else "Nobody is named in these documents.")


def _cells(entry: "Entry", most: int | None) -> tuple[str, ...]:
    if entry.forms is None or entry.companions is None:
        return entry.name, str(entry.documents), entry.id, " ".join(entry.imported_ids)
    forms = ", ".join(f"{form.text} ({form.documents})" for form in entry.forms[:most])
    companions = ", ".join(
        f"{other.name} ({other.documents}, PMI {other.pmi:.1f})" for other in entry.companions[:most]
    )
    return entry.name, str(entry.documents), forms, companions, entry.id, " ".join(entry.imported_ids)
