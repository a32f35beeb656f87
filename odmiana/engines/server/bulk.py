"""Sends bulk requests of a limited size, checks each item's result, and retries the items that may yet succeed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from odmiana.engines.server.connection import Connection, Json, RefusedError, attempts, will_pass
from odmiana.engines.server.documents import server_id

# Far below the servers' default limit of 100 MB, and small enough for a small heap.
BATCH_BYTES = 5_000_000
_ENCODER = msgspec.json.Encoder()


class BulkAction(NamedTuple):
    """One write in a bulk request, already encoded. Its result is returned under `document_id`."""

    document_id: str
    lines: bytes


def index_action(document_id: str, source: Json) -> BulkAction:
    """The action that stores a document, replacing any with the same id."""
    return BulkAction(document_id, _ENCODER.encode_lines([{"index": {"_id": server_id(document_id)}}, source]))


def delete_action(document_id: str) -> BulkAction:
    """The action that deletes a document."""
    return BulkAction(document_id, _ENCODER.encode_lines([{"delete": {"_id": server_id(document_id)}}]))


def run(connection: Connection, actions: Iterable[BulkAction]) -> dict[str, Json]:
    """Send the actions, and return each document's result by its id.

    A result has an `error` only if that document is at fault. Any other failure raises.
    """
    results: dict[str, Json] = {}
    for batch in _batches(actions):
        results |= _run_batch(connection, batch)
    return results


def _batches(actions: Iterable[BulkAction]) -> Iterator[list[BulkAction]]:
    batch: list[BulkAction] = []
    size = 0
    for action in actions:
        if batch and size + len(action.lines) > BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(action)
        size += len(action.lines)
    if batch:
        yield batch


def _run_batch(connection: Connection, batch: list[BulkAction]) -> dict[str, Json]:
    results: dict[str, Json] = {}
    for _ in attempts():
        waiting = []
        for action, result in zip(batch, _send(connection, batch), strict=True):
            results[action.document_id] = result
            if will_pass(result["status"], result.get("error")):
                waiting.append(action)
            elif "error" in result and not _is_documents_fault(result):
                raise connection.failure(result["status"], result["error"])
        if not waiting:
            return results
        batch = waiting
    stuck = results[batch[0].document_id]
    raise connection.failure(stuck["status"], stuck.get("error"))


def _is_documents_fault(result: Json) -> bool:
    kind = result["error"].get("type")
    return kind == "document_missing_exception" or (
        result["status"] in (400, 409, 413) and kind != "index_closed_exception"
    )


def _send(connection: Connection, batch: list[BulkAction]) -> list[Json]:
    path = f"{connection.index_path}/_bulk?filter_path=error,items.*.status,items.*.result,items.*.error"
    if connection.must_be_alias:  # or else the server would make an index of that name
        path += "&require_alias=true"
    try:
        answer = connection.request("POST", path, b"".join(action.lines for action in batch))
    except RefusedError as error:
        # The server, or a proxy in front of it, may have a lower size limit than ours.
        if error.status != 413:
            raise
        if len(batch) == 1:
            return [{"status": 413, "error": {"reason": "the document is larger than the server accepts"}}]
        half = len(batch) // 2
        return _send(connection, batch[:half]) + _send(connection, batch[half:])
    return [result for item in answer["items"] for result in item.values()]
