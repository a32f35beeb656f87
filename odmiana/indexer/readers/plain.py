"""Plain text: one document a file, or one name a line."""

import re
from collections.abc import Iterator

from odmiana.errors import InputError
from odmiana.indexer.readers.ids import path_id, with_content_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.streams import Stream
from odmiana.model import Document, Rejection

_UNDECODED = re.compile("[\ud800-\udfff]")
# Not str.splitlines: it also breaks at U+2028 and form feeds, which would shift answers against lines.
_LINE_END = re.compile(r"\r\n?|\n")


def read_plain(stream: Stream) -> Iterator[Document | Rejection]:
    file = stream.file
    text = _read_text(stream)
    if isinstance(text, Rejection):
        yield text
    elif file.path is not None and file.size is not None:
        yield Document(path_id(file.path), text)
    elif text:  # An empty pipe is a filter that let no row through.
        yield with_content_id(Document("", text))


def split_lines(stream: Stream) -> list[str]:
    text = _read_text(stream)
    if isinstance(text, Rejection):
        raise InputError(str(text))
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def _read_text(stream: Stream) -> str | Rejection:
    place = stream.file.place
    text = stream.text(newline="").read(MAX_DOCUMENT_SIZE + 1)
    if len(text) > MAX_DOCUMENT_SIZE:
        return Rejection(place, f"the text is longer than {MAX_DOCUMENT_SIZE:,} characters; split it")
    if "\0" in text:
        return Rejection(place, "not text (it holds NUL bytes); save it as plain UTF-8")
    if undecoded := _UNDECODED.search(text):
        line = len(_LINE_END.findall(text, 0, undecoded.start())) + 1
        return Rejection(f"{place}:{line}", stream.undecodable())
    return text
