"""From an application's document to its text, and on to our fields."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

import msgspec

from odmiana.analyzers.analysis import Analysis
from odmiana.engines.common import well_formed
from odmiana.engines.server import enriched
from odmiana.errors import InputError
from odmiana.indexer.readers.fields import ALIASES
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.markup import visible_text
from odmiana.indexer.records import records
from odmiana.labels import LabelSource
from odmiana.model import Document

LANG = "lang"


def enrich_document(
    document: Mapping[str, Any],
    fields: str | Sequence[str],
    *,
    lang: str | Path | None = None,
    labels: LabelSource = None,
) -> dict[str, Any]:
    """A copy of an application's document with our fields, to write to an index that `enrich` has run on.

    With the fields that `enrich` reports and its `lang` and `labels`, `enrich` finds nothing to do for the document.
    """
    paths = [fields] if isinstance(fields, str) else list(dict.fromkeys(fields))
    if not (paths and isinstance(document, Mapping)):
        raise InputError("enrich_document takes one document as a mapping, and the fields that hold its text")
    analysis = Analysis(lang=lang, labels=labels)
    (record,) = records([read_text("", document, paths)], analysis)
    return {**document, enriched.FIELD: enriched.to_fields(record, paths, digest(document, paths, analysis))}


def role_of(path: str) -> str | None:
    """What a field's name says that it holds: `post_title` is a title."""
    name = path.rpartition(".")[2].lower()
    names = {name, name.rpartition("_")[2]}
    return next((role for role in ("title", "snippet", "text", "html") if names.intersection(ALIASES[role])), None)


def read_text(document_id: str, source: Mapping[str, Any], paths: Sequence[str]) -> Document:
    """Gather the text at these paths of an application's document into a Document of ours."""
    texts: dict[str | None, list[str]] = {"title": [], "snippet": [], "text": []}
    for path, values in _texts(source, paths).items():
        texts.get(role_of(path), texts["text"]).extend(filter(None, map(_plain, values)))
    # A blank line, so that no name runs from one value into the next.
    title, snippet, text = map("\n\n".join, texts.values())
    return Document(document_id, text, title, snippet, fields=_declared_language(source))


def digest(source: Mapping[str, Any], paths: Sequence[str], analysis: Analysis) -> str:
    """Hash everything that our fields depend on, to tell when they are out of date."""
    inputs = [analysis.identity, _texts(source, paths), _declared_language(source)]
    return blake2b(msgspec.json.encode(inputs), digest_size=12).hexdigest()


def _declared_language(source: Mapping[str, Any]) -> dict[str, Any]:
    return well_formed({LANG: source[LANG]}) if isinstance(source.get(LANG), str) else {}


def _texts(source: Mapping[str, Any], paths: Sequence[str]) -> dict[str, list[str]]:
    return well_formed({path: list(_strings(source, path)) for path in sorted(paths)})


def _strings(value: object, path: str) -> Iterator[str]:
    """As the server reads a path: through lists, and through keys that have dots of their own."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item, path)
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            if path == key or path.startswith(f"{key}."):
                yield from _strings(inner, path[len(key) + 1 :])
    elif isinstance(value, str) and not path:
        yield value


def _plain(value: str) -> str:
    if len(value) > MAX_DOCUMENT_SIZE:
        raise InputError(f"a field is longer than {MAX_DOCUMENT_SIZE:,} characters")
    return visible_text(value)
