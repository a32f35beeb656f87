"""Lists that are read whole, such as lists of people and query logs."""

from odmiana.errors import InputError
from odmiana.indexer.readers.transport.decoding import check_encoding
from odmiana.indexer.readers.transport.sources import File
from odmiana.indexer.readers.transport.streams import READ_ERRORS, describe, open_stream

LARGEST_LIST = 200 << 20
"""In bytes, once unpacked."""


def read_list_text(file: File, encoding: str | None) -> str:
    """The whole text of a list, unpacked and decoded."""
    check_encoding(encoding)
    try:
        with open_stream(file, encoding) as stream:
            if stream.head.startswith(b"PK\x03\x04"):
                raise InputError("save a workbook as CSV, and unpack an archive")
            if stream.encoding.rivals:
                raise InputError(stream.encoding.complaint)
            return stream.whole(LARGEST_LIST).decode(stream.encoding.name).lstrip("\ufeff")
    except READ_ERRORS as error:
        raise InputError(f"{file.place}: {describe(error)}") from None
