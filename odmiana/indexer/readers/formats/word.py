"""Word documents (docx): one document a file."""

from collections.abc import Iterator
from typing import IO, Any

import docx

from odmiana.errors import InputError
from odmiana.indexer.readers.ids import file_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.sources import File

# The library's own list of paragraphs leaves out tables, text boxes and tracked insertions.
# A text box is stored twice, the second time as a fallback for old programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name()='Fallback'])]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or w:rPr/w:vanish[not(@w:val='0' or @w:val='false')])]"
_TITLE_STYLES = ("Title", "Heading 1")


def read_word(content: IO[bytes], file: File) -> Iterator[Row]:
    """Yield a document's text as one row, as it reads with all its changes accepted."""
    try:
        document = docx.Document(content)
        shown = [(own, text) for own in document.element.body.xpath(_PARAGRAPHS) if (text := _text(own))]
        titles = {style.style_id for style in document.styles if style.name in _TITLE_STYLES}
    except Exception as error:  # The library has no root for its errors.
        raise InputError(f"the Word document is damaged ({error})") from None
    title = shown.pop(0)[1] if shown and shown[0][0].style in titles else ""
    text = "\n".join(text for _, text in shown)
    if len(text) > MAX_DOCUMENT_SIZE:
        raise InputError(f"the text is longer than {MAX_DOCUMENT_SIZE:,} characters; split the document")
    yield Row(file.place, {"id": file_id(file), "title": title, "text": text})


def _text(paragraph: Any) -> str:
    runs = (run for run in paragraph.xpath(_RUNS) if next(run.iterancestors(paragraph.tag)) is paragraph)
    return "".join(run.text for run in runs).strip()
