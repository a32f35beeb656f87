"""Creating an index, and telling at once when a full disk leaves its shards with no place."""

from odmiana.engines.server.connection import Connection, Json, RefusedError, attempts, describe
from odmiana.errors import AuthenticationError, EngineError

# A server would wait 30 seconds for shards that can never start, and then not say why.
_PATIENCE = "3s"


def create_index(index: Connection, definition: Json) -> None:
    """Create the index and wait for its shards, unless another process was quicker."""
    try:
        answer = index.request("PUT", f"{index.index_path}?timeout={_PATIENCE}", definition)
    except RefusedError as error:
        if error.kind != "resource_already_exists_exception":
            raise
        return
    if not answer.get("shards_acknowledged", True):
        for _ in attempts():
            if check_room(index):
                return


def check_room(index: Connection) -> bool:
    """Raise if a disk watermark keeps the index from starting. Returns False while it has yet to start."""
    shard = {"index": index.index_name, "shard": 0, "primary": True}
    try:
        explained = index.request("POST", "/_cluster/allocation/explain", shard)
    except (AuthenticationError, RefusedError):  # the credentials, or the service, may hide the cluster
        return True
    if explained.get("can_allocate") == "no":
        for node in explained.get("node_allocation_decisions", ()):
            for decider in node.get("deciders", ()):
                if (decider.get("decider"), decider.get("decision")) == ("disk_threshold", "NO"):
                    raise EngineError(
                        f"{index.location} cannot start, since the server's disk is above its watermark; "
                        f"free some space and run this again: {describe(decider.get('explanation'))}"
                    )
    return explained.get("current_state") not in ("unassigned", "initializing")
