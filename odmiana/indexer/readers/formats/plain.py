"""Plain text: one document a file, or one name a line."""

import re
from collections.abc import Iterator

from odmiana.errors import InputError
from odmiana.indexer.readers.ids import file_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.decoding import choose_encoding
from odmiana.indexer.readers.transport.streams import UNDECODED, Stream
from odmiana.indexer.readers.wrapping import is_wrapped, unwrap
from odmiana.model import Rejection

# Not str.splitlines: it also breaks at U+2028 and form feeds, which would shift answers against lines.
_LINE_END = re.compile(r"\r\n?|\n")
_BARE_RETURN = re.compile(r"\r(?!\n)")


def read_plain(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield a text file as one row."""
    text = read_text(stream)
    if isinstance(text, Rejection):
        yield text
    elif (name := file_id(stream.file)) or text:  # An empty pipe is a filter that let no row through.
        lines = _BARE_RETURN.sub("\n", text)
        yield Row(stream.file.place, {"id": name, "text": unwrap(lines) if is_wrapped(lines) else text})


def split_lines(text: str) -> list[str]:
    """Split a text into lines, without their line ends."""
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def read_text(stream: Stream) -> str | Rejection:
    """Decode a whole file, or return the reason why it cannot be read."""
    content = stream.whole(MAX_DOCUMENT_SIZE)
    encoding = choose_encoding(content, stream.named_encoding)
    text = content.decode(encoding.name, "surrogateescape")
    # Fixed-width exports leave a NUL here and there; binary files are full of them.
    if text.count("\0") > 1 + len(text) // 1000:
        raise InputError("not text (it holds NUL bytes); save it as plain UTF-8")
    if undecoded := UNDECODED.search(text):
        line = len(_LINE_END.findall(text, 0, undecoded.start())) + 1
        return Rejection(f"{stream.file.place}:{line}", encoding.complaint)
    return text
