"""Ids: checking given ones, and deriving stable ones."""

import hashlib
from pathlib import Path

import msgspec

from odmiana.errors import InputError
from odmiana.indexer.readers.limits import MAX_ID_BYTES
from odmiana.indexer.readers.transport.sources import File, printable
from odmiana.model import Document


def given_id(value: object) -> str:
    """A row's own id as a string; empty if it has none."""
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError("the id must be a string or a number")
    # Data frames write 17 as 17.0 once a column has a gap.
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if len(text.encode()) > MAX_ID_BYTES:
        raise InputError(f"the id is longer than {MAX_ID_BYTES} bytes")
    return text if text.strip() else ""


def with_content_id(document: Document) -> Document:
    """The document under an id that depends on all it holds, but not on the order of its fields."""
    return msgspec.structs.replace(document, id=_digest(msgspec.json.encode(document, order="sorted")))


def file_id(file: File) -> str:
    """Derive an id from a file's name. A pipe has no lasting name, so its id is empty."""
    if file.path is None or file.size is None:
        return ""
    return short_id("!".join((_path_id(file.path), *file.members)))


def short_id(name: str) -> str:
    """The name, or a digest of one too long to be an id."""
    return name if len(name.encode()) <= MAX_ID_BYTES else _digest(name.encode())


def _path_id(path: Path) -> str:
    """The real, absolute path: it is the same however the file was named, and no other file has it."""
    real = path.resolve()
    name = printable(real)
    # An escaped name could be another file's real one.
    if name.encode() == bytes(real) and len(bytes(real)) <= MAX_ID_BYTES:
        return name
    return f"{_digest(bytes(real))}/{printable(Path(real.name))[-100:]}"


def _digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()
