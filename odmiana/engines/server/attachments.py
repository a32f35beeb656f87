"""Files that the index `news` keeps, in the hidden index `news.odmiana-files`, which all its builds share."""

from base64 import b64decode, b64encode
from contextlib import suppress

from odmiana.engines.server.connection import Connection, Json, RefusedError
from odmiana.engines.server.erasing import family_name
from odmiana.engines.server.journal import create_hidden
from odmiana.errors import MissingIndexError

_SUFFIX = ".odmiana-files"


def attach(index: Connection, digest: str, content: bytes) -> None:
    """Store a file beside the concrete index, unless it is there."""
    files = _files(index)
    if _fetch(files, f"{digest}?_source=false") is None:
        create_hidden(files)
        files.request("PUT", f"{files.index_path}/_doc/{digest}", {"content": b64encode(content).decode()})


def attachment(index: Connection, digest: str) -> bytes | None:
    """The file that was stored beside the concrete index under this digest, if any was."""
    found = _fetch(_files(index), digest)
    return None if found is None else b64decode(found["_source"]["content"])


def _files(index: Connection) -> Connection:
    return index.to(family_name(index.index_name) + _SUFFIX)


def _fetch(files: Connection, place: str) -> Json | None:
    try:
        with suppress(MissingIndexError):
            return files.request("GET", f"{files.index_path}/_doc/{place}")
    except RefusedError as error:
        if error.status != 404:
            raise
    return None
