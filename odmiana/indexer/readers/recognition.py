"""Which reader takes a file. Those that have a library to load are imported when first needed."""

import re
from collections.abc import Iterator
from importlib import import_module

from odmiana.errors import InputError
from odmiana.indexer.readers.extras import needing_files_extra
from odmiana.indexer.readers.fields import RowLayout
from odmiana.indexer.readers.formats.archives import read_tar, read_zip
from odmiana.indexer.readers.formats.delimited import find_dialect, read_delimited
from odmiana.indexer.readers.formats.json_arrays import read_json
from odmiana.indexer.readers.formats.jsonl import read_jsonl
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import Stream
from odmiana.model import Rejection

_WITH_NAMED_FIELDS = {"table": read_delimited, "jsonl": read_jsonl, "json": read_json}
_IMPORTED_LATE = {
    "text": ("plain", "read_plain"),
    "markdown": ("markdown", "read_markdown"),
    "page": ("pages", "read_page"),
    "feed": ("feeds", "read_feed"),
    "wordpress": ("wordpress", "read_wordpress"),
    "newswire": ("newswire", "read_newswire"),
    "warc": ("warc", "read_warc"),
    "pdf": ("pdf", "read_pdf"),
}
_SIGNATURES = {b"PK\3\4": "zip", b"PK\5\6": "zip", b"%PDF-": "pdf", b"WARC/1.": "warc", b"WARC/0.": "warc"}
_SUFFIXES = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "table"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "page"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    ".txt": "text",
    ".pdf": "pdf",
}
_STARTS_AS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_ARRAY_OR_INDENTED = re.compile(r'\s*+(?:\[\s*+[{\]]|\{[ \t]*+[\r\n]\s*+")')
_HAS_JSON_ROW = re.compile(r'^\{ *"', re.MULTILINE)
_ROOT_TAG = re.compile(
    r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE (?!html)[^\[>]*(?:\[.*?\])?\s*>)*+<([^\s>]+)", re.I | re.S
)
_ROOTS = {"rss": "feed", "feed": "feed", "rdf": "feed", "html": "page", "!doctype": "page"}
_ROOTS |= dict.fromkeys(("nitf", "newsitem", "newsmessage"), "newswire")
_TAR = re.compile(rb".{257}ustar(?:\x0000|  \x00)", re.S)
_WORDPRESS = re.compile(r"""xmlns:wp=["']https?://wordpress\.org/export/""")
_UNKNOWN = (
    "not a type of file that we read "
    "(JSON, JSON Lines, CSV, TSV, xlsx, docx, text, Markdown, HTML, RSS, Atom, WordPress, NITF, NewsML-G2, WARC, PDF; "
    "zip, tar, gzip, bz2, xz or zstd)"
)


def read_rows(stream: Stream, layout: RowLayout) -> Iterator[Row | Rejection]:
    """Recognise a file's format, and yield its rows."""
    kind = _recognise(stream, layout)
    with needing_files_extra():
        if kind == "zip":
            yield from read_zip(stream, layout, read_rows)
        elif kind == "tar":
            yield from read_tar(stream, layout, read_rows)
        elif kind in _WITH_NAMED_FIELDS:
            yield from _WITH_NAMED_FIELDS[kind](stream, layout)
        else:
            module, function = _IMPORTED_LATE[kind]
            yield from getattr(import_module(f"{__package__}.formats.{module}"), function)(stream)


def _recognise(stream: Stream, layout: RowLayout) -> str:
    """Content counts before the name, because a pipe has none and a download often has the wrong one."""
    if _TAR.match(stream.head):
        return "tar"
    for signature, kind in _SIGNATURES.items():
        if stream.head.startswith(signature):
            return kind
    file, preview = stream.file, stream.preview
    named = _SUFFIXES.get(file.suffix)
    if named == "jsonl" or (named in (None, "text") and _STARTS_AS_JSON.match(preview)):
        return "json" if _ARRAY_OR_INDENTED.match(preview) else "jsonl"
    if named != "markdown" and (marked_up := _markup_kind(preview)):
        return marked_up
    is_nameless = not file.suffix and not file.in_folder
    # Excel saves its tab-separated "Unicode text" as .txt.
    if (named == "text" or is_nameless) and _is_table(preview, layout):
        return "table"
    if named:
        return named
    if is_nameless:
        # One bad first row must not turn a stream of rows into a single article.
        return "jsonl" if _HAS_JSON_ROW.search(preview) else "text"
    raise InputError(_UNKNOWN)


def _markup_kind(preview: str) -> str | None:
    root = _ROOT_TAG.match(preview)
    kind = _ROOTS.get(root[1].rpartition(":")[2].lower()) if root else None
    return "wordpress" if kind == "feed" and _WORDPRESS.search(preview) else kind


def _is_table(preview: str, layout: RowLayout) -> bool:
    """Prose may have a line such as "Title", but hardly one with two names of fields and rows below it."""
    dialect = find_dialect(preview[:4096], layout)
    if dialect is None or dialect.header.width < 2:
        return False
    is_bare = not any(len(name.split()) > 3 or name.startswith((" ", "{")) for name in dialect.names)
    return is_bare and (dialect.header.known > 1 or dialect.header.position == 0)
