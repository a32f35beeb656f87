"""Deleting documents from an index on a server, and from the builds that are kept beside it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from odmiana.engines.changes import chunks
from odmiana.engines.server import bulk, documents, foreign, shards
from odmiana.engines.server.connection import Connection
from odmiana.engines.server.shards import ConcreteIndex
from odmiana.errors import MissingIndexError

_BUILD_NUMBER = re.compile(r"\.odmiana-\d+$")
_IDS_PER_REQUEST = 1000


def family_name(index_name: str) -> str:
    """The name that all the builds of an index share.

    >>> family_name("news.odmiana-2")
    'news'
    """
    return _BUILD_NUMBER.sub("", index_name)


def delete_everywhere(live: Connection, index_names: Iterable[str], ids: Sequence[str]) -> list[str]:
    """Delete from the indexes behind `live` and from their other builds. Returns the ids that any of them had."""
    found = _delete(live, ids)
    # A draft is reached through an alias that only its rebuild knows, and its deletes are its own.
    if builds := [] if live.must_be_alias else _builds(live, index_names):
        live.request("POST", f"{live.index_path}/_refresh")  # a running rebuild must see them gone
        for name in builds:
            with suppress(MissingIndexError):  # a swap has just removed it
                build = shards.indexes_behind(live.to(name))[0]
                if live.index_name not in (name, *build.aliases) and foreign.is_ours(build):
                    found |= _delete_in_build(build, ids)
        found |= _delete(live, ids)  # one of them may have been swapped in before we reached it
    return [document_id for document_id in ids if document_id in found]


def _builds(live: Connection, index_names: Iterable[str]) -> list[str]:
    return [
        name
        for family in set(map(family_name, index_names))
        for name in shards.names_starting(live.to(f"{family}.odmiana-"))
        if family_name(name) == family
    ]


def _delete(connection: Connection, ids: Iterable[str]) -> set[str]:
    results = bulk.run(connection, map(bulk.delete_action, ids))
    for result in results.values():
        if "error" in result:
            raise connection.failure(result["status"], result["error"])
    return {document_id for document_id, result in results.items() if result["result"] == "deleted"}


def _delete_in_build(build: ConcreteIndex, ids: Sequence[str]) -> set[str]:
    held = _held(build, ids)
    is_blocked = bool(held) and build.settings.get("index.blocks.write") == "true"
    if is_blocked:
        shards.block_writes(build, False)
    try:
        found = _delete(build.connection, held)
    finally:
        if is_blocked:
            shards.block_writes(build, True)
            # A rollback may have taken this build meanwhile, and then it must stay open.
            if shards.indexes_behind(build.connection)[0].aliases.keys() != build.aliases.keys():
                shards.block_writes(build, False)
    build.request("POST", "/_refresh")
    return found


def _held(build: ConcreteIndex, ids: Sequence[str]) -> list[str]:
    """The ids that the build has, or that it cannot answer for. A fetch by id sees unrefreshed writes too."""
    held = []
    for some in chunks(ids, _IDS_PER_REQUEST):
        answers = build.request("POST", "/_mget?_source=false", {"ids": list(map(documents.server_id, some))})["docs"]
        held += [document_id for document_id, answer in zip(some, answers, strict=True) if answer.get("found", True)]
    return held
