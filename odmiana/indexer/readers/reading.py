"""Reading sources in turn, with rejections and progress passed to the caller."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

from odmiana.errors import InputError
from odmiana.indexer.readers.duplicates import SeenIds
from odmiana.indexer.readers.fields import USUAL, DateOrder, RowLayout, absent_names, make_layout
from odmiana.indexer.readers.formats.plain import read_text, split_lines
from odmiana.indexer.readers.recognition import read_rows
from odmiana.indexer.readers.rows import Row, to_document
from odmiana.indexer.readers.transport.decoding import check_encoding
from odmiana.indexer.readers.transport.sources import File, SourcePath, find_files
from odmiana.indexer.readers.transport.streams import READ_ERRORS, describe, open_stream
from odmiana.indexer.reporting import OnProgress, OnReject
from odmiana.model import Document, Rejection

_Placed = tuple[Document, str]


def read(
    *sources: SourcePath,
    on_reject: OnReject | None = None,
    on_duplicate: OnReject | None = None,
    on_progress: OnProgress | None = None,
    encoding: str | None = None,
    fields: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    keep_html: bool = False,
    lang: str | None = None,
) -> Iterator[Document]:
    """Stream the documents of files, folders or `-` (standard input).

    A bad row or file goes to `on_reject` and reading continues; without it, InputError is raised.
    A missing source raises InputError from this call, before anything is read.
    Two different rows with one id are both yielded, and reported to `on_duplicate`, or else as a bad row is.
    `on_progress` gets the bytes done and the total on disk, which is None if a source is a pipe.
    `encoding` is that of files with no byte-order mark, which is otherwise detected.
    `fields` names the keys or columns of JSON and tables, as in `{"text": "story"}`.
    `date_order` settles dates such as 01/02/2024.
    `keep_html` leaves a row's HTML in `fields["html"]`, and makes no text of it.
    `lang`, a code or a pack's path, says whose names of months the dates have, in place of each row's language.
    """
    files = [file for source in sources for file in find_files(source)]
    layout = make_layout(fields or {}, date_order)._replace(keeps_html=keep_html, lang=lang or "")
    items = _read_files(files, check_encoding(encoding), layout, on_progress or (lambda *_: None))
    return _report(items, on_reject or _raise, on_duplicate or on_reject or _raise)


def read_lines(source: SourcePath, *, encoding: str | None = None) -> list[str]:
    """The lines of a file or of `-`, empty ones included, without their line ends."""
    files = find_files(source)
    if len(files) != 1 or isinstance(file := files[0], Rejection) or file.in_folder:
        raise InputError(f"{source}: a folder, where a file with one entry a line is needed")
    check_encoding(encoding)
    try:
        with open_stream(file, encoding) as stream:
            text = read_text(stream)
    except READ_ERRORS as error:
        text = Rejection(file.place, describe(error))
    if isinstance(text, Rejection):
        raise InputError(str(text))
    return split_lines(text)


def _report(items: Iterator[_Placed | Rejection], on_reject: OnReject, on_duplicate: OnReject) -> Iterator[Document]:
    with closing(SeenIds()) as seen:
        for item in items:
            if isinstance(item, Rejection):
                on_reject(item)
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
    """Apart from the callbacks, so that their errors are never taken for the file's."""
    never_seen: set[tuple[str, str]] | None = None
    try:
        with open_stream(file, encoding) as stream:
            for row in read_rows(stream, layout):
                item = row if isinstance(row, Rejection) else _convert(row, layout)
                if layout.names and isinstance(row, Row) and row.user_named and not isinstance(item, Rejection):
                    absent = absent_names(row.values, layout)
                    never_seen = absent if never_seen is None else never_seen & absent
                yield item, stream.meter.count
    except READ_ERRORS as error:
        yield Rejection(file.place, describe(error)), 0
    # One row may lack its date or title, but a name that all of them lack is misspelt.
    for field, name in sorted(never_seen or ()):
        yield Rejection(file.place, f"no row has the field {name!r}, so they were read with no {field}"), 0


def _convert(row: Row, layout: RowLayout) -> _Placed | Rejection:
    try:
        return to_document(
            row.values, layout if row.user_named else USUAL._replace(date_order=layout.date_order)
        ), row.place
    except InputError as error:
        return Rejection(row.place, str(error))


def _raise(rejection: Rejection) -> None:
    raise InputError(str(rejection))
