"""How a request can fail. A client acts on the code, which stays the same when the message is reworded."""

import logging
from typing import Literal

from msgspec import Struct

from odmiana.errors import InputError, MissingIndexError, OdmianaError, UnknownFieldError, UnknownPersonError

Code = Literal[
    "bad_parameter",
    "bad_date",
    "bad_query",
    "unknown_field",
    "unknown_person",
    "not_found",
    "method_not_allowed",
    "host_not_allowed",
    "internal",
    "no_index",
    "index_unreadable",
]
_STATUSES: dict[Code, int] = {
    "unknown_person": 404,
    "not_found": 404,
    "method_not_allowed": 405,
    "host_not_allowed": 421,
    "internal": 500,
    "no_index": 503,
    "index_unreadable": 503,
}
_log = logging.getLogger(__name__)


class BadParameterError(InputError):
    """A parameter that is missing, or has a value that the route does not take."""


class BadDateError(InputError):
    """A date that cannot be read."""


_CODES: dict[type[InputError], Code] = {
    BadParameterError: "bad_parameter",
    BadDateError: "bad_date",
    UnknownFieldError: "unknown_field",
    UnknownPersonError: "unknown_person",
}


class Failure(Struct, frozen=True):
    """The answer to any request that fails."""

    error: str
    code: Code

    @property
    def status(self) -> int:
        return _STATUSES.get(self.code, 400)


def failure_of(error: Exception) -> Failure:
    """What a visitor is told. Paths and addresses are for the operator, and go to the log."""
    if isinstance(error, InputError):
        return Failure(str(error), _CODES.get(type(error), "bad_query"))
    if isinstance(error, MissingIndexError):
        return Failure("there is no index yet", "no_index")
    if isinstance(error, OdmianaError):
        _log.error("%s", error)
        return Failure("the index cannot be read: the server's log has the cause", "index_unreadable")
    _log.error("a request failed", exc_info=error)
    return Failure("the request failed: the server's log has the cause", "internal")
