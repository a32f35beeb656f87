"""Builds of the index `news` on a server. They are named `news.odmiana-1` and so on, and aliases hold all the state:

    news                       the live build
    news.odmiana-previous      the one before it
    news.odmiana-next-PLAN     the draft; with a further suffix once one process has claimed it
    news.odmiana-paused        the write block on this index is ours
    news.odmiana-copy          a clone of `news`, while that is still an index and not an alias

A draft is written only through its alias. So a process that has lost it, to a swap or to another process,
cannot write any more. Every build but the live one is hidden, so that a search of `news*` does not reach it.
"""

import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress

from odmiana.engines.server import allocation, documents, foreign, shards
from odmiana.engines.server.connection import Connection, Json, RefusedError
from odmiana.engines.server.journal import ServerJournal, mark_corrected
from odmiana.engines.server.shards import ConcreteIndex
from odmiana.engines.server.sources import ServerGeneration
from odmiana.errors import EngineError, MissingIndexError

_KEPT_SETTINGS = ("number_of_shards", "number_of_replicas", "auto_expand_replicas", "refresh_interval")
_HIDDEN: Json = {"is_hidden": True}


class ServerGenerations:
    """Makes a draft of a server's index, swaps it with the live build, and keeps that one for a rollback."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.live = ServerGeneration(connection)
        self._name = connection.index_name
        self._prefix = f"{self._name}.odmiana-"
        self._previous, self._next, self._paused, self._copy = (
            self._prefix + role for role in ("previous", "next-", "paused", "copy")
        )
        self._draft_index = self._draft_alias = ""

    def draft(self, plan: str, *, shared: bool) -> ServerGeneration:
        """Resume the draft that was begun for this plan, or create one. Drafts for other plans are discarded."""
        live, wanted = self._live_index(), self._next + plan
        found = None
        for index in self._builds():
            if any(alias.startswith(wanted) for alias in index.aliases):
                found = index
            elif self._draft_aliases(index):
                self._change_aliases(self._discarding(index))
        if found is None:
            kept = {f"index.{name}" for name in _KEPT_SETTINGS}
            settings = {name: value for name, value in (live.settings if live else {}).items() if name in kept}
            settings = documents.INDEX_DEFINITION["settings"] | settings | {"index.hidden": True}
            definition = {"settings": settings, "aliases": {wanted: _HIDDEN}}
            found = self._create(wanted, documents.INDEX_DEFINITION | definition)
        return self._claim(found, wanted if shared else f"{wanted}-{secrets.token_hex(4)}", live)

    def has_previous(self) -> bool:
        """Whether there is an earlier build to roll back to."""
        return bool(self._behind(self._previous))

    def previous(self) -> ServerGeneration:
        """Take the previous build as the draft, so that the next swap rolls back to it."""
        index = shards.indexes_behind(self._connection.to(self._previous))[0]
        for unfinished in self._builds():
            if unfinished.name != index.name and self._draft_aliases(unfinished):
                self._change_aliases(self._discarding(unfinished))
        draft = self._claim(index, f"{self._next}back-{secrets.token_hex(4)}", self._live_index())
        shards.block_writes(index, False)
        return draft

    def swap(self, finish: Callable[[], None], entries: Sequence[str] = ()) -> None:
        """Block writes, call `finish` to copy the last ones, and make the draft live in one change of aliases."""
        live = self._live_index()
        try:
            if live:
                self._pause(live)
            finish()
            journal = ServerJournal(self._connection)
            for entry in entries:
                journal.append(entry, marks=False)
            if entries or journal.entries():
                mark_corrected(self._connection.to(self._draft_alias))
            actions = self._swapping(live)
            _hide(self._connection.to(self._draft_index), False)
            self._change_aliases(actions)
        except BaseException:
            # If this fails too, the next run lifts the block.
            with suppress(EngineError):
                if live and self._behind(self._draft_alias):  # the swap has not happened
                    self._resume(self._behind(live.name)[0])
            raise
        if live and live.name != self._name:
            _hide(live.connection, True)

    def close(self) -> None:
        self._connection.sender.close()

    def _behind(self, name: str) -> list[ConcreteIndex]:
        with suppress(MissingIndexError):
            return shards.indexes_behind(self._connection.to(name))
        return []

    def _live_index(self) -> ConcreteIndex | None:
        found = self._behind(self._name)
        if len(found) > 1 or any(index.aliases.get(self._name, {}).keys() - {"is_write_index"} for index in found):
            raise EngineError(
                f"{self._connection.location} is an alias with a filter, routing or several indexes, "
                "which one index cannot replace: rebuild it under another name, with --from"
            )
        return found[0] if found else None

    def _builds(self) -> list[ConcreteIndex]:
        """Every index whose name or alias has our prefix, and so may be a draft or an earlier build."""
        found = shards.names_starting(self._connection.to(self._prefix))
        return [index for name in found for index in self._behind(name)]

    def _is_our_build(self, index: ConcreteIndex) -> bool:
        return bool(re.fullmatch(re.escape(self._prefix) + r"\d+", index.name)) and foreign.is_ours(index)

    def _free_name(self, taken: list[ConcreteIndex]) -> str:
        numbers = (index.name.removeprefix(self._prefix) for index in taken)
        return f"{self._prefix}{max((int(number) for number in numbers if number.isdecimal()), default=0) + 1}"

    def _create(self, alias: str, definition: Json) -> ConcreteIndex:
        """Create the draft. Processes that start together choose the same name, and so share one draft."""
        builds = self._builds()
        if not any(alias in index.aliases for index in builds):
            allocation.create_index(self._connection.to(self._free_name(builds)), definition)
        for index in self._behind(alias):
            return index
        raise EngineError(f"another process is rebuilding {self._connection.location}")

    def _draft_aliases(self, index: ConcreteIndex) -> list[str]:
        return [alias for alias in index.aliases if alias.startswith(self._next)]

    def _claim(self, index: ConcreteIndex, alias: str, live: ConcreteIndex | None) -> ServerGeneration:
        if others := [_remove(index.name, other) for other in self._draft_aliases(index) if other != alias]:
            self._change_aliases([*others, _add(index.name, alias, _HIDDEN)])
        elif alias not in index.aliases:
            self._change_aliases([_add(index.name, alias, _HIDDEN)])
        self._draft_index, self._draft_alias = index.name, alias
        self._resume(live)
        allocation.check_room(index.connection)
        return ServerGeneration(self._connection.to(alias, must_be_alias=True))

    def _discarding(self, index: ConcreteIndex) -> list[Json]:
        """The actions that discard a draft. One that is also the previous build only loses its draft alias."""
        if self._is_our_build(index) and all(alias.startswith(self._next) for alias in index.aliases):
            return [{"remove_index": {"index": index.name}}]
        return [_remove(index.name, alias) for alias in self._draft_aliases(index)]

    def _pause(self, live: ConcreteIndex) -> None:
        if live.settings.get("index.blocks.write") != "true":
            self._change_aliases([_add(live.name, self._paused)])
            # Unlike changing the setting, this request waits for the writes that are under way.
            answer = live.request("PUT", "/_block/write")
            if not (answer.get("acknowledged") and all(index.get("blocked") for index in answer["indices"])):
                raise EngineError(f"{live.name} could not be closed to writes, so nothing was swapped: try again")

    def _resume(self, live: ConcreteIndex | None) -> None:
        if live and self._paused in live.aliases:
            shards.block_writes(live, False)
            self._change_aliases([_remove(live.name, self._paused)])

    def _swapping(self, live: ConcreteIndex | None) -> list[Json]:
        """The alias actions that make the draft live.

        The replaced index keeps its write block, so a write that was on its way there fails and is tried again.
        """
        draft = self._draft_index
        actions = [_remove(draft, self._draft_alias), _add(draft, self._name)]
        for index in self._behind(self._previous):
            if index.name != draft and self._is_our_build(index) and all(map(self._is_role, index.aliases)):
                actions.append({"remove_index": {"index": index.name}})
            else:
                actions.append(_remove(index.name, self._previous))
        if live is None:
            return actions
        (live,) = self._behind(live.name)
        theirs = {alias: options for alias, options in live.aliases.items() if not self._is_role(alias)}
        actions += [_add(draft, alias, options) for alias, options in theirs.items() if alias != self._name]
        if live.name != self._name:
            moved = {self._name, *live.aliases}
            actions += [_remove(live.name, alias) for alias in moved]
            return [*actions, _add(live.name, self._previous, _HIDDEN)]
        # An alias cannot take an index's name while that index exists, so an exact clone is kept in its place.
        clone = self._clone(live)
        return [
            *actions,
            {"remove_index": {"index": live.name}},
            _remove(clone, self._copy),
            _add(clone, self._previous, _HIDDEN),
        ]

    def _is_role(self, alias: str) -> bool:
        return alias.startswith(self._prefix)

    def _clone(self, live: ConcreteIndex) -> str:
        for stale in filter(self._is_our_build, self._behind(self._copy)):
            stale.request("DELETE", "")
        clone = self._connection.to(self._free_name(self._builds()))
        settings = {name: value for name, value in live.settings.items() if name.endswith("_replicas")}
        definition = {"settings": settings | {"index.hidden": True}, "aliases": {self._copy: _HIDDEN}}
        try:
            live.request("PUT", f"/_clone{clone.index_path}", definition)
        except RefusedError as error:
            if not error.is_absent_api:
                raise
            # No later run could finish this draft.
            self._resume(live)
            self._change_aliases(self._discarding(self._behind(self._draft_alias)[0]))
            raise EngineError(
                f"{self._connection.location} stays as it was: the server has no clone API to keep it for a rollback; "
                "rebuild it under a new name, with --from"
            ) from error
        copies = shards.indexes_behind(clone)
        shards.mark([live, *copies])
        if copies[0].count() != live.count():
            raise EngineError(f"the clone {clone.index_name} differs from {live.name}, so nothing was swapped")
        return clone.index_name

    def _change_aliases(self, actions: list[Json]) -> None:
        answer = self._connection.request("POST", "/_aliases", {"actions": actions})
        if not answer.get("acknowledged") or answer.get("errors"):
            raise EngineError(f"not every node confirmed the aliases of {self._connection.location}: run it again")


def _add(index: str, alias: str, options: Json | None = None) -> Json:
    return {"add": {"index": index, "alias": alias, **(options or {})}}


def _remove(index: str, alias: str) -> Json:
    # Without must_exist, a swap from the wrong index would leave the alias on both.
    return {"remove": {"index": index, "alias": alias, "must_exist": True}}


def _hide(index: Connection, is_hidden: bool) -> None:
    index.request("PUT", f"{index.index_path}/_settings", {"index.hidden": is_hidden})
