"""The serve command."""

import click

import odmiana
from odmiana.cli import options
from odmiana.cli.output import warn

LOOPBACK = ("127.0.0.1", "::1", "localhost")


@click.command()
@options.target
@click.option("--host", default=LOOPBACK[0], show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@click.option("--allow-host", "allow_hosts", metavar="NAME", multiple=True, help="A domain name that visitors use.")
@click.option("--show", metavar="FIELD", multiple=True, help="A field that visitors may see and filter by.")
@click.option("--allow-missing", is_flag=True, help="Start even if the index does not exist yet.")
@options.aliases
def serve(
    target: str,
    host: str,
    port: int,
    allow_hosts: tuple[str, ...],
    show: tuple[str, ...],
    allow_missing: bool,
    aliases: str | None,
) -> None:
    """Serve a search page and a read-only JSON API.

    \b
    Example:
      odmiana serve --index news.db --port 8000 --show section --show author
    """

    def announce(address: str) -> None:
        warn(f"Serving {index.location} at {address} (Ctrl+C stops it)")
        if host not in LOOPBACK:
            warn("There is no login: whoever can reach this address can read the index.")

    with odmiana.Index(target, aliases=aliases) as index:
        odmiana.serve(
            index,
            host=host,
            port=port,
            allow_hosts=allow_hosts,
            show=show,
            allow_missing=allow_missing,
            on_start=announce,
        )
