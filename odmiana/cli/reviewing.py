"""The review command."""

import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import Rejections, plural, printable, progress_bar, warn
from odmiana.errors import InputError
from odmiana.model import Kind

if TYPE_CHECKING:
    from odmiana.review import Question, Review

KEYS = {"y": "yes", "n": "no", "b": "yes, with another base form", "s": "skip", "u": "undo", "q": "quit"}


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@options.target
@click.option(
    "--labels",
    type=click.Path(dir_okay=False),
    default="labels.jsonl",
    show_default=True,
    envvar="ODMIANA_LABELS",
    help="The file that the answers are added to.",
)
@options.kind
@options.detected_lang
@click.option("--limit", type=click.IntRange(min=1), default=100_000, show_default=True, help="Documents to read.")
@options.reading
def review(
    sources: tuple[str, ...],
    target: str,
    labels: str,
    kind: Kind | None,
    lang: str | None,
    limit: int,
    reading: dict[str, Any],
) -> None:
    """Answer questions about the uncertain names in some files, or else in an index.

    The most useful question comes first, and each answer is saved at once. Stop whenever you like.

    \b
    Example:
      odmiana review --index news.db
      odmiana reindex --index news.db --labels labels.jsonl
    """
    if "-" in sources:
        raise click.UsageError("the answers come from standard input, so the documents must be in files")
    with ExitStack() as opened, progress_bar("Reading") as show:
        documents = (
            odmiana.read(*sources, on_reject=Rejections(), on_progress=show, **reading)
            if sources
            else opened.enter_context(odmiana.Index(target, lang=lang, kind=kind))
        )
        session = odmiana.Review(documents, labels, kind=kind or "person", lang=lang, limit=limit)
    before = len(session.labels)
    try:
        _converse(session, {key: meaning for key, meaning in KEYS.items() if key != "b" or session.kind == "person"})
    except (KeyboardInterrupt, EOFError, click.Abort):
        click.echo()
    warn(f"Saved {plural(len(session.labels) - before, 'answer')} to {labels}.")
    if session.labels:
        warn(f"To apply them, give --labels {labels} to index, reindex or enrich.")


def _converse(session: "Review", keys: dict[str, str]) -> None:
    while True:
        question = session.question()
        if question:
            _show(question, session.remaining)
        else:
            click.echo("\nNothing is uncertain any more.")
        key = _key(keys if question else {key: keys[key] for key in "uq"})
        if key == "q":
            return
        if key == "u":
            click.echo("  Taken back." if session.undo() else "  There is nothing to take back.")
        elif key == "s":
            session.skip()
        elif key == "b" and question:
            _correct(session, question)
        else:
            session.answer(key == "y")


def _show(question: "Question", remaining: int) -> None:
    base = f" → {question.base}" if question.base != question.text else ""
    click.echo("\n" + click.style(printable(question.text + base), bold=True), nl=False)
    click.secho(
        f"  {question.chance:.0%} a name, {plural(question.occurrences, 'place')}; {remaining:,} left", dim=True
    )
    for context in question.contexts:
        marked = click.style(f"[{printable(context.text)}]", bold=True, fg="yellow")
        place = click.style(printable(context.document[:30]), dim=True)
        click.echo(f"  …{printable(context.before)}{marked}{printable(context.after)}… {place}")


def _key(keys: dict[str, str]) -> str:
    """Read one key press from a terminal, or else one line of standard input."""
    click.echo(
        "  " + "  ".join(f"{click.style(key, bold=True)} {meaning}" for key, meaning in keys.items()) + " > ", nl=False
    )
    while True:
        typed = (click.getchar() if sys.stdin.isatty() else input()).strip().lower()
        if key := next((key for key, meaning in keys.items() if typed in (key, meaning)), None):
            click.echo(keys[key])
            return key
        if typed and not sys.stdin.isatty():
            raise InputError(f"{typed[:40]!r} is no answer: give one of {', '.join(keys)} on each line")


def _correct(session: "Review", question: "Question") -> None:
    base = click.prompt("  Base form", default=question.base)
    try:
        session.answer(True, base)
    except InputError as error:
        click.echo(printable(f"  {error}"))
