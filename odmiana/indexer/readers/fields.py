"""Which of a row's names hold the id, the text, the date and the rest."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from odmiana.errors import InputError
from odmiana.indexer.readers.exports import plain_row

DateOrder = Literal["dmy", "mdy"]

# Where a row fills two names of one field, the earlier is read and the other stays in `fields`.
ALIASES = {
    "id": ("id", "_id", "doc_id", "document_id", "article_id", "guid", "uuid", "identyfikator"),
    "text": (
        *("text", "content", "body", "article_body", "article_text", "content_text", "full_text", "maintext"),
        *("treść", "tekst", "treść_artykułu", "artykuł", "post_content", "body_text", "paragraphs"),
    ),
    "html": ("html", "content_html", "body_html"),
    "title": ("title", "headline", "tytuł", "nagłówek", "post_title"),
    "snippet": ("snippet", "highlight", "lead", "summary", "description", "excerpt", "zajawka", "opis", "post_excerpt"),
    "url": ("url", "link", "permalink"),
    "date": (
        *("date", "pub_date", "published", "published_at", "date_published", "publish_date", "published_date"),
        *("publication_date", "published_time", "date_publish", "time_released", "data_publikacji", "data"),
        *("post_date", "created_at", "date_created", "created", "creation_date", "datetime", "timestamp"),
        *("data_dodania", "data_utworzenia"),
    ),
    "lang": ("lang", "language", "język"),
}
_LONGEST_HEADING = 200
TEXT_FIELDS = ("text", "html", "title", "snippet")


class RowLayout(NamedTuple):
    """The user's options for reading rows: the names of fields, the order of dates, and whether HTML is kept."""

    names: tuple[tuple[str, str], ...] = ()
    """Pairs of a field and the name that it has in the rows, in place of the usual ones."""
    date_order: DateOrder | None = None
    keeps_html: bool = False
    lang: str = ""
    """The code or the pack of the language that all the rows are in, if that is known."""
    keeps_text: bool = False
    """Whether markup stays in a field named `text`, so that offsets point into it as it was given."""
    is_plain: bool = False
    """Whether a reader has already made plain text of every field."""
    id_prefix: str = ""


USUAL = RowLayout()


def make_layout(names: Mapping[str, str], date_order: DateOrder | None) -> RowLayout:
    """Check the user's names for fields, and build a RowLayout from them."""
    if unknown := names.keys() - ALIASES.keys():
        raise InputError(f"unknown field {min(unknown)!r}; choose from {', '.join(ALIASES)}")
    if date_order not in (None, "dmy", "mdy"):
        raise InputError(f"unknown date order {date_order!r}; choose dmy or mdy")
    return RowLayout(tuple(names.items()), date_order)


def heading_key(name: str) -> str:
    """Makes `pubDate`, `PUB_DATE` and `pub date` one name, as it does `Treść` and `tresc`."""
    return "".join(
        filter(str.isalnum, unicodedata.normalize("NFKD", name[:_LONGEST_HEADING].lower().replace("ł", "l")))
    )


@lru_cache(maxsize=32)
def known_keys(keys: tuple[str, ...], layout: RowLayout) -> tuple[tuple[str, str], ...]:
    """Pairs of field and key, preferred keys first. Cached, because a file's rows share their keys."""
    ranked = _ranked_names(layout)
    known = [
        (rank, key != field, field, key)
        for key in keys
        if (name := heading_key(key)) in ranked
        for rank, field in [ranked[name]]
    ]
    return tuple((field, key) for _, _, field, key in sorted(known))


@lru_cache(maxsize=8)
def _ranked_names(layout: RowLayout) -> dict[str, tuple[int, str]]:
    named = dict(layout.names)
    # The text would otherwise win over the HTML that the user asked for.
    replaced = named.keys() | ({"text"} if "html" in named else set())
    usual = {
        heading_key(name): (rank, field)  # `_id` folds to `id`, and so shares its rank.
        for field, names in ALIASES.items()
        if field not in replaced
        for rank, name in enumerate(names)
    }
    return usual | {heading_key(name): (0, field) for field, name in named.items()}


def with_nested(row: Mapping[str, Any], layout: RowLayout) -> dict[str, Any]:
    """A plain copy of the row, in which a named path such as `content.rendered` is a key of its own."""
    # A path may start outside an export's wrapper or inside it.
    return _with_paths(plain_row(_with_paths(row, layout)), layout) if layout.names else plain_row(row)


def _with_paths(row: Mapping[str, Any], layout: RowLayout) -> dict[str, Any]:
    flat = dict(row)
    for _, name in layout.names:
        path = name.split(".")
        value: Any = row
        for step in path:
            if isinstance(value, list):
                value = [item[step] for item in value if isinstance(item, Mapping) and step in item] or None
            else:
                value = value.get(step) if isinstance(value, Mapping) else None
        if len(path) > 1 and value is not None:
            flat[name] = value
    return flat


def absent_names(row: Mapping[str, Any], layout: RowLayout) -> set[tuple[str, str]]:
    """Return the fields that the user named and the row lacks."""
    present = {field for field, _ in known_keys(tuple(with_nested(row, layout)), layout)}
    return {(field, name) for field, name in layout.names if field not in present}


def listed(names: Iterable[str]) -> str:
    """Join names into a list for an error message."""
    return ", ".join(name[:30] for name in list(filter(None, names))[:15])
