"""Which language a document is in."""

import re
from collections.abc import Iterable
from functools import cache
from math import inf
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
"""Telltales are looked for only if such a language is within these log odds of the likeliest."""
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
    codes = sorted(scores.keys() & known)
    told, least = list(filter(_telltales, codes)), max(scores.values()) - CLOSE
    if any(scores[code] > least for code in told):
        _weigh_telltales(document.content, told, scores)
    for code in codes:
        scores[code] += FOREIGN_LEAD + HEAD_START * (code in (USUAL, USUAL_IN_CYRILLIC))
    return max(scores, key=scores.__getitem__)


def _weigh_telltales(text: str, codes: list[str], scores: dict[str, float]) -> None:
    """Leave one of these languages in the running: the likeliest, or a twin with more telltales in the text.

    Twins share some telltales. The identifier alone mostly takes Serbian in Latin letters for Croatian.
    """
    opening = " ".join(["", *_WORD.findall(text[:TELLTALE_CHARACTERS].lower()), ""])
    lead, leader = max((scores[code], code) for code in codes)
    twins = [code for code in codes if _telltales(code) & _telltales(leader)]
    found, _, best = max((sum(own in opening for own in _telltales(code)), scores[code], code) for code in twins)
    scores.update(dict.fromkeys(codes, -inf))
    scores[best] = lead + TELLTALE * (found - 1)
