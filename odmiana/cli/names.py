"""Commands that work on names and need no index."""

import gc
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, Literal, TypeVar

import click

import odmiana
from odmiana.analyzers.finder import UNCERTAIN
from odmiana.cli import options
from odmiana.cli.output import Rejections, decoded, print_json, print_table, printable, warn
from odmiana.errors import InputError
from odmiana.model import Kind, Mention, Rejection
from odmiana.text import is_cyrillic, tidy

Result = TypeVar("Result")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@options.detected_lang
@options.kind
@options.labels
@options.reading
@options.as_json
def extract(
    sources: tuple[str, ...],
    lang: str | None,
    kind: Kind | None,
    labels: str | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """List the people in each document's text, with their base forms, or its taxa, with their parts.

    \b
    Example:
      echo "Nagrodę wręczono Janowi Kowalskiemu." | odmiana extract -
      odmiana extract paper.pdf --kind taxon
    """
    from odmiana.analyzers.analysis import Analysis, document_batches

    rejections, analysis = Rejections(), Analysis(lang=lang, kind=kind, labels=labels)
    documents = odmiana.read(
        *sources, on_reject=rejections, on_duplicate=lambda clash: warn(str(clash)), keep_text=True, **reading
    )
    for document, code, mentions in chain.from_iterable(
        _uncollected(analysis.mentions(batch, whole=False)) for batch in document_batches(documents)
    ):
        if mentions is None:
            warn(f"{document.id}: no pack for its language, {code!r}")
            mentions = []
        if as_json:
            own = [_described(mention) for mention in mentions if not (mention.eponym or mention.cited)]
            aside = [_described(mention) for mention in mentions if mention.eponym or mention.cited]
            others = {"cited": aside} if kind == "taxon" else {"lang": code, "eponyms": aside}
            print_json({"id": document.id, "mentions": own, **others})
        else:
            click.secho(printable(document.id), bold=True)
            print_table(((f"{m.start}–{m.end}", m.text, _meaning(m)) for m in mentions), indent="  ")
    rejections.fail_if_any()


def _uncollected(work: Iterable[Result]) -> list[Result]:
    """Do some analysis, and keep the garbage collector from ever walking its caches, which hold no cycles."""
    gc.collect()  # the readers of files do make cycles
    gc.disable()
    try:
        return list(work)
    finally:
        gc.freeze()
        gc.enable()


def _meaning(mention: Mention) -> str:
    if mention.eponym:
        return "(a thing named after them)"
    stage = f" ({UNCERTAIN})" if mention.stage == UNCERTAIN else ""
    return f"→ {mention.person}{stage}{' (in a cited title)' * mention.cited}"


def _described(mention: Mention) -> dict[str, object]:
    described: dict[str, object] = {
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "base": mention.base,
        "person": mention.person,
        "stage": mention.stage,
    }
    return described | {"parts": mention.parts} if mention.parts else described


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
