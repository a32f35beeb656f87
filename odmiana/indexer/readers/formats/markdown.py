"""Markdown: the text as it is shown, with the fields of its YAML or TOML front matter."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml
from markdown_it import MarkdownIt

from odmiana.indexer.readers.fields import USUAL, known_keys
from odmiana.indexer.readers.formats.html import html_to_text
from odmiana.indexer.readers.formats.plain import read_text, split_lines
from odmiana.indexer.readers.ids import file_id
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import UNDECODED, Stream
from odmiana.indexer.reporting import Notice
from odmiana.model import Rejection

_TOML_MATTER = re.compile(r"\+\+\+[ \t]*\n(.*?\n)\+\+\+[ \t]*(?:\n|\Z)", re.DOTALL)
_YAML_MATTER = re.compile(r"---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_OPENING_HEADING = re.compile(r"<h1>(.*?)</h1>", re.DOTALL)
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_markdown(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield a Markdown file as one row."""
    source = read_text(stream)
    if isinstance(source, Rejection):
        yield source
        return
    values, body = _split_front_matter("\n".join(split_lines(source)))
    flags = {key.lower(): str(value).lower() for key, value in values.items()}
    if flags.get("draft") in ("true", "yes") or flags.get("published") in ("false", "no"):
        yield Notice(stream.file.place, "skipped, as its front matter marks it as a draft")
        return
    declared = {field for field, _ in known_keys(tuple(values), USUAL)}
    html = _PARSER.render(body)
    if "title" not in declared and (heading := _OPENING_HEADING.match(html)):
        values["title"], html = html_to_text(heading[1]), html[heading.end() :]
    if "id" not in declared:
        values["id"] = file_id(stream.file)
    yield Row(stream.file.place, values | {"text": html_to_text(html)})


def _split_front_matter(source: str) -> tuple[dict[str, Any], str]:
    """Split the front matter from the text. Anything but a mapping stays in the text."""
    matter = None
    with suppress(yaml.YAMLError, ValueError, RecursionError):
        if match := _TOML_MATTER.match(source):
            matter = {key: _as_text(value) for key, value in tomllib.loads(match[1]).items()}
        elif match := _YAML_MATTER.match(source):
            # BaseLoader builds only strings, lists and mappings, so `lang: no` stays Norwegian.
            matter = yaml.load(match[1], yaml.BaseLoader)
    if not match or not isinstance(matter, dict):
        return {}, source
    # Only flat values, since nested aliases can stand for billions of items.
    return {key: value for key, value in matter.items() if _is_flat(key) and _is_flat(value)}, source[match.end() :]


def _as_text(value: object) -> object:
    """TOML's dates, numbers and flags become strings, as YAML's are."""
    if isinstance(value, list):
        return list(map(_as_text, value))
    return value if isinstance(value, dict) else str(value).lower() if isinstance(value, bool) else str(value)


def _is_flat(value: object) -> bool:
    """Whether it is a string or a list of them, without the half of a character that an escape like \\ud800 gives."""
    items = value if isinstance(value, list) else [value]
    return all(isinstance(item, str) and not UNDECODED.search(item) for item in items)
