"""What the rewriter asks an application's index. One `Lookup` serves one set of credentials."""

from collections.abc import Callable
from copy import copy
from time import monotonic
from typing import Any, TypeVar, cast

from odmiana.engines.server.connection import Connection, RefusedError, connect
from odmiana.engines.server.directory import EnrichedDirectory
from odmiana.engines.server.journal import ServerJournal
from odmiana.engines.server.layout import Layout, default_fields, read_layout, sample_values
from odmiana.errors import AuthenticationError, MissingIndexError
from odmiana.people.decisions import DecisionLog, Decisions
from odmiana.people.known_names import KnownNames

Value = TypeVar("Value")

FRESH_SECONDS = 10.0
MOST_REMEMBERED = 512


class NotRememberedError(Exception):
    """A lookup that may not wait was asked for something that only the server knows."""


class Lookup:
    """Asks an index and remembers the answers. It forgets them all at once, so none is older than FRESH_SECONDS."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._remembered: dict[object, Any] = {}
        self._until = 0.0
        self._may_wait = True
        self._log = DecisionLog(ServerJournal(connection), connection.location)
        self.decisions = Decisions()
        """An enriched index's corrections, as `read_corrections` last found them."""
        self.knows_corrections = False
        """Whether the index was enriched, and gave its corrections, when it was last asked."""

    @classmethod
    def of(cls, index: str, client: object | None) -> "Lookup":
        """From an index's URL, or from its name and the application's client."""
        return cls(connect(index, client))

    def without_waiting(self) -> "Lookup":
        """A view for an event loop, which raises `NotRememberedError` where this one would ask the server."""
        view = copy(self)
        view._may_wait = False
        return view

    def remember(self, key: object, work_out: Callable[[], Value]) -> Value:
        """The answer under this key, worked out now if it is not remembered."""
        if monotonic() >= self._until or len(self._remembered) >= MOST_REMEMBERED:
            self._remembered, self._until = {}, monotonic() + FRESH_SECONDS
        remembered = self._remembered
        if key not in remembered:
            remembered[key] = work_out()
        return cast(Value, remembered[key])

    def read_corrections(self) -> None:
        """Ask an enriched index for its latest corrections, and forget every answer if there are new ones."""
        is_enriched = bool(self.layout().enrichments)
        if is_enriched:
            self._server()
            decisions = self._log.decisions()
            if decisions is not self.decisions and not (decisions.is_empty and self.decisions.is_empty):
                self.decisions, self._remembered = decisions, {}
        self.knows_corrections = is_enriched

    def layout(self) -> Layout:
        return self.ask("layout", read_layout, Layout())

    def default_fields(self) -> list[str]:
        return self.ask("default fields", default_fields, ["*"])

    def judge_values(self, fields: tuple[str, ...], passes: Callable[[list[str]], bool]) -> frozenset[str]:
        """The fields whose sampled values pass a test. Only the verdict is remembered."""

        def judge(connection: Connection) -> frozenset[str]:
            return frozenset(name for name, values in sample_values(connection, fields).items() if passes(values))

        return self.ask(("values", fields), judge, frozenset())

    def known_names(self) -> KnownNames:
        """The names in an enriched index. A key that no recent query has needed takes a request to the server."""
        server = self._server()
        return self.remember("names", lambda: KnownNames(EnrichedDirectory(server, self.layout().enrichments)))

    def ask(self, key: object, question: Callable[[Connection], Value], if_refused: Value) -> Value:
        """The remembered answer to a question for the server, or `if_refused` if the server will not give one."""

        def answer() -> Value:
            try:
                return question(self._server())
            except (AuthenticationError, MissingIndexError, RefusedError):
                # A caller may have the right to search and not to see mappings, and a remote cluster shows none.
                return if_refused

        return self.remember(key, answer)

    def _server(self) -> Connection:
        if not self._may_wait:
            raise NotRememberedError
        return self._connection
