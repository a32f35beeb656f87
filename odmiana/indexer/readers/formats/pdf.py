"""PDFs that hold text: one document a file."""

from collections.abc import Iterator
from contextlib import closing, suppress
from threading import Lock

import pypdfium2

from odmiana.errors import InputError
from odmiana.indexer.readers.ids import file_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE, MAX_WHOLE_FILE_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import Stream
from odmiana.indexer.readers.wrapping import SOFT_HYPHEN, mend_words, unwrap
from odmiana.indexer.reporting import Notice
from odmiana.model import Rejection

# PDFium's marks for a hyphen that broke a word at the end of a line.
_WORD_BREAKS = dict.fromkeys((0x02, 0xFFFE), "-\n")
# Two threads in PDFium crash the process, even with a document each.
_ONE_AT_A_TIME = Lock()


def read_pdf(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield a PDF's text as one row."""
    content = stream.whole(MAX_WHOLE_FILE_SIZE)
    title, pages, length = "", [], 0
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(content)) as pdf:
            with suppress(UnicodeError):  # A title that was cut in mid-character.
                title = pdf.get_metadata_value("Title")
            for page in pdf:
                with closing(page):
                    pages.append(_unwrap(page.get_textpage().get_text_bounded()))
                length += len(pages[-1])
                if length > MAX_DOCUMENT_SIZE:
                    raise InputError(f"the text is longer than {MAX_DOCUMENT_SIZE:,} characters; split the PDF")
    except pypdfium2.PdfiumError as error:
        raise InputError(f"the PDF is damaged or needs a password: {error}") from None
    text = mend_words("\n".join(pages)).replace(SOFT_HYPHEN, "").strip()
    if not text:
        raise InputError("the PDF holds no text; if it is a scan, run OCR on it first")
    if empty := pages.count(""):
        yield Notice(stream.file.place, f"no text on {empty} of {len(pages)} pages; if they are scans, run OCR first")
    yield Row(stream.file.place, {"id": file_id(stream.file), "title": title, "text": text})


def _unwrap(page: str) -> str:
    return unwrap("\n".join(line.strip() for line in page.translate(_WORD_BREAKS).splitlines())).strip()
