"""Which language a document is in."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from odmiana import packs
from odmiana.model import Document

DETECTION_CHARACTERS = 300
USUAL, USUAL_IN_CYRILLIC = "pl", "ru"
HEAD_START, FOREIGN_LEAD = 8.0, 30.0
"""Log odds. A few words tell little, so the usual languages start ahead, and one with no pack must win clearly."""
TELLTALE, TELLTALE_CHARACTERS = 15.0, 2000
"""Log odds for each of a pack's telltales in a text. A language that has such a list starts one behind."""
CLOSE = 60.0
"""Telltales are looked for only if the language is within these log odds of the likeliest."""
_WORD = re.compile(r"\w+")


@cache
def _telltales(code: str) -> frozenset[str]:
    return packs.Pack(packs.find(code)).manifest.conventions.telltales if code in packs.languages() else frozenset()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def language_code(document: Document, known: Iterable[str]) -> str:
    """A document's language: its `lang` field, such as `pl` or `pl-PL`, or else a guess from its text."""
    declared = packs.code_of(str(document.fields.get("lang") or ""))
    if len(declared) == 2:
        return declared
    sample = document.content[:DETECTION_CHARACTERS]
    scores: dict[str, float] = dict(_identifier().rank(sample.capitalize() if sample.isupper() else sample))
    least = max(scores.values()) - CLOSE
    for code in scores.keys() & known:
        if scores[code] > least and (telltales := _telltales(code)):
            opening = " ".join(["", *_WORD.findall(document.content[:TELLTALE_CHARACTERS].lower()), ""])
            scores[code] += TELLTALE * (sum(own in opening for own in telltales) - 1)
        scores[code] += FOREIGN_LEAD + HEAD_START * (code in (USUAL, USUAL_IN_CYRILLIC))
    return max(scores, key=scores.__getitem__)
