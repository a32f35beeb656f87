"""Web archives: the pages of a WARC, and the texts of a WET."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from odmiana.errors import InputError
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.decoding import check_encoding, decode_markup, is_utf8
from odmiana.indexer.readers.transport.streams import Stream, read_at_most
from odmiana.model import Rejection

_PAGE_TYPES = ("text/html", "application/xhtml+xml")
# The library hands over what it cannot unpack as if it were the page.
_UNREAD_PACKING = re.compile("br|zstd|compress|bzip2|dc[bz]|sdch|,")


def read_warc(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield a row for each page or text in a web archive."""
    try:
        for number, record in enumerate(ArchiveIterator(_Unending(stream)), 1):
            place = f"{stream.file.place}, record {number}"
            try:
                if values := _values(record, stream.named_encoding):
                    yield Row(place, values)
            except InputError as error:
                yield Rejection(place, str(error))
                stream.meter.check_room()
    except (ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError):  # The last: no target address.
        raise InputError("the web archive is damaged, and the rest is lost") from None


class _Unending:
    """A stream that reports a gzip file cut short as OSError, since the library takes EOFError for the proper end."""

    def __init__(self, stream: Stream) -> None:
        self._binary = stream.binary

    def read(self, size: int = -1) -> bytes:
        try:
            return self._binary.read1(size)
        except EOFError:
            raise OSError("it is cut short") from None

    def tell(self) -> int:
        return 0


def _values(record: Any, named_encoding: str | None) -> dict[str, Any] | None:
    """None for what is no article: requests, redirects, errors, images and scripts."""
    warc, http = record.rec_headers, record.http_headers
    if record.rec_type not in ("response", "resource", "conversion") or (http and http.get_statuscode() != "200"):
        return None
    media = Message()
    media["Content-Type"] = (http or warc).get_header("Content-Type") or "application/octet-stream"
    is_text = record.rec_type == "conversion" and media.get_content_type() == "text/plain"
    if not is_text and media.get_content_type() not in _PAGE_TYPES:
        return None
    if http and _UNREAD_PACKING.search(packing := http.get_header("Content-Encoding", "").lower()):
        raise InputError(f"the page is packed with {packing}, which we do not read")
    if http and http.get_header("Transfer-Encoding", "").lower() == "chunked":
        http.replace_header("Transfer-Encoding", "chunked")  # The library knows it in lower case only.
    content = read_at_most(record.content_stream(), MAX_DOCUMENT_SIZE)
    read_at_most(record.raw_stream, MAX_DOCUMENT_SIZE)
    if getattr(record.raw_stream, "limit", 0):
        raise InputError("the record is cut short")
    if not named_encoding and not is_utf8(content):
        with suppress(InputError):
            named_encoding = check_encoding(media.get_content_charset())
    text = decode_markup(content, named_encoding)
    url = warc.get_header("WARC-Target-URI")
    # Not the address: an archive may hold a page as it stood on several days.
    values = {"id": warc.get_header("WARC-Record-ID", "").strip("<>"), "crawled": warc.get_header("WARC-Date")}
    if is_text:
        title, _, body = text.partition("\n")  # A WET text opens with the page's title.
        language = warc.get_header("WARC-Identified-Content-Language")
        return values | {"title": title if body else "", "text": body or title, "url": url, "lang": language}
    from odmiana.indexer.readers.formats.pages import find_article

    return values | find_article(text, url)
