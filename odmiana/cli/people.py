"""The people and person commands."""

import sys
from typing import TYPE_CHECKING

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import decoded, print_json, print_table, warn

if TYPE_CHECKING:
    from odmiana.people.results import Entry
    from odmiana.plugin.profile import Appearance, PersonProfile

SHOWN_IN_TABLE = 3
COLUMNS = ("name", "documents", "forms", "mentioned with")
RISING_COLUMNS: tuple[str, ...] = ("name", "documents", "before")


@click.command()
@click.argument("words", metavar="[PREFIX]...", nargs=-1)
@options.target
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=20, show_default=True, help="How many to list.")
@click.option("--all", "everyone", is_flag=True, help="List everyone. On a large index, add --brief.")
@click.option("--brief", is_flag=True, help="Only names and counts.")
@click.option("--rising", metavar="PERIOD", help="List who gained most on the period before, such as 7d.")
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
    rising: str | None,
    since: str | None,
    until: str | None,
    fields: dict[str, list[str]],
    as_json: bool,
    as_csv: bool,
) -> None:
    """List the people in an index, or those whose name begins so, with their forms and companions.

    \b
    Examples:
      odmiana people
      odmiana people kowal --since 2018-01-01
      odmiana people --rising 7d
      odmiana people --all --brief --csv > people.csv
    """
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv.")
    prefix = decoded(" ".join(words))
    if rising and (prefix or since):
        raise click.UsageError("--rising takes no prefix and no --since: its period ends on --until.")
    most = None if everyone else limit
    with odmiana.Index(target) as index:
        if rising:
            risen = index.rising(rising, limit=most, until=until, fields=fields)
            entries, columns = risen.people, RISING_COLUMNS
            if risen.period and risen.previous:
                now, before = (f"{own.since} to {own.until}" for own in (risen.period, risen.previous))
                warn(f"{now}, against {before}")
        else:
            entries = index.people(prefix, limit=most, since=since, until=until, fields=fields, brief=brief)
            columns = COLUMNS[: 2 if brief else None]
    header = (*columns, "id", *["imported ids"] * any(entry.imported_ids for entry in entries))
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
    elif rising:
        warn("Nobody is rising.")
    else:
        warn(f"Nobody's name begins with {prefix!r}." if prefix else "Nobody is named in these documents.")


def _cells(entry: "Entry", most: int | None) -> tuple[str, ...]:
    if entry.forms is None or entry.companions is None:
        before = () if entry.before is None else (str(entry.before),)
        return entry.name, str(entry.documents), *before, entry.id, " ".join(entry.imported_ids)
    forms = ", ".join(f"{form.text} ({form.documents})" for form in entry.forms[:most])
    companions = ", ".join(
        f"{other.name} ({other.documents}, PMI {other.pmi:.1f})" for other in entry.companions[:most]
    )
    return entry.name, str(entry.documents), forms, companions, entry.id, " ".join(entry.imported_ids)


@click.command()
@click.argument("person_id", metavar="ID")
@options.target
@options.aliases
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def person(person_id: str, target: str, aliases: str | None, as_json: bool) -> None:
    """Show all that the archive says of one person. `odmiana people` lists the ids.

    \b
    Example:
      odmiana person jan-kowalski
    """
    with odmiana.Index(target, aliases=aliases) as index:
        profile = index.person(decoded(person_id))
    if as_json:
        print_json(profile)
    else:
        print_table(row for row in _facts(profile).items() if row[1])


def _facts(profile: "PersonProfile") -> dict[str, str]:
    periods = [own for own in profile.timeline.periods if own.documents]
    width = {"day": len("2026-04-21"), "month": len("2026-04"), "year": len("2026")}[profile.timeline.unit]
    return {
        "Name": profile.name,
        "Described as": "; ".join(filter(None, (profile.description, *profile.other_descriptions))),
        "Id": profile.id,
        "Documents": f"{profile.documents:,}",
        "Other spellings": ", ".join(profile.spellings),
        "First mention": _appearance(profile.first),
        "Last mention": _appearance(profile.last),
        "Timeline": ", ".join(f"{own.since.isoformat()[:width]} ({own.documents})" for own in periods),
        "Mentioned with": ", ".join(f"{own.name} ({own.documents})" for own in profile.companions),
        "Namesakes": ", ".join(f"{own.name} ({own.documents})" for own in profile.namesakes),
        "Listed as": ", ".join(own.url or own.id for own in profile.links),
    }


def _appearance(found: "Appearance | None") -> str:
    return f"{found.date:%Y-%m-%d} {found.title or found.id}" if found and found.date else ""
