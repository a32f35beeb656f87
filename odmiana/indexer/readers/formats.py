"""Which reader takes a file. A new format is a module with one Reader, and its suffixes here."""

import re
from collections.abc import Callable, Iterator

from odmiana.indexer.readers.jsonl import read_jsonl
from odmiana.indexer.readers.plain import read_plain
from odmiana.indexer.readers.streams import Stream
from odmiana.model import Document, Rejection

Reader = Callable[[Stream], Iterator[Document | Rejection]]

_READERS: dict[str, Reader] = {
    ".txt": read_plain,
    ".md": read_plain,
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".json": read_jsonl,
}
_STARTS_AS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_HAS_JSON_ROW = re.compile(r'^\{ *"', re.MULTILINE)


def choose_reader(stream: Stream) -> Reader:
    file, preview = stream.file, stream.preview()
    reader = _READERS.get(file.suffix)
    if reader in (None, read_plain) and _STARTS_AS_JSON.match(preview):
        return read_jsonl
    if reader:
        return reader
    if not file.suffix and not file.in_folder:
        # One bad first row must not turn a stream of rows into a single article.
        return read_jsonl if _HAS_JSON_ROW.search(preview) else read_plain
    return _refuse


def _refuse(stream: Stream) -> Iterator[Rejection]:
    yield Rejection(stream.file.place, f"not a type of file that we read ({', '.join(_READERS)}; plain, .gz or .xz)")
