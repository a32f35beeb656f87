"""How readers and jobs tell their caller of progress, and of the documents that they leave out."""

import logging
from collections.abc import Callable

from odmiana.errors import InputError
from odmiana.model import Rejection

OnReject = Callable[[Rejection], object]
"""Called with each row or document that is left out."""
OnProgress = Callable[[int, int | None], object]
"""Called with the work done and the total, which is None where it is unknown."""


class Notice(Rejection, frozen=True):
    """Something that the user should know of an input, though no article was lost: an unreadable date, say."""


def log_warning(notice: object) -> None:
    """Where a notice goes if the caller gave no function for it. Unless logging is set up, that is standard error."""
    logging.getLogger("odmiana").warning("%s", "".join(filter(str.isprintable, str(notice))))


class RejectionLog:
    """Counts a job's rejections and passes them on. Only the first is kept, however many there are.

    >>> rejections = RejectionLog(print)
    >>> rejections.add(Rejection("row 2", "no text"))
    row 2: no text
    >>> rejections.count
    1
    """

    def __init__(self, on_reject: OnReject | None) -> None:
        self._on_reject = on_reject
        self.first: Rejection | None = None
        self.count = 0

    def add(self, rejection: Rejection) -> None:
        self.first = self.first or rejection
        self.count += 1
        if self._on_reject:
            self._on_reject(rejection)

    def raise_if_unreported(self, done: str) -> None:
        """A caller who gave no `on_reject` must still learn of a loss. `done` says what the job did achieve."""
        if self.first and not self._on_reject:
            raise InputError(f"{self.first} ({self.count} left out, {done})")
