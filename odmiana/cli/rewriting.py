"""Commands for a site that keeps its own index."""

import json
import sys
from collections.abc import Callable
from typing import IO, Any

import click
import msgspec

import odmiana
from odmiana.cli import options
from odmiana.cli.output import decoded, print_json, warn
from odmiana.cli.serving import LOOPBACK
from odmiana.errors import InputError

LARGEST_BODY = 1 << 20


def rewriter_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--max-clauses",
            type=click.IntRange(min=1),
            default=1024,
            show_default=True,
            help="The server's limit on the clauses of a query.",
        ),
        click.option(
            "--surname-alone",
            is_flag=True,
            help="Also find texts that give only the surname, and so its other bearers too.",
        ),
        click.option("--filters", is_flag=True, help="Also rewrite text queries in filters."),
        click.option("--exclusions", is_flag=True, help="Also rewrite must_not, which then hides every form."),
        click.option(
            "--drop-namesakes",
            is_flag=True,
            help="On an enriched index, drop the hits that have a full name's words only apart.",
        ),
        click.option(
            "--field",
            "fields",
            multiple=True,
            help="Rewrite only queries on this field. May be repeated. By default, those known to hold prose.",
        ),
        options.aliases,
        options.labels,
        options.lang,
    ):
        command = option(command)
    return command


def build_rewriter(aliases: str | None, settings: dict[str, Any]) -> "odmiana.Rewriter":
    return odmiana.Rewriter(aliases=aliases or (), **settings)


def read_body(body: IO[bytes]) -> Any:
    data = body.read(LARGEST_BODY + 1)
    if len(data) > LARGEST_BODY:
        raise InputError(f"the search body is too large: the limit is {LARGEST_BODY:,} bytes")
    try:
        return msgspec.json.decode(data.decode(json.detect_encoding(data)))  # Windows adds a BOM, or writes UTF-16.
    except (ValueError, RecursionError) as error:
        raise InputError(f"the search body is not valid JSON: {error}") from None


@click.command()
@click.argument("body", type=click.File("rb"), default="-")
@rewriter_options
@click.option("--index", metavar="URL", help="The index, to learn which fields hold prose and to use its name fields.")
@options.as_json
def rewrite(body: IO[bytes], as_json: bool, aliases: str | None, **settings: Any) -> None:
    """Print a search body that finds every form of the persons in BODY (a JSON file, or standard input).

    \b
    Example:
      echo '{"query": {"match": {"text": "Jan Kowalski"}}}' | odmiana rewrite
    """
    original = read_body(body)
    plan = build_rewriter(aliases, settings).plan(original, window=False)
    rewritten = plan.body
    if plan.reason:
        click.echo(f"Left alone: {plan.reason}", err=True)
    if as_json:
        print_json(rewritten)
    else:
        click.echo(msgspec.json.format(msgspec.json.encode(rewritten)).decode())


def _index_langs(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    langs: dict[str, str] = {}
    for pair in pairs:
        pattern, _, lang = pair.partition("=")
        if not (pattern and lang) or "," in pattern:
            raise click.BadParameter(f"{pair!r} is not INDEX=LANG, with one index's name or pattern")
        if langs.setdefault(pattern, lang) != lang:
            raise click.BadParameter(f"{pattern!r} is given two languages")
    return langs


@click.command()
@click.option(
    "--upstream",
    metavar="URL",
    required=True,
    multiple=True,
    help="The server, such as http://localhost:9200. Repeat it for each node of one cluster.",
)
@click.option(
    "--index-lang",
    "index_langs",
    metavar="INDEX=LANG",
    multiple=True,
    callback=_index_langs,
    help="Another language for an index or a pattern, such as 'zpravy-*=cs'. May be repeated.",
)
@click.option("--tls-cert", metavar="FILE", help="Serve HTTPS with this PEM certificate chain.")
@click.option("--tls-key", metavar="FILE", help="The certificate's key, if it is in a file of its own.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=9280, show_default=True)
@click.option("--shadow", is_flag=True, help="Send every request as it came, and log what would have been sent.")
@click.option("--record", type=click.Path(dir_okay=False), help="Append each search's body to this file, for `replay`.")
@click.option("--rerank/--no-rerank", default=True, show_default=True, help="Move namesakes down among the best hits.")
@rewriter_options
def proxy(
    upstream: tuple[str, ...],
    index_langs: dict[str, str],
    tls_cert: str | None,
    tls_key: str | None,
    host: str,
    port: int,
    shadow: bool,
    rerank: bool,
    record: str | None,
    aliases: str | None,
    **settings: Any,
) -> None:
    """Stand between an application and its server, and rewrite the searches for people.

    \b
    Example:
      odmiana proxy --upstream http://localhost:9200 --port 9280
    """
    import logging

    logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("odmiana.proxy").setLevel(logging.INFO)
    if host not in LOOPBACK:
        lacks = "login" if tls_cert else "login or TLS"
        warn(f"The proxy has no {lacks}: whoever can reach this address can reach the upstream.")
    rewriters = {
        lang: build_rewriter(aliases, settings | {"lang": lang}) for lang in {settings["lang"], *index_langs.values()}
    }
    by_index = {pattern: rewriters[lang] for pattern, lang in index_langs.items()}
    odmiana.proxy(
        upstream,
        rewriters[settings["lang"]],
        index_langs=by_index,
        tls_cert=tls_cert,
        tls_key=tls_key,
        host=host,
        port=port,
        shadow=shadow,
        rerank=rerank,
        record=record,
    )


@click.command()
@click.argument("names", nargs=-1)
@options.lang
@click.option("--common-words", is_flag=True, help="Keep the surnames that are mostly common words, such as Lis.")
@click.option("--json", "as_json", is_flag=True, help="Print index settings that define an analyzer with the rules.")
def synonyms(names: tuple[str, ...], lang: str, common_words: bool, as_json: bool) -> None:
    """Print synonym_graph rules for NAMES, or for a name a line on standard input.

    \b
    Example:
      odmiana synonyms < people.txt > people-synonyms.txt
    """
    from odmiana.indexer.readers import read_lines

    rules = odmiana.synonyms(list(map(decoded, names)) or read_lines("-"), lang, common_words=common_words)
    if as_json:
        analyzer = {"tokenizer": "standard", "filter": ["lowercase", "odmiana_names"]}
        graph = {"type": "synonym_graph", "synonyms": rules}
        print_json({"analysis": {"filter": {"odmiana_names": graph}, "analyzer": {"odmiana_search": analyzer}}})
    else:
        sys.stdout.writelines(f"{rule}\n" for rule in rules)
