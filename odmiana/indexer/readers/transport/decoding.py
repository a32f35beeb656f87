"""From bytes to text: Unicode if it is that, and otherwise what the detector says."""

import codecs
import json
import re
from contextlib import suppress
from typing import NamedTuple

from odmiana.errors import InputError

# Offered every encoding, the detector takes short Polish texts for Baltic or Turkish ones.
_LEGACY = (
    *("windows-1250", "iso-8859-2", "cp852", "mac-latin2", "windows-1252"),
    *("windows-1251", "koi8-r", "koi8-u", "cp866", "iso-8859-5"),
)
# Windows-1250 and ISO-8859-2 differ in few letters, and a wrong guess turns Bąk into Bšk.
# The detector's mistakes between them are ties, so a small lead is enough.
_CLEAR_LEAD = 1.02
# What letters become under a wrong encoding: control codes, and signs or pieces of frames inside a word.
_GARBLED = re.compile(r"[\x80-\x9f\ufffd]|(?<=[^\W\d])[¤¦§¨©¬®°±¶¸×÷ˇ˘˙˛˝†‡‰‹›™\u2500-\u25a0](?=[^\W\d])")
# Another sign is a capital after a small letter: KsićžkĹ.
_BEFORE_ACCENTED = re.compile(r"(?=(\w[^\W\x00-\x7f]))")
_MOST_GARBLED = 0.03
"""The share of a sound text's characters outside ASCII that may look garbled."""

_DECLARATION = re.compile(rb"""(?:<\?xml[^>]*encoding|<meta[^>]*charset) ?= ?["']?([\w-]+)""", re.IGNORECASE)
_DECLARED_WITHIN = 4096
_UNDETECTED = frozenset(
    {"cp1253", "cp1254", "cp1257", "iso8859-4", "iso8859-7", "iso8859-9", "iso8859-13", "iso8859-16"}
)
"""The Baltic, Greek, Romanian and Turkish encodings, which the detector is not offered."""


class Encoding(NamedTuple):
    """The encoding that was chosen for a file."""

    name: str
    rivals: tuple[str, ...] = ()
    """Legacy encodings that fit equally well. `name` is then UTF-8, so that only the doubtful rows are refused."""

    @property
    def complaint(self) -> str:
        """Say why some bytes could not be decoded, and what to do about it."""
        if self.rivals:
            return f"not valid UTF-8, and it may be {' or '.join(self.rivals)}; name the right one with --encoding"
        return (
            f"not valid {self.name.upper().removesuffix('-SIG')}; save the file as UTF-8, "
            "or name its encoding (such as --encoding windows-1250 or iso-8859-2)"
        )


def check_encoding(name: str | None) -> str | None:
    """Refuse the name of an unknown encoding before any file is read."""
    try:
        # Python also has codecs that are no character sets, such as `idna`.
        bytes(4).decode(name or "utf-8", "replace")
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {name!r}; try utf-8, windows-1250 or iso-8859-2") from None
    return name


def choose_encoding(sample: bytes, named: str | None) -> Encoding:
    """Choose by the byte-order mark, or else as the user said, or else by detection."""
    if (marked := json.detect_encoding(sample)) != "utf-8":
        return Encoding(marked)
    if named or is_utf8(sample):
        return Encoding(named or "utf-8")
    import chardet

    # From chardet 8 on, the default would report ISO-8859-2 as Windows-1250.
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_LEGACY, max_bytes=len(sample), prefer_superset=False
    )
    readings: dict[str, str] = {}
    for guess in guesses:
        if (name := guess["encoding"]) and guess["confidence"] * _CLEAR_LEAD >= guesses[0]["confidence"]:
            readings.setdefault(sample.decode(name, "replace"), name.lower())
    names = tuple(name for text, name in readings.items() if not _is_garbled(text))
    return Encoding(names[0]) if len(names) == 1 else Encoding("utf-8", names)


def _is_garbled(text: str) -> bool:
    misplaced = sum(pair[0].islower() and pair[1].isupper() for pair in _BEFORE_ACCENTED.findall(text))
    return misplaced + len(_GARBLED.findall(text)) > _MOST_GARBLED * (len(text) - len(text.encode("ascii", "ignore")))


def is_utf8(sample: bytes) -> bool:
    """Whether the bytes are UTF-8, but for a few damaged ones. Legacy text hardly ever forms UTF-8's sequences."""
    valid = codecs.getincrementaldecoder("utf-8")("ignore").decode(sample)
    damaged = len(sample) - len(valid.encode())
    return damaged <= len(valid) - len(valid.encode("ascii", "ignore"))


def decode_markup(content: bytes, named: str | None) -> str:
    """Decode a page or a feed. A damaged letter becomes U+FFFD, since sites cut their teasers in mid-character."""
    encoding = choose_encoding(content, named)
    if not (named or is_utf8(content)) and json.detect_encoding(content) == "utf-8":
        encoding = _as_declared(content, encoding)
    if encoding.rivals or (encoding.name == "utf-8" and not named and not is_utf8(content)):
        raise InputError(encoding.complaint)
    return content.decode(encoding.name, "replace")


def _as_declared(content: bytes, detected: Encoding) -> Encoding:
    """The declared encoding where the detector cannot tell. Elsewhere it is ignored, since it is often wrong."""
    declaration = _DECLARATION.search(content, 0, _DECLARED_WITHIN)
    with suppress(LookupError):
        declared = codecs.lookup(declaration[1].decode()).name if declaration else ""
        if declared in _UNDETECTED or declared in (codecs.lookup(rival).name for rival in detected.rivals):
            return Encoding(declared)
    return detected
