"""The file's tables, and the stored form of what goes into them."""

import zlib
from datetime import datetime
from hashlib import blake2b
from typing import Any

import msgspec

from odmiana.engines.mentions import PackedMentions, pack_mentions, unpack_mentions
from odmiana.engines.protocol import FORMAT_VERSION, Record
from odmiana.model import Document, Mention

APPLICATION_ID = int.from_bytes(b"Odmi")
FORM_SEPARATOR = "\t"

SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    # Keys that start with a dot are the engine's own.
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    # Filtering and sorting read this table for every match, so the bulky bodies have their own.
    """CREATE TABLE documents (
        doc INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, day INTEGER, instant INTEGER NOT NULL
    )""",
    "CREATE TABLE bodies (doc INTEGER PRIMARY KEY, lang TEXT NOT NULL, body BLOB NOT NULL)",
    "CREATE TABLE tags (doc INTEGER, tag INTEGER, PRIMARY KEY (doc, tag)) WITHOUT ROWID",
    "CREATE TABLE names (name_id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
    "CREATE TABLE name_keys (key TEXT, name_id INTEGER, PRIMARY KEY (key, name_id)) WITHOUT ROWID",
    """CREATE TABLE postings (
        doc INTEGER, name_id INTEGER, prominence INTEGER NOT NULL, forms TEXT NOT NULL, PRIMARY KEY (doc, name_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX postings_by_name ON postings (name_id, doc, prominence)",
    # The ascii tokenizer leaves all other scripts alone, and content='' keeps no copy of the words.
    "CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='ascii')",
    # With the default of 1 MB, each write would leave several small segments, which then have to be merged.
    "INSERT INTO words (words, rank) VALUES ('hashsize', 16000000)",
    "CREATE VIRTUAL TABLE word_instances USING fts5vocab(words, instance)",
    # Documents that are gone from every table but `words`.
    "CREATE TABLE removed (doc INTEGER PRIMARY KEY)",
)


class _Body(msgspec.Struct, array_like=True):
    text: str
    title: str
    snippet: str
    url: str
    date: str | None
    fields: dict[str, Any]
    mentions: PackedMentions


_BODY_DECODER = msgspec.json.Decoder(_Body)


def encode_body(record: Record) -> bytes:
    document = record.document
    date = document.date.isoformat() if document.date else None
    mentions = pack_mentions(record.mentions)
    body = _Body(document.text, document.title, document.snippet, document.url, date, document.fields, mentions)
    return zlib.compress(msgspec.json.encode(body), level=1)


def decode_body(document_id: str, stored: bytes) -> tuple[Document, tuple[Mention, ...]]:
    body = _BODY_DECODER.decode(zlib.decompress(stored))
    date = datetime.fromisoformat(body.date) if body.date else None
    document = Document(document_id, body.text, body.title, body.snippet, body.url, date, body.fields)
    return document, unpack_mentions(body.mentions, document)


def decode_fields(stored: bytes) -> dict[str, Any]:
    return _BODY_DECODER.decode(zlib.decompress(stored)).fields


def tag_number(tag: str) -> int:
    """Tags are only ever compared, so 64 bits stand for one of any length."""
    return int.from_bytes(blake2b(tag.encode(), digest_size=8).digest(), signed=True)


def json_list(values: list[Any]) -> str:
    """Encode any number of values as one SQL parameter, which `json_each` unpacks."""
    return msgspec.json.encode(values).decode()
