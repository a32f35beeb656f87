"""A user's answers about names, in a JSON Lines file that only grows. The last row about a text counts."""

import os
import re
from collections.abc import Iterable
from hashlib import blake2b
from pathlib import Path
from typing import Literal

import msgspec

from odmiana.errors import InputError
from odmiana.model import Kind
from odmiana.text import folded_words, tidy

FORMAT_VERSION = 1
LARGEST_FILE, LONGEST_LABELLED_TEXT, MOST_LABELLED_WORDS = 5_000_000, 200, 12

_CODE = re.compile("(?:[a-z]{2,3})?")


class Label(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A user's answer to whether a text is a name. It overrules the extractor."""

    text: str
    answer: Literal["yes", "no", "undone"]
    base: str = ""
    """A person's name in the nominative, where the model had it wrong."""
    kind: Kind = "person"
    lang: str = ""
    """The code of the language that it applies to. Empty means every language."""
    format: int = FORMAT_VERSION


Labels = tuple[Label, ...]
LabelSource = str | Path | Iterable[Label] | None
"""The path of a labels file, or the labels themselves."""


class _Versioned(msgspec.Struct):
    format: int = FORMAT_VERSION


def key_of(text: str) -> str:
    """Normalise a text, so that all the texts that one label is about are equal."""
    return " ".join(tidy(text).casefold().split())


def read_labels(source: LabelSource) -> Labels:
    """Read a file or rows, and return the labels that stand, the latest last."""
    if not isinstance(source, str | Path):
        return standing(map(checked, source or ()))
    try:
        with Path(source).open(encoding="utf-8-sig") as file:
            text = file.read(LARGEST_FILE + 1)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise InputError(f"cannot read the labels in {source}: {cause}") from error
    if len(text) > LARGEST_FILE:
        raise InputError(f"{source} is too large for labels: the limit is {LARGEST_FILE:,} characters")
    return parse_labels(text, str(source))


def parse_labels(text: str, place: str) -> Labels:
    """Read the labels that stand from JSON Lines. `place` names their source in errors."""
    rows = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            rows += [_parsed(line)] if line.strip() else []
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"{place}:{number}: not a label: {error}") from None
        except InputError as error:
            raise InputError(f"{place}:{number}: {error}") from None
    return standing(rows)


def checked(given: object) -> Label:
    """Validate a label that a program has made, or a mapping with a label's keys."""
    try:
        return _parsed(msgspec.json.encode(given))
    except (msgspec.MsgspecError, TypeError, UnicodeError) as error:
        raise InputError(f"not a label: {error}") from None


def _parsed(line: str | bytes) -> Label:
    version = msgspec.json.decode(line, type=_Versioned).format
    if version > FORMAT_VERSION:
        raise InputError(f"the label has format {version}, and this Odmiana reads {FORMAT_VERSION}: upgrade Odmiana")
    label = msgspec.json.decode(line, type=Label)
    for text in (label.text, *filter(None, [label.base])):
        is_too_long = len(text) > LONGEST_LABELLED_TEXT or len(folded_words(text).split()) > MOST_LABELLED_WORDS
        if is_too_long or not any(map(str.isalpha, tidy(text))):
            limits = f"{MOST_LABELLED_WORDS} words and {LONGEST_LABELLED_TEXT} characters"
            raise InputError(f"{text[:40]!r} is no name: it needs letters, and at most {limits}")
    if label.base and (label.answer != "yes" or label.kind != "person"):
        raise InputError("a base form goes only with a yes about a person")
    if not _CODE.fullmatch(label.lang):
        raise InputError(f"{label.lang[:40]!r} is not a language's code, such as pl")
    return label


def standing(rows: Iterable[Label]) -> Labels:
    """Drop the rows that a later row about the same text replaces or undoes."""
    by_text: dict[tuple[Kind, str], list[Label]] = {}
    for row in rows:
        earlier = by_text.pop(subject := (row.kind, key_of(row.text)), [])
        by_text[subject] = [own for own in earlier if row.lang not in ("", own.lang)] + [row] * (row.answer != "undone")
    return tuple(row for own in by_text.values() for row in own)


def dump_labels(labels: Labels) -> str:
    """Write labels as JSON Lines."""
    return msgspec.json.Encoder().encode_lines(labels).decode()


def labels_about(labels: Labels, kind: Kind, lang: str = "") -> Labels:
    """The labels that apply to one kind of name and one language, the last about each text."""
    fitting = (label for label in labels if label.kind == kind and label.lang in ("", lang))
    return tuple({key_of(label.text): label for label in fitting}.values())


def with_digest(fingerprint: str, labels: Labels) -> str:
    """A fingerprint that also changes with the labels."""
    digest = blake2b(dump_labels(labels).encode(), digest_size=6).hexdigest()
    return f"{fingerprint}+{digest}" if labels else fingerprint


def append_labels(path: Path, labels: Labels) -> None:
    """Add labels to a file, and flush them to disk. It is one write, so a kill or another writer cannot tear a row."""
    row = dump_labels(labels).encode()
    try:
        with path.open("a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - 1))
            row = row if file.read(1) in (b"", b"\n") else b"\n" + row  # an editor may drop the last line break
            if (written := file.write(row)) < len(row):
                file.truncate(file.tell() - written)
                raise InputError(f"cannot save answers in {path}: no space is left")
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"cannot save answers in {path}: {error.strerror}") from error
