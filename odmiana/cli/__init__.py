"""The `odmiana` command. Each subcommand parses, calls the library and prints."""

import errno
import gc
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from odmiana.cli import (
    correcting,
    evaluation,
    extracting,
    following,
    indexing,
    maintenance,
    matching,
    names,
    people,
    replaying,
    reviewing,
    rewriting,
    searching,
    serving,
    training,
)
from odmiana.cli.namesakes import namesakes
from odmiana.cli.output import printable
from odmiana.errors import OdmianaError
from odmiana.indexer.processes import ONE_THREAD

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
OBJECTS_PER_COLLECTION = 200_000
"""The caches of names hold many objects and no cycles, so frequent garbage collections would only waste time."""


class Commands(click.Group):
    """The group of all the subcommands."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115 (it was closed before we started)
        try:
            return super().main(*arguments, **options)
        except OSError as error:  # click has dealt with a closed pipe
            cause = f"cannot write the output: {error.strerror}" if error.errno in _NO_ROOM else str(error)
            sys.stdout = io.StringIO()  # or Python would try to flush it again as it exits
            click.ClickException(printable(cause)).show()
            sys.exit(1)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except OdmianaError as error:
            raise click.ClickException(printable(str(error))) from error
        finally:
            sys.stdout.flush()  # while a failure can still be reported


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="odmiana")
def main() -> None:
    """Find people in inflected languages.

    \b
    Example:
      odmiana index articles.jsonl
      odmiana search "Jan Kowalski budżet"
    """
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    for name, value in ONE_THREAD.items():  # numpy reads these when a command first imports it
        os.environ.setdefault(name, value)


for command in (
    indexing.index,
    searching.search,
    people.people,
    people.person,
    *following.COMMANDS,
    namesakes,
    serving.serve,
    indexing.delete,
    indexing.info,
    *correcting.COMMANDS,
    reviewing.review,
    maintenance.enrich,
    maintenance.reindex,
    replaying.replay,
    rewriting.rewrite,
    rewriting.proxy,
    rewriting.synonyms,
    extracting.extract,
    names.lemmatize,
    names.inflect,
    matching.match,
    evaluation.evaluate,
    training.train,
):
    main.add_command(command)
