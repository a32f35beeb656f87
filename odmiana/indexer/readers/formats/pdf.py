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

# PDFium's marks for a hyphen that broke a word at the end of a line.
_WORD_BREAKS = dict.fromkeys((0x02, 0xFFFE))
# A line this near the longest was ended by the margin, not by its writer.
_FULL_LINE = 0.7
# Two threads in PDFium crash the process, even with a document each.
_ONE_AT_A_TIME = Lock()


def read_pdf(stream: Stream) -> Iterator[Row]:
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
    text = "\n".join(pages).strip()
    if not text:
        raise InputError("the PDF holds no text; if it is a scan, run OCR on it first")
    yield Row(stream.file.place, {"id": file_id(stream.file), "title": title, "text": text})


def _unwrap(page: str) -> str:
    """Joins the lines of a paragraph, so that a name split between two stays one name."""
    lines = [line.strip() for line in page.splitlines()]
    # Lines that a broken word joined are twice as long as the page is wide.
    widest = max((len(part) for line in lines for part in line.replace("\x02", "\ufffe").split("\ufffe")), default=0)
    joined = "".join(
        line + (" " if len(line) >= _FULL_LINE * widest and not line.endswith((".", "!", "?")) else "\n")
        for line in lines
    )
    return joined.translate(_WORD_BREAKS).strip()
