"""The readers whose libraries come with the `files` extra, and not with a plain install."""

from collections.abc import Iterator
from contextlib import contextmanager

from odmiana.errors import InputError

FILES_EXTRA = frozenset({"backports", "docx", "feedparser", "ftfy", "openpyxl", "pypdfium2", "trafilatura", "warcio"})
"""The modules that the extra installs."""


@contextmanager
def needing_files_extra() -> Iterator[None]:
    """Turn a missing library of the extra into an error that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in FILES_EXTRA:
            raise
        raise InputError("this type of file needs the extra named files: pip install 'odmiana[files]'") from error
