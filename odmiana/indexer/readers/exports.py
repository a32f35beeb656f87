"""Rows as Elasticsearch, MongoDB and WordPress export them, turned into plain rows."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from odmiana.errors import InputError

# MongoDB's Extended JSON wraps a value in an object that names its type.
_MONGO_TYPES = ("$oid", "$uuid", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A site's own types of post are articles as often as not, so list those that never are.
_MACHINERY = re.compile(r"attachment|nav_menu_item|revision|custom_css|customize_changeset|oembed_cache|wp_.*|acf-.*")
_UNPUBLISHED = frozenset({"draft", "auto-draft", "pending", "private", "future", "trash", "inherit"})
_SHORTCODE = re.compile(r"\[/?(?:(?:caption|gallery|embed|audio|video|playlist)\b|[\w-]+ [\w-]+=)[^\[\]]*\]")


class UnpublishedError(InputError):
    """A row is a draft, a protected post or a part of the site's machinery, and must not be searchable."""


def plain_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of a row without the wrappers that an export puts around it and its values.

    >>> plain_row({"_id": "7", "_source": {"title": {"rendered": "Most"}}})
    {'title': 'Most', 'id': '7'}
    """
    if isinstance(source := row.get("_source"), dict):
        # A key with a dot is a path that the user named.
        row = with_server_id(source, row.get("_id")) | {key: row[key] for key in row if "." in key}
    plain = {key: _unwrapped(value) if isinstance(value, dict) else value for key, value in row.items()}
    if isinstance(content := plain.get("post_content"), str):
        plain["post_content"] = without_shortcodes(content)
        if str(plain.get("guid")).startswith("http"):
            plain.setdefault("permalink", plain["guid"])
    return plain


def with_server_id(source: Mapping[str, Any], server_id: object) -> dict[str, Any]:
    """A document under the id that its server knew it by. A different id of its own is kept as `source_id`."""
    if server_id is None:
        return dict(source)
    is_different = str(source.get("id", server_id)) != str(server_id)
    return {**source, "id": server_id} | ({"source_id": source["id"]} if is_different else {})


def _unwrapped(value: dict[str, Any]) -> Any:
    if isinstance(value.get("rendered"), str):
        return value["rendered"]
    if len(value) != 1:
        return value
    ((kind, inner),) = value.items()
    if kind == "$date":
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            milliseconds = int(inner["$numberLong"] if isinstance(inner, dict) else inner)
            return (_EPOCH + timedelta(milliseconds=milliseconds)).isoformat()
        return inner
    return inner if kind in _MONGO_TYPES else value


def check_published(row: Mapping[str, Any]) -> None:
    """Refuse what a WordPress site would not show, be it a row of `wp_posts` or an item of the REST API."""
    if isinstance(source := row.get("_source"), dict):
        row = source
    content, title = row.get("content"), row.get("title")
    is_rendered = any(isinstance(part, dict) and "rendered" in part for part in (content, title))
    if ("post_status" in row or not is_rendered) and (columns := _post_columns(tuple(row.keys()))):
        status, post_type, password = (row.get(key) if key else None for key in columns)
        # Other systems name their columns alike, and have their own words for what is published.
        if "post_status" not in row and str(status).lower() not in _UNPUBLISHED:
            status = None
        is_shown = is_public_post(status, post_type, password not in (None, "", "NULL", "\\N"))
    elif is_rendered:
        is_protected = bool(row.get("password") or (isinstance(content, dict) and content.get("protected")))
        is_shown = is_public_post(row.get("status"), row.get("type"), is_protected)
    else:
        return
    if not is_shown:
        raise UnpublishedError("not a published WordPress post")


@lru_cache(maxsize=32)
def _post_columns(keys: tuple[str, ...]) -> tuple[str, str, str] | None:
    """The keys of a post's status, type and password, however an export spells them. None if it has no status."""
    plain = {re.sub(r"[\W_]", "", key.lower()): key for key in keys}
    status = plain.get("poststatus") or ("posttype" in plain and plain.get("status"))
    return (status, plain.get("posttype", ""), plain.get("postpassword", "")) if status else None


def is_public_post(status: object, post_type: object, has_password: bool) -> bool:
    """Whether a WordPress site shows such a post to everyone as an article."""
    return status in (None, "publish") and not has_password and not _MACHINERY.fullmatch(str(post_type))


def without_shortcodes(content: str) -> str:
    """A WordPress post without codes such as `[gallery ids="1"]`, which its readers never see."""
    return _SHORTCODE.sub(" ", content)
