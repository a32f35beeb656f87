"""Reading sources in turn, with rejections and progress passed to the caller."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

from odmiana.errors import InputError
from odmiana.indexer.readers.duplicates import SeenIds
from odmiana.indexer.readers.exports import UnpublishedError
from odmiana.indexer.readers.fields import DateOrder, RowLayout, absent_names, make_layout
from odmiana.indexer.readers.formats.plain import read_text, split_lines
from odmiana.indexer.readers.recognition import read_rows
from odmiana.indexer.readers.rows import Row, UnknownBodyError, to_document
from odmiana.indexer.readers.transport.decoding import check_encoding
from odmiana.indexer.readers.transport.sources import File, SourcePath, find_files, only_file
from odmiana.indexer.readers.transport.streams import READ_ERRORS, describe, open_stream
from odmiana.indexer.reporting import Notice, OnProgress, OnReject, log_warning
from odmiana.model import Document, Rejection
from odmiana.text import plural

_Placed = tuple[Document, str]
_NOTICES_SHOWN = 20
"""A file's later notices are only counted."""


def read(
    *sources: SourcePath,
    on_reject: OnReject | None = None,
    on_duplicate: OnReject | None = None,
    on_notice: OnReject | None = None,
    on_progress: OnProgress | None = None,
    encoding: str | None = None,
    fields: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    keep_html: bool = False,
    keep_text: bool = False,
    lang: str | None = None,
    id_prefix: str = "",
) -> Iterator[Document]:
    """Stream the documents of files, folders or `-` (standard input).

    A bad row or file goes to `on_reject` and reading continues; without it, InputError is raised.
    A missing source raises InputError from this call, before anything is read.
    Two different rows with one id are both yielded, and reported to `on_duplicate`, or else as a bad row is.
    `on_notice` hears of what costs no article, such as an unreadable date; without it, a warning is logged.
    `on_progress` gets the bytes done and the total on disk, which is None if a source is a pipe.
    `encoding` is that of files with no byte-order mark, which is otherwise detected.
    `fields` names the keys or columns of JSON and tables, as in `{"text": "story"}`.
    `date_order` settles dates such as 01/02/2024.
    `keep_html` leaves a row's HTML in `fields["html"]`, and makes no text of it.
    `keep_text` leaves markup in a field named `text`, so that offsets point into it as it was given.
    `id_prefix` goes before every id, to keep apart sources that use the same ids.
    `lang`, a code or a pack's path, says whose names of months the dates have, in place of each row's language.
    """
    if any(isinstance(source, list | tuple) for source in sources):
        raise InputError("read takes each source as an argument of its own: write read(*sources)")
    files = [file for source in sources for file in find_files(source)]
    layout = make_layout(fields or {}, date_order)._replace(
        keeps_html=keep_html, keeps_text=keep_text, lang=lang or "", id_prefix=id_prefix
    )
    items = _read_files(files, check_encoding(encoding), layout, on_progress or (lambda *_: None))
    return _report(items, on_reject or _raise, on_duplicate or on_reject or _raise, on_notice or log_warning)


def read_lines(source: SourcePath, *, encoding: str | None = None) -> list[str]:
    """The lines of a file or of `-`, empty ones included, without their line ends."""
    file = only_file(source, "a file with one entry a line")
    check_encoding(encoding)
    try:
        with open_stream(file, encoding) as stream:
            text = read_text(stream)
    except READ_ERRORS as error:
        text = Rejection(file.place, describe(error))
    if isinstance(text, Rejection):
        raise InputError(str(text))
    return split_lines(text)


def _report(
    items: Iterator[_Placed | Rejection], on_reject: OnReject, on_duplicate: OnReject, on_notice: OnReject
) -> Iterator[Document]:
    with closing(SeenIds()) as seen:
        for item in items:
            if isinstance(item, Rejection):
                (on_notice if isinstance(item, Notice) else on_reject)(item)
                continue
            if clash := seen.clash(*item):
                on_duplicate(clash)
            yield item[0]


def _read_files(
    files: Sequence[File | Rejection], encoding: str | None, layout: RowLayout, on_progress: OnProgress
) -> Iterator[_Placed | Rejection]:
    sizes = [file.size for file in files if isinstance(file, File)]
    total = None if None in sizes else sum(filter(None, sizes))
    finished = 0
    on_progress(finished, total)
    for file in files:
        if isinstance(file, Rejection):
            yield file
            continue
        position = 0
        for item, bytes_read in _read_file(file, encoding, layout):
            if bytes_read > position:
                position = bytes_read
                on_progress(finished + position, total)
            yield item
        finished += max(position, file.size or 0)
        on_progress(finished, total)


def _read_file(file: File, encoding: str | None, layout: RowLayout) -> Iterator[tuple[_Placed | Rejection, int]]:
    """Yield each document or rejection with the bytes read so far.

    No callback runs in here, so that a callback's error is never taken for the file's.
    """
    conversion = _Conversion(layout)
    try:
        with open_stream(file, encoding) as stream:
            for row in read_rows(stream, layout):
                for item in [row] if isinstance(row, Rejection) else conversion.convert(row):
                    yield item, stream.meter.count
    except READ_ERRORS as error:
        yield Rejection(file.place, describe(error)), 0
    for report in conversion.summary(file.place):
        yield report, 0


class _Conversion:
    """Turns one file's rows into documents, and keeps what can be said only of the file as a whole."""

    def __init__(self, layout: RowLayout) -> None:
        self._layout = layout
        self._fixed_layout = RowLayout(
            date_order=layout.date_order, lang=layout.lang, id_prefix=layout.id_prefix, is_plain=True
        )
        self._never_seen: set[tuple[str, str]] | None = None
        self._unpublished = self._notices = self._without_body = 0

    def convert(self, row: Row) -> Iterator[_Placed | Rejection]:
        notices: list[str] = []
        try:
            document = to_document(row.values, self._layout if row.user_named else self._fixed_layout, notices.append)
        except UnpublishedError:
            self._unpublished += 1
            return
        except InputError as error:
            is_repeated = isinstance(error, UnknownBodyError) and self._without_body
            self._without_body += isinstance(error, UnknownBodyError)
            if not is_repeated:
                yield Rejection(row.place, str(error))
            return
        if self._layout.names and row.user_named:
            absent = absent_names(row.values, self._layout)
            self._never_seen = absent if self._never_seen is None else self._never_seen & absent
        for notice in notices:
            self._notices += 1
            if self._notices <= _NOTICES_SHOWN:
                yield Notice(row.place, notice)
        yield document, row.place

    def summary(self, place: str) -> Iterator[Rejection]:
        # One row may lack its date or title, but a name that all of them lack is misspelt.
        for field, name in sorted(self._never_seen or ()):
            yield Rejection(place, f"no row has the field {name!r}, so they were read with no {field}")
        if self._without_body > 1:
            yield Rejection(place, f"{self._without_body:,} rows in all were left out for want of a text field")
        if self._notices > _NOTICES_SHOWN:
            yield Notice(place, f"and {plural(self._notices - _NOTICES_SHOWN, 'more such notice')}")
        if self._unpublished:
            yield Notice(place, f"skipped as drafts, protected posts or no articles: {self._unpublished:,}")


def _raise(rejection: Rejection) -> None:
    raise InputError(str(rejection))
