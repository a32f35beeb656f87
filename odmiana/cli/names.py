"""Commands that work on names and need no index."""

from collections.abc import Callable
from typing import Literal

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, decoded, print_json, print_table, printable, warn
from odmiana.errors import InputError
from odmiana.model import Rejection
from odmiana.text import is_cyrillic, tidy


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.lang
@options.labels
@options.as_json
def lemmatize(names: tuple[str, ...], lang: str, labels: str | None, as_json: bool) -> None:
    """Give each name's base form and its other readings. With no NAME, read one a line from standard input.

    \b
    Example:
      odmiana lemmatize "Markowi Belce" "Stanisława Polaka"
    """
    language = odmiana.load(lang, labels=labels)

    def answer(name: str) -> None:
        readings = language.lemmatize(name)
        if is_cyrillic(tidy(name)) and not language.writes(tidy(name)):
            warn(f"{name} is in Cyrillic, which the pack {language.code!r} does not read: give --lang")
        if as_json:
            print_json({"name": name, "base": readings[0].base, "readings": readings})
            return
        click.secho(printable(f"{name} → {readings[0].base}"), bold=True)
        likely = [reading for reading in readings if reading.score >= 0.005] or readings[:1]
        print_table(
            (
                (f"{r.score:.2f}", r.base, "family" if r.plural else r.gender, "/".join(r.cases), r.reason)
                for r in likely
            ),
            indent="  ",
        )

    _for_each(names, answer, {"base": "", "readings": []} if as_json else None)


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.lang
@click.option("--gender", type=click.Choice(["m", "f"]), help="For a name that does not show it.")
@options.as_json
def inflect(names: tuple[str, ...], lang: str, gender: Literal["m", "f"] | None, as_json: bool) -> None:
    """Give each name in all its cases. With no NAME, read one a line from standard input.

    \b
    Example:
      odmiana inflect "Marek Belka"
    """
    language = odmiana.load(lang)

    def answer(name: str) -> None:
        forms = language.inflect(name, gender=gender)
        if as_json:
            print_json({"name": name, "forms": forms})
        else:
            click.secho(printable(name), bold=True)
            print_table(forms.items(), indent="  ")

    _for_each(names, answer, {"forms": {}} if as_json else None)


def _for_each(names: tuple[str, ...], answer: Callable[[str], None], blank: dict[str, object] | None) -> None:
    """An empty or refused name still gets its JSON line, so that output and input stay in step."""
    rejections = Rejections()
    if not names:
        from odmiana.indexer.readers import read_lines

    for number, name in enumerate(map(decoded, names) if names else read_lines("-"), start=1):
        try:
            answer(name)
        except InputError as error:
            if name.strip() or names:
                rejections(Rejection(f"name {number}", str(error)))
            if blank is not None:
                print_json({"name": name, **blank})
    rejections.fail_if_any()
