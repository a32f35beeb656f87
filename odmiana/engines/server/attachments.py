"""Files that the index `news` keeps, in the hidden index `news.odmiana-files`, which all its builds share."""

from base64 import b64decode, b64encode
from contextlib import suppress
from urllib.parse import quote

from odmiana.engines.server.connection import Connection, Json, RefusedError
from odmiana.engines.server.erasing import family_name
from odmiana.engines.server.journal import create_hidden
from odmiana.errors import MissingIndexError

_SUFFIX = ".odmiana-files"


class ServerAttachments:
    """`Attachments` on a server. They go by the real index's name, so every alias finds them."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def attach(self, digest: str, content: bytes) -> None:
        files = self._stores()[0]
        if _fetch(files, f"{digest}?_source=false") is None:
            create_hidden(files)
            files.request("PUT", f"{files.index_path}/_doc/{digest}", {"content": b64encode(content).decode()})

    def attachment(self, digest: str) -> bytes | None:
        found = next(filter(None, (_fetch(files, quote(digest, safe="")) for files in self._stores())), None)
        return None if found is None else b64decode(found["_source"]["content"])

    def _stores(self) -> list[Connection]:
        names = self._connection.request("GET", f"{self._connection.index_path}/_mapping")
        return [self._connection.to(family + _SUFFIX) for family in sorted(set(map(family_name, names)))]


def _fetch(files: Connection, place: str) -> Json | None:
    try:
        with suppress(MissingIndexError):
            return files.request("GET", f"{files.index_path}/_doc/{place}")
    except RefusedError as error:
        if error.status != 404:
            raise
    return None
