"""The namesakes command."""

from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, decoded, plural, print_json, print_table, printable, warn
from odmiana.namesakes.evidence import METHODS, Group, Method

GROUPS_SHOWN, IDS_SHOWN = 20, 3

method = click.option(
    "--method", type=click.Choice(METHODS), default="learned", show_default=True, help="How to group namesakes."
)


@click.command()
@click.argument("name")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@options.target
@options.detected_lang
@method
@options.reading
@options.as_json
def namesakes(
    name: str,
    sources: tuple[str, ...],
    target: str,
    lang: str | None,
    method: Method,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Group documents by which person of this name they are about: those in each SOURCE, or else an index's hits.

    \b
    Examples:
      odmiana namesakes "Jan Kowalski" --index news.db
      odmiana namesakes "Mark Johnson" pages.jsonl --json
    """
    name, rejections = decoded(name), Rejections()
    if sources and click.get_current_context().get_parameter_source("target") == ParameterSource.COMMANDLINE:
        raise click.UsageError("Give either SOURCE or --index.")
    if sources:
        documents = odmiana.read(
            *sources, on_reject=rejections, on_duplicate=lambda clash: warn(str(clash)), keep_html=True, **reading
        )
        found = odmiana.group_namesakes(name, documents, lang=lang, method=method)
    elif lang:
        raise click.UsageError("--lang is for a SOURCE: an index knows its languages.")
    else:
        with odmiana.Index(target) as index:
            found = index.namesakes(name, method=method)
    if as_json:
        print_json(found)
    else:
        left = f", and {plural(len(found.ungrouped), 'document')} in none" if found.ungrouped else ""
        click.secho(printable(f"{plural(len(found.groups), 'group')} for {name}{left}"), bold=True)
        show_groups(found.groups)
    rejections.fail_if_any()


def show_groups(groups: Sequence[Group]) -> None:
    rows = [
        (f"{number}.", plural(group.size, "document"), group.label, _some(group.ids))
        for number, group in enumerate(groups[:GROUPS_SHOWN], start=1)
    ]
    print_table(rows, indent="  ")
    if len(groups) > GROUPS_SHOWN:
        click.echo(f"  and {len(groups) - GROUPS_SHOWN:,} more; --json lists them all")


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:IDS_SHOWN]) + ", …" * (len(ids) > IDS_SHOWN)
