"""Reading sources in turn, with rejections and progress passed to the caller."""

from collections.abc import Callable, Iterator, Sequence

from odmiana.errors import InputError
from odmiana.indexer.readers.formats import choose_reader
from odmiana.indexer.readers.plain import split_lines
from odmiana.indexer.readers.sources import File, Source, find_files
from odmiana.indexer.readers.streams import READ_ERRORS, check_encoding, describe, open_stream
from odmiana.model import Document, Rejection

OnReject = Callable[[Rejection], object]
OnProgress = Callable[[int, int | None], object]


def read(
    *sources: Source,
    on_reject: OnReject | None = None,
    on_progress: OnProgress | None = None,
    encoding: str | None = None,
) -> Iterator[Document]:
    """Stream the documents of files, folders or `-` (standard input).

    A bad row or file goes to `on_reject` and reading continues; without it, InputError is raised.
    A missing source raises InputError from this call, before anything is read.
    `on_progress` gets the bytes done and the total on disk, which is None if a source is a pipe.
    `encoding` is that of files with no byte-order mark, UTF-8 by default.
    """
    files = [file for source in sources for file in find_files(source)]
    return _read_files(files, check_encoding(encoding), on_reject or _raise, on_progress or (lambda *_: None))


def read_lines(source: Source, *, encoding: str | None = None) -> list[str]:
    """The lines of a file or of `-`, empty ones included, without their line ends."""
    files = find_files(source)
    if len(files) != 1 or isinstance(file := files[0], Rejection) or file.in_folder:
        raise InputError(f"{source}: a folder, where a file with one entry a line is needed")
    try:
        with open_stream(file, check_encoding(encoding)) as stream:
            return split_lines(stream)
    except READ_ERRORS as error:
        raise InputError(f"{file.place}: {describe(error)}") from None


def _read_files(
    files: Sequence[File | Rejection], encoding: str, on_reject: OnReject, on_progress: OnProgress
) -> Iterator[Document]:
    sizes = [file.size for file in files if isinstance(file, File)]
    total = None if None in sizes else sum(filter(None, sizes))
    finished = 0
    on_progress(finished, total)
    for file in files:
        if isinstance(file, Rejection):
            on_reject(file)
            continue
        position = 0
        for item, bytes_read in _read_file(file, encoding):
            if bytes_read > position:
                position = bytes_read
                on_progress(finished + position, total)
            if isinstance(item, Rejection):
                on_reject(item)
            else:
                yield item
        finished += max(position, file.size or 0)
        on_progress(finished, total)


def _read_file(file: File, encoding: str) -> Iterator[tuple[Document | Rejection, int]]:
    """Apart from the callbacks, so that their errors are never taken for the file's."""
    try:
        with open_stream(file, encoding) as stream:
            for item in choose_reader(stream)(stream):
                yield item, stream.bytes_read
    except READ_ERRORS as error:
        yield Rejection(file.place, describe(error)), 0


def _raise(rejection: Rejection) -> None:
    raise InputError(str(rejection))
