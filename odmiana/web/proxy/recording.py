"""Writes the searches that pass the proxy to a file, for `odmiana replay`."""

import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from odmiana.errors import InputError
from odmiana.web.proxy.searches import SearchRequest

log = logging.getLogger("odmiana.proxy")

LARGEST_RECORDING = 100 << 20
REMOVED = "(removed)"

# Any other key, such as `pit` or a plugin's `ext`, may hold a handle or a key and is not needed for a replay.
_KEPT = frozenset(
    {"query", "post_filter", "sort", "min_score", "knn", "retriever", "collapse", "rescore", "runtime_mappings"}
    | {"indices_boost", "size", "from", "_source", "fields", "stored_fields", "highlight", "aggs", "aggregations"}
    | {"track_total_hits"}
)
_SECRET_KEY = re.compile(
    r"passw|secret|credential|authorization|cookie|jwt|token(?!s|iz)|(?:api|access|private).?key|session.?(?:id|key)",
    re.IGNORECASE,
)
_encode = msgspec.json.Encoder(decimal_format="number").encode


class Recorder:
    """Appends each search's index and body to a file. It never sees a header or a URL's parameters."""

    def __init__(self, path: str | Path) -> None:
        self._path, self._is_stopped = Path(path), False
        try:
            self._append(b"")
        except OSError as error:
            raise InputError(f"cannot record to {path}: {error.strerror}") from None

    def add(self, searches: Iterable[SearchRequest]) -> None:
        """A full or failing file stops the recording, and costs no search."""
        if self._is_stopped:
            return
        lines = b"".join(
            _encode({"index": search.indexes, "body": without_secrets(body)}) + b"\n"
            for search in searches
            if isinstance(search.body, dict) and (body := {k: v for k, v in search.body.items() if k in _KEPT})
        )
        try:
            if self._append(lines) >= LARGEST_RECORDING:
                self._stop(f"the file has reached {LARGEST_RECORDING:,} bytes")
        except OSError as error:
            self._stop(str(error.strerror))

    def _append(self, lines: bytes) -> int:
        """Return the file's size. It is opened for each write, so that it can be moved away at any time."""
        with open(self._path, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(lines)
            return file.tell() if file.seekable() else 0

    def _stop(self, cause: str) -> None:
        self._is_stopped = True
        log.warning("stopped recording to %s: %s", self._path, cause)


def without_secrets(value: Any, is_secret: bool = False) -> Any:
    """A copy without the values of the fields and parameters that are named like a password or a token.

    >>> without_secrets({"terms": {"access_token": ["s3cret"]}, "size": 5})
    {'terms': {'access_token': ['(removed)']}, 'size': 5}
    """
    if isinstance(value, dict):
        return {key: without_secrets(own, is_secret or bool(_SECRET_KEY.search(key))) for key, own in value.items()}
    if isinstance(value, list):
        return [without_secrets(own, is_secret) for own in value]
    return REMOVED if is_secret and isinstance(value, str) and value else value
